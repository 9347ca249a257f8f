import { expect, test } from "vitest";
import { END, rest, routeOf, run } from "../../src/engine/route.ts";

const kind = (name: string, roles: string[], more = {}) => ({
  name,
  roles,
  writes: (id) => [JSON.stringify(id)],
  due: () => [{ id: name }],
  ...more,
});
const write = kind("write", ["author"], { mayDelete: (file) => file !== "brief.md" });
const check = kind("check", ["editor", "author"], {
  enter: (state) => ({ ...state, checks: state.checks + 1 }),
});
const route = routeOf(
  {
    writing: run(write, { done: "checking", stuck: "asking" }),
    checking: run(check, { good: "waiting", bad: "writing", again: "checking" }),
    asking: run(kind("ask", []), { done: "writing" }),
    waiting: rest({ signed: "done", restart: "checking" }),
    done: END,
  },
  { restart: "writing" },
);
const at = (phase: string) => ({ phase, checks: 0 });

test("a session starts at the first row, and may be in no phase that has none", () => {
  expect(route.first).toBe("writing");
  expect(["done", "write", "toString"].map((name) => route.phase.safeParse(name).success)).toEqual([
    true,
    false,
    false,
  ]);
});

test("steps are due only in a phase that runs some", () => {
  expect(["checking", "waiting", "done"].map((phase) => route.next(at(phase)))).toEqual([
    [{ id: "check", replies: {} }],
    [],
    [],
  ]);
});

test.each([
  ["an outcome leads where its row says", "writing", "stuck", "asking"],
  ["with no outcome, the phase goes on", "writing", undefined, "writing"],
  ["with an outcome that leads nowhere from here, the phase goes on", "writing", "signed", "writing"],
  ["an outcome for anywhere leads on even from an end", "done", "restart", "writing"],
  ["a row's own outcome outranks one for anywhere", "waiting", "restart", "checking"],
])("%s", (_, from, outcome, to) => {
  expect(route.follow(at(from), outcome).phase).toBe(to);
});

test("a phase prepares the state each time that it begins, and not while it goes on", () => {
  const entered = route.follow(at("writing"), "done");
  const checks = [entered, route.follow(entered, undefined), route.follow(entered, "again")].map(
    (one) => one.checks,
  );
  expect(checks).toEqual([1, 1, 2]);
});

test("the usual path follows each first outcome until the session rests, and each role is listed once", () => {
  expect([route.usual(), route.roles]).toEqual([
    [write, check],
    ["author", "editor"],
  ]);
});

test("a step's id gives its kind, its number and its author", () => {
  expect(JSON.parse(route.filesOf("check-2/ann")[0])).toEqual({ number: 2, who: "ann", rest: "2/ann" });
});

test("an id that only begins like a kind's name may write and delete nothing", () => {
  expect([route.filesOf("writer-1"), route.mayDelete("writer-1", "a.md")]).toEqual([[], false]);
});

test("a step may delete only what its kind allows", () => {
  const tries = [
    ["write-1", "a.md"],
    ["write-1", "brief.md"],
    ["check-1", "a.md"],
  ];
  expect(tries.map(([step, file]) => route.mayDelete(step, file))).toEqual([true, false, false]);
});
