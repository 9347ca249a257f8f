import { expect, test } from "vitest";
import { plan } from "../../support/memory/index.ts";

const Q1 = { id: "Q-1", question: "Who may read them?", options: ["Anyone.", "Members."] };
const Q2 = { id: "Q-2", question: "How long are they kept?", options: ["For ever.", "A year."] };
const READ = { "architecture-2": { choices: [{ id: "Q-1", answer: "Only members read them." }] } };

async function waiting(choices = [Q1], scenes = {}) {
  const s = await plan({ strategy: { choices }, ...scenes });
  s.model.calls.length = 0;
  return s;
}

test("a plan with an open choice passes, and waits for a decision", async () => {
  const s = await waiting();
  expect([s.lights(), s.forum.ready, s.merged()]).toEqual([["success", "success"], true, false]);
  await expect(s.page()).toMatchFileSnapshot("__snapshots__/choice.md");
});

test("accept merges it as it was audited, with no model call", async () => {
  const s = await waiting();
  await s.say("/plan accept");
  expect([s.merged(), s.subjects().at(-1), s.asked()]).toEqual([true, "accept: Q-1 by alice", []]);
  expect(s.commitOf("accept").changed).toEqual(["reasoning.log", "status.yaml"]);
});

test("accepting one choice leaves the other open", async () => {
  const s = await waiting([Q1, Q2]);
  expect((await s.say("/plan accept Q-2")).report.hold).toEqual({ kind: "choices", ids: ["Q-1"] });
});

test("accept does not lift a stop", async () => {
  const s = await waiting();
  await s.say("/plan stop");
  await s.say("/plan accept");
  expect([s.subjects().at(-1), s.state().halt.kind, s.merged()]).toEqual([
    "accept: Q-1 by alice",
    "stopped",
    false,
  ]);
});

test("an approval takes the plan's answer with no commit, and the merge says whose it was", async () => {
  const s = await waiting();
  const head = s.branch.head();
  s.forum.facts.approvedBy = ["bob"];
  await s.run({ publishOnly: true });
  expect(s.forum.merged.sha).toBe(head);
  expect(s.forum.mergeMessage.body).toContain("Approved by bob, which takes the plan's answer to Q-1.");
});

test("it merges with the other option once that is picked", async () => {
  const s = await waiting();
  await s.say("/plan revise Q-1: B");
  expect(s.file("master-plan.md")).toContain("**Q-1. Who may read them?** Members.");
  expect(s.merged()).toBe(true);
});

test("an answered choice leaves the open ones, and binds the plan as it was picked", async () => {
  const s = await waiting([Q1, Q2], READ);
  await s.say("/plan revise Q-1: B");
  expect(s.prompt("architecture-2")).toMatch(/B: Members\.[\s\S]*Q-1: B/);
  expect(s.comment()).not.toContain("Q-1");
  expect(s.comment()).toContain("Q-2");
  expect(s.file("master-plan.md")).toMatch(
    /## Decide[^#]*Q-2[^#]*## Must hold[^#]*Q-1\. Who may read them\?\*\* Members\./,
  );
});

test("what the Architect reads into an instruction that names no choice is only assumed", async () => {
  const s = await waiting([Q1], READ);
  await s.say("/plan revise keep it private");
  expect(s.comment()).toContain("From an instruction, the plan assumes: Only members read them.");
  expect(s.merged()).toBe(false);
});
