import { expect, test } from "vitest";
import { council } from "../../src/protocols/council/protocol.ts";
import { NAMES } from "../../src/protocols/index.ts";
import { planning } from "../../src/protocols/planning/protocol.ts";
import { slashIn } from "../../src/text/slash.ts";

test.each([
  ["/council", "council", ""],
  ["/Council is this wise?", "council", "is this wise?"],
  ["   /COUNCIL\r\n", "council", ""],
  ["\u00a0/council\u00a0why?", "council", "why?"],
  ["\ufeff/plan stop", "plan", "stop"],
  ["Thanks!\r\n\r\n/plan revise use a queue\r\nand say why", "plan", "revise use a queue\nand say why"],
  ["Thanks!\n/plan: resume", "plan", "resume"],
  ["> /council\n\n/plan stop", "plan", "stop"],
  ["/plan revise like this:\n```js\nlet a;\n```", "plan", "revise like this:\n```js\nlet a;\n```"],
])("%j is a command", (comment, name, rest) => {
  expect(slashIn(comment, NAMES)).toEqual({ name, rest });
});

test.each([
  "> /council",
  "> They said:\n/council",
  "```\n/council\n```",
  "~~~\n/plan stop",
  "Try this:\n\n    /plan stop",
  "`/council`",
  "Type `this\n/council` to start",
  "- /plan stop",
  "<!--\n/plan stop\n-->",
  "/councillor",
  "/plans/a.md is the file",
  "/plan/session-1 is the branch",
  "You could use /council here",
  "",
])("%j is none", (comment) => {
  expect(slashIn(comment, NAMES)).toBeUndefined();
});

test.each([
  ["", { verb: "start", text: "" }],
  ["Stop using the cache?", { verb: "start", text: "Stop using the cache?" }],
  ["Decide: B", { verb: "decide", id: undefined, text: "B" }],
  ["decide 7-2 the first one", { verb: "decide", id: "7-2", text: "the first one" }],
  ["decide 3-4 weeks is fine", { verb: "decide", id: undefined, text: "3-4 weeks is fine" }],
  ["resume 7-1", { verb: "resume", id: "7-1" }],
  ["stop\n\nWe settled this on a call.", { verb: "stop" }],
  ["Stop, thanks all", { verb: "stop" }],
  ["resume please", { verb: "resume" }],
  ["Stop caching?", { verb: "start" }],
  ["B", { verb: "help" }],
  ["deicde A", { verb: "help" }],
  ["help", { verb: "help" }],
])("/council %s, on number 7, is read as %j", (rest, command) => {
  expect(council.read(rest, { number: 7, names: NAMES })).toMatchObject(command);
});

test.each([
  ["Revise: use a queue", { verb: "revise", text: "use a queue" }],
  ["stop.", { verb: "stop", text: "" }],
  ["revise use a queue\n/plan stop", { refusal: { template: "planning/answers/one-command" } }],
  ["revsie it", { refusal: { template: "answers/help", data: { meant: "/plan revise" } } }],
  ["this for me", { refusal: { template: "answers/help", data: { meant: null } } }],
  ["", { verb: "start" }],
])("/plan %s is read as %j", (rest, command) => {
  expect(planning.read(rest, { number: 7, names: NAMES })).toMatchObject(command);
});
