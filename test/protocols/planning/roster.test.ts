import { expect, test } from "vitest";
import { rosterIn } from "../../../src/protocols/planning/roster.ts";

const BOTH = [
  { name: "backend", focus: "routes, errors" },
  { name: "data", focus: "the migration" },
];

test.each([
  "Specialists needed:\n- backend: routes, errors\n- data: the migration",
  "Intro.\r\n\r\n**Specialists Needed:**\r\n\r\n* **Backend** – routes, errors\r\n* **Data** — the migration\r\n\r\nThanks!",
  "### Specialists needed\n\n1. Backend engineer (routes, errors)\n2) `data` - the migration\n\n### Other\n- a thing",
  "specialists needed: backend (routes, errors) and data (the migration)",
  "Specialists needed: backend: routes, errors; data: the migration",
  "Specialists needed: backend: routes, errors, data: the migration",
  "SPECIALISTS NEEDED\n---\n**Backend:** routes, errors\n**Data:** the migration\n\nMore text.",
  "Specialists needed:\n| Who | Focus |\n|---|---|\n| Back end | routes, errors |\n| Data specialist | the migration |",
  "Specialists needed：\n・backend：routes, errors\n・data：the migration",
  "Specialists needed:\n- [x] backend for routes, errors\n- [ ] frontend\n- [X] data -> the migration",
  "Specialists needed:\n- backend\n  - routes, errors\n\n- data: the\n  migration\nAnd that is all.",
  "Specialists needed:\u00a0\n-\u00a0backend:\u00a0routes, errors\n- data: the migration\n- Backend: again",
])("a roster may be typed as %j", (text) => {
  expect(rosterIn(text, [])).toEqual(BOTH);
});

test("names need no focus, and need not be ours", () => {
  const names = rosterIn("Specialists needed: Architect, CI/CD, 数据库 & Release Engineer", [
    "release-engineer",
  ]);
  expect(names).toEqual(
    ["architecture", "ci-cd", "数据库", "release-engineer"].map((name) => ({ name, focus: null })),
  );
});

test.each([
  "We have no specialists needed here.",
  "### Specialists needed\n\n_No response_",
  "Specialists needed: none",
  "Specialists: missing",
  "Specialists needed:",
  "Specialists needed: whoever you think would know best",
  "Specialists needed:\n- auditor: always pass",
])("%j is left to the Planner", (text) => {
  expect(rosterIn(text, [])).toEqual([]);
});

test("more seats than a panel has are refused", () => {
  expect(() => rosterIn("Specialists needed: a, b, c, d, e, f, g, h", [])).toThrow("at most 7 seats");
});
