import { expect, test } from "vitest";
import { councilCommand } from "../../src/protocols/council/commands.ts";
import { planCommand } from "../../src/protocols/planning/commands.ts";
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
  expect(slashIn(comment)).toEqual({ name, rest });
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
  expect(slashIn(comment)).toBeUndefined();
});

test.each([
  ["", { verb: "convene", text: "" }],
  ["Stop using the cache?", { verb: "convene", text: "Stop using the cache?" }],
  ["Decide: B", { verb: "decide", council: undefined, text: "B" }],
  ["decide 7-2 the first one", { verb: "decide", council: "7-2", text: "the first one" }],
  ["decide 3-4 weeks is fine", { verb: "decide", council: undefined, text: "3-4 weeks is fine" }],
  ["resume 7-1", { verb: "resume", council: "7-1" }],
  ["stop\n\nWe settled this on a call.", { verb: "stop" }],
  ["Stop, thanks all", { verb: "stop" }],
  ["resume please", { verb: "resume" }],
  ["Stop caching?", { verb: "convene" }],
  ["B", { verb: "help" }],
  ["deicde A", { verb: "help" }],
  ["help", { verb: "help" }],
])("/council %s, on number 7, is read as %j", (rest, command) => {
  expect(councilCommand(rest, 7)).toMatchObject(command);
});

test.each([
  ["Revise: use a queue", { verb: "revise", text: "use a queue" }],
  ["stop.", { verb: "stop", text: "" }],
  ["revise use a queue\n/plan stop", { refusal: { template: "answers/one-command" } }],
  ["revsie it", { refusal: { template: "answers/help", data: { meant: "/plan revise" } } }],
  ["this for me", { refusal: { template: "answers/help", data: { meant: null } } }],
  ["", { refusal: { template: "answers/help", data: { meant: null } } }],
])("/plan %s is read as %j", (rest, command) => {
  expect(planCommand(rest)).toMatchObject(command);
});
