import { expect, test } from "vitest";
import { signsIn, trailersIn } from "../../src/plan/progress.ts";

const names = (refs) => refs.map(({ plan, step }) => `${plan}/${step}`).join(" ");

test.each([
  ["Fix\n\nPlan-Implements: 42/S-2", "42/S-2"],
  ["Fix\r\n\r\nplan-implements: #42-2 / s2, S-3\r\n", "42-2/S-2 42-2/S-3"],
  [
    "Squashed:\n\n    Plan-Implements: 20260101-1/S-1\n\n* More\nPlan-Implements: session-7/S-10",
    "20260101-1/S-1 7/S-10",
  ],
  ["Plan-Implements: S-2", ""],
  ["Plan-Implements: `42/S-1` and S-2 (upload to S3)", "42/S-1 42/S-2"],
  ["Say that Plan-Implements: 42/S-2 is the trailer", ""],
])("the trailers in %j", (message, steps) => {
  expect(names(trailersIn(message))).toBe(steps);
});

const [a, b, c, kept] = ["a", "b", "c", "d"].map((letter) => letter.repeat(40));
const BUILT = { sha: a, message: "Plan-Implements: 1/S-1, 2/S-2" };
const signs = (...log) =>
  signsIn(log, ["1"], async (merge, side) => (merge === b && side === kept ? [BUILT] : []));

test("a revert undoes a step, and a revert of the revert does it again", async () => {
  const revert = { sha: b, message: `This reverts commit ${a}.` };
  expect(await signs(revert, BUILT)).toEqual([{ step: "S-1", done: false }]);
  expect(await signs({ sha: c, message: `This reverts commit ${b}.` }, revert, BUILT)).toEqual([
    { step: "S-1", done: true },
  ]);
});

test("the revert of a merge undoes the steps that it brought", async () => {
  const revert = { sha: c, message: `This reverts commit ${b}, reversing\nchanges made to ${kept}.` };
  expect(await signs(revert, BUILT)).toEqual([{ step: "S-1", done: false }]);
});
