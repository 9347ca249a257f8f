import { describe, expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { plan } from "../support/memory/index.ts";
import { REFUSAL } from "../support/replies.ts";

const costing = (usd: number) => (_, reply) => ({ reply, usd });
const dear = { strategy: costing(0.1), security: costing(0.1), draft: costing(0.1) };

test("each role's calls are recorded under its name, and add up to the bill", async () => {
  const s = await plan();
  expect(s.state().usage).toMatchObject({ planner: { calls: 1 }, specialist: { calls: 4, usd: 0.04 } });
  expect([s.recordedUsd(), s.first.report.cost.usd]).toEqual([s.billedUsd(), s.billedUsd()]);
});

test("a spent budget halts the session within it, and a resume grants one more", async () => {
  const s = await plan(dear, { config: "budget_usd: 0.35" });
  expect(s.first.report.situation.kind).toBe("budget");
  expect(s.billedUsd()).toBeLessThanOrEqual(0.35);
  expect([s.lights(), s.merged()]).toEqual([["failure", "failure"], false]);

  expect((await s.say("/plan resume")).report.cost.budgetUsd).toBe(0.7);
  expect(s.merged()).toBe(true);
});

test("a resume after any other halt grants nothing", async () => {
  const s = await plan({ security: REFUSAL });
  await s.say("/plan resume");
  expect([s.subjects("resume").length, s.state().budgetUsd]).toEqual([1, 10]);
});

test("a budget that cannot carry three seats to the end carries some, and they are not paid for again", async () => {
  const draft = ({ turn }) => (turn < 5 ? { tools: [{ name: "list", input: {} }], usd: 0.1 } : undefined);
  const s = await plan({ draft }, { config: "budget_usd: 1.3\nspecialists: [backend, data, testing]" });
  expect(s.comment()).toContain("### Out of budget");
  expect(s.billedUsd()).toBeLessThanOrEqual(1.3);
  expect(s.subjects("draft")).toHaveLength(2);
  await s.say("/plan resume");
  expect([s.asked("draft/backend").length, s.merged()]).toEqual([1, true]);
});

test("seats that the budget cannot carry side by side take turns", async () => {
  const s = await plan({}, { config: "budget_usd: 0.25" });
  expect([s.merged(), s.subjects("failure")]).toEqual([true, []]);
});

describe("an operator's cap", () => {
  test("holds against a large budget and against resuming, until it is raised", async () => {
    const s = await plan(dear, { config: "budget_usd: 1000", mostUsd: 0.25 });
    expect(s.state()).toMatchObject({ budgetUsd: 0.25, halt: { kind: "budget" } });
    await s.say("/plan resume");
    expect(s.forum.answers).toEqual([expect.stringContaining("caps each session at $0.25")]);
    expect(s.billedUsd()).toBe(0.2);

    s.caps.mostUsd = 5;
    await s.say("/plan resume");
    expect([s.merged(), s.state().budgetUsd]).toEqual([true, 5]);
  });

  test("holds against a budget written into status.yaml", async () => {
    const s = await plan({}, { mostUsd: 0.05 });
    const status = parse(s.file("status.yaml"));
    Object.assign(status.run, { budgetUsd: 1000, halt: null });
    s.branch.push({ "status.yaml": stringify(status) }, { bot: true });
    await s.run();
    expect(s.state()).toMatchObject({ budgetUsd: 1000, halt: { kind: "budget" } });
    expect(s.model.calls).toEqual([]);
  });
});
