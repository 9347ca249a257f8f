import { expect, test } from "vitest";
import { attemptIn } from "../../src/hosts/github/last-command.ts";
import { planning } from "../../src/protocols/planning/protocol.ts";

test.each([
  "/plan stpo",
  "/paln stop",
  "/plan-council stop",
  "`/plan stop`",
  "@plan-council stop",
  "/stop",
  "Wait, wrong layer.\n/paln stop",
  "Wrong layer. /plan stop",
  "/plan accept option 2",
])("%j is a try at steering that went wrong", (comment) => {
  expect(attemptIn(planning, comment)).toBe("");
});

test.each([
  "Looks good.",
  "/plan help",
  "/council Should we stop?",
  "> /plan stop",
  "```\n/plan stop\n```",
  "@alice stop by later",
  "/usr/bin has it",
])("%j is no try at steering", (comment) => {
  expect(attemptIn(planning, comment)).toBeUndefined();
});
