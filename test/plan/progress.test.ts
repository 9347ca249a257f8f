import { expect, test } from "vitest";
import { builtBy, trailersIn } from "../../src/plan/progress.ts";

const names = (refs) => refs.map(({ plan, step }) => `${plan}/${step}`).join(" ");

test.each([
  ["Fix\n\nPlan-Implements: 42/S-2", "42/S-2"],
  ["Fix\r\n\r\nplan-implements: #42-2 / s2, S-3\r\n", "42-2/S-2 42-2/S-3"],
  [
    "Squashed:\n\n    Plan-Implements: 20260101-1/S-1\n\n* More\nPlan-Implements: session-7/S-10",
    "20260101-1/S-1 7/S-10",
  ],
  ["Plan-Implements: S-2", ""],
  ["Say that Plan-Implements: 42/S-2 is the trailer", ""],
])("the trailers in %j", (message, steps) => {
  expect(names(trailersIn(message))).toBe(steps);
});

test("a revert undoes a step, and a revert of the revert does it again", () => {
  const [a, b, c] = ["a", "b", "c"].map((letter) => letter.repeat(40));
  const log = [
    { sha: c, message: `This reverts commit ${b}.` },
    { sha: b, message: `This reverts commit ${a}.` },
    { sha: a, message: "Plan-Implements: 1/S-1" },
  ];
  expect([names(builtBy(log.slice(1))), names(builtBy(log))]).toEqual(["", "1/S-1"]);
});
