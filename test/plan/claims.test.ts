import { expect, test } from "vitest";
import { claimsOf, filesAgainst, settled } from "../../src/plan/claims.ts";
import { withItsTraps } from "../../src/protocols/planning/check.ts";
import { planStep } from "../support/replies.ts";

const STEP = planStep({ files: [{ path: "a.js", action: "change" }], traps: [{ fact: "Mind it." }] });
const RULES = [
  { id: "R-1", text: "Notes." },
  { id: "R-2", text: "Another step's." },
];

test("a step's claims are its tests, its traps and the rules that it covers, or else the step itself", () => {
  const bare = planStep({ id: "S-2", tests: [], covers: [] });
  expect(claimsOf([STEP, bare], RULES, "").map(({ id }) => id)).toEqual([
    "S-1.test-1",
    "S-1.trap-1",
    "S-2",
    "R-1",
  ]);
});

test("the steps that have tests or change code answer for the plan's behaviour too", () => {
  const docs = planStep({ id: "S-2", tests: [], covers: [] });
  const table = "| Empty note | Refused |";
  expect(claimsOf([STEP, docs], [], table).at(-1)).toMatchObject({
    id: "Behaviour",
    kind: "rule",
    steps: ["S-1"],
  });
  expect(claimsOf([{ ...docs, files: STEP.files }], [], table).at(-1).id).toBe("Behaviour");
  expect(claimsOf([docs], [], table).map(({ id }) => id)).toEqual(["S-2"]);
});

test("a rename touches both of its paths", () => {
  expect(filesAgainst([STEP], [{ path: "b.js", previousPath: "a.js" }])).toEqual({
    steps: [{ id: "S-1", missing: [] }],
    unplanned: ["b.js"],
  });
});

test.each([
  ["test", "met", 1, [], "met"],
  ["test", "met", null, [], "unknown"],
  ["test", "met", 1, ["t.js"], "unknown"],
  ["test", "met", 1, ["a.js"], "unknown"],
  ["test", "met", 1, ["other.js"], "met"],
  ["rule", "met", 1, ["other.js"], "unknown"],
  ["rule", "met", 1, ["package-lock.json", "docs/shot.png", "a.woff2"], "met"],
  ["rule", "met", 1, ["vendor/parser.js"], "unknown"],
  ["rule", "met", 1, ["parser.wasm"], "unknown"],
  ["test", "unmet", null, [], "unmet"],
  ["test", "unmet", null, ["other.js"], "unknown"],
  ["test", "unmet", 1, ["a.js"], "unmet"],
  ["test", "unknown", 1, [], "unknown"],
])("a %s marked %s at t.js:%s, with %j unread, is %s", (kind, verdict, line, paths, stands) => {
  const claim = { id: "x", kind, text: "", steps: ["S-1"] };
  const mark = { verdict, reason: "", path: "t.js", line };
  expect(settled(claim, mark, { steps: [STEP] }, { paths, more: false }).verdict).toBe(stands);
});

test.each([
  ["vendor/parser.js", "unknown"],
  ["__snapshots__/a.snap", "unknown"],
  ["logo.png", "met"],
  ["package-lock.json", "met"],
])("while its planned %s is unread, a step's test case is %s", (path, stands) => {
  const steps = [planStep({ id: "S-1", files: [{ path, action: "change" }] })];
  const claim = { id: "x", kind: "test", text: "", steps: ["S-1"] };
  const mark = { verdict: "met", reason: "", path: "t.js", line: 1 };
  expect(settled(claim, mark, { steps }, { paths: [path], more: false }).verdict).toBe(stands);
});

test("in format 1, a step answers for another's trap that is in its own files", () => {
  const other = planStep({
    id: "S-2",
    traps: [
      { fact: "Here.", path: "a.js" },
      { fact: "Elsewhere.", path: "b.js" },
    ],
  });
  const facts = (looseTraps) =>
    withItsTraps({ plan: { steps: [STEP, other] }, looseTraps }, STEP).traps.map(({ fact }) => fact);
  expect([facts(true), facts(false)]).toEqual([["Mind it.", "Here."], ["Mind it."]]);
});
