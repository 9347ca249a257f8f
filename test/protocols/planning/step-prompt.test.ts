import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { readSession } from "../../../src/engine/session.ts";
import { templates } from "../../../src/hosts/templates.ts";
import { plannedIn } from "../../../src/protocols/planning/planned.ts";
import { planning } from "../../../src/protocols/planning/protocol.ts";
import { stepPrompt } from "../../../src/protocols/planning/work.ts";

const stored = (name: string) => readFileSync(`test/fixtures/format-1/finished/${name}`, "utf8");

/** The first release's plan, with a second step, and a trap in the file of each. */
function planned() {
  const [status, file] = [parse(stored("status.yaml")), JSON.parse(stored("plan.json"))];
  file.steps.push({ ...file.steps[0], id: "S-2", files: [{ path: "a.js", action: "change" }] });
  status.overview.traps = [
    { fact: "Notes are short.", path: "NOTES.md", line: 1 },
    { fact: "It is loaded twice.", path: "a.js", line: 7 },
  ];
  const files = new Map([
    ["status.yaml", stringify(status)],
    ["plan.json", JSON.stringify(file)],
  ]);
  return plannedIn(readSession({ sha: "a".repeat(40), files }, planning));
}

const textOf = (of, at: number) =>
  templates.asWritten(stepPrompt(of, of.plan.steps[at], { planUrl: null, after: [], done: [] }));

test.each([0, 1])("a step of format 1 is given every trap of its plan", (at) => {
  const text = textOf(planned(), at);
  expect(text).toContain("- Notes are short. (`NOTES.md:1`)");
  expect(text).toContain("- It is loaded twice. (`a.js:7`)");
});

test("steps that ship together are one text, with a trailer for each", () => {
  const together = planned();
  together.plan.steps[1].shipsWith = ["S-1"];
  expect(textOf(together, 1)).toMatch(
    /^Build steps S-1, S-2 .* one pull request[\s\S]*## S-1[\s\S]*## S-2[\s\S]*: 1\/S-1\nPlan-Implements: 1\/S-2\n```\n$/,
  );
});
