import { describe, expect, test } from "vitest";
import { drafting, Q1 } from "../../support/drafts.ts";
import { at, DEPTHS } from "../../support/memory/depths.ts";
import { atFirst, meanwhile } from "../../support/replies.ts";

const Q2 = { id: "Q-2", question: "How long are they kept?", options: ["For ever.", "A year."] };
const READ = { "architecture-2": { choices: [{ id: "Q-1", answer: "Only members read them." }] } };

describe.each(DEPTHS)("at depth %s", (depth) => {
  const { plan } = at(depth);

  async function waiting(choices = [Q1], scenes = {}) {
    const s = await plan({ draft: drafting({ choices }), ...scenes });
    s.model.calls.length = 0;
    return s;
  }

  test("a plan with an open choice passes, and waits for a decision", async () => {
    const s = await waiting();
    expect([s.lights(), s.forum.ready, s.merged()]).toEqual([["success", "success"], true, false]);
    await expect(s.page()).toMatchFileSnapshot(`__snapshots__/choice-${depth}.md`);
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
    expect(s.prompt("architecture-2")).toMatch(
      /Q-1: Who may read them\?\n.*Anyone\.\n- Members\.[\s\S]*Q-1: B/,
    );
    expect(s.comment()).not.toContain("Q-1");
    expect(s.comment()).toContain("Q-2");
    expect(s.file("master-plan.md")).toMatch(
      /## Must hold[^#]*Q-1\. Who may read them\?\*\* Members\.[^#]*## Decide[^#]*Q-2/,
    );
  });

  test("what the Architect reads into an instruction that names no choice is only assumed", async () => {
    const s = await waiting([Q1], READ);
    await s.say("/plan revise keep it private");
    expect(s.comment()).toContain("From an instruction, the plan assumes: Only members read them.");
    expect(s.merged()).toBe(false);
  });

  test("plan.json has a picked option first, as the one that the steps assume", async () => {
    const s = await waiting([Q1, Q2]);
    await s.say("/plan revise Q-1: B");
    expect(JSON.parse(s.file("plan.json")).choices).toEqual([
      { ...Q1, options: ["Members.", "Anyone."] },
      Q2,
    ]);
  });

  test("the Architect cannot remove a choice", async () => {
    const s = await waiting([Q1], { "architecture-2": atFirst({ edits: [{ op: "remove", in: "Q-1" }] }) });
    const { report } = await s.say("/plan revise make it simpler");
    expect(s.repair("architecture-2")).toContain("Q-1 is the maintainers' to answer, and stays.");
    expect(report.hold).toEqual({ kind: "choices", ids: ["Q-1"] });
  });

  test("an answer from before a plan was chosen is only assumed, since each draft numbers its own choices", async () => {
    const s = await plan((s) => ({
      draft: drafting({ choices: [Q1] }),
      "review-1/testing": meanwhile(() => s.post("/plan revise Q-1: B")),
      "architecture-1": READ["architecture-2"],
    }));
    expect(s.comment()).toContain("From an instruction, the plan assumes: Only members read them.");
    expect(s.merged()).toBe(false);
    await s.say("/plan accept");
    expect([s.state().decided, s.merged()]).toEqual([READ["architecture-2"].choices, true]);
  });
});
