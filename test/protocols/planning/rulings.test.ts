import { describe, expect, test } from "vitest";
import { at, DEPTHS } from "../../support/memory/depths.ts";
import { BLOCKED, meanwhile, objection, REDESIGN } from "../../support/replies.ts";

const objections = [objection("backend"), { ...objection("backend"), claim: "This is slow." }];
describe.each(DEPTHS)("at depth %s", (depth) => {
  const { plan, rested } = at(depth);

  const deadlocked = () => rested({ "review-1/testing": { objections } }, { config: "max_rounds: 1" });

  test("a ruling closes each blocker in its maker's name; overruled it stays as dissent, and upheld it binds", async () => {
    const s = await deadlocked();
    await s.say("/plan overrule o-1: we have backups");
    expect([s.asked(), s.lights()]).toEqual([REDESIGN, ["failure", "success"]]);
    expect(s.next()).toContain("`/plan uphold O-2`");

    await s.say("/plan uphold O-2");
    expect(s.prompt("architecture-3")).toMatch(/They upheld O-2.*\nThis is slow\. Write it atomically\./);
    expect(s.shown().statuses).toMatchObject([
      { state: "success", description: expect.stringContaining("a maintainer ruled on O-1, O-2") },
      { state: "success" },
    ]);
    expect(s.file("master-plan.md")).not.toContain("Unresolved");
    expect(s.file("master-plan.md")).toMatch(/O-1.*This loses data.*alice.*we have backups/);
    expect(s.threads().map(({ resolved, replies }) => [resolved, replies.at(-1)])).toEqual([
      [true, "**Overruled by alice:** we have backups"],
      [true, "**Upheld by alice.**"],
    ]);
    await expect(s.page()).toMatchFileSnapshot(`__snapshots__/ruled-${depth}.md`);
  });

  test("one that is incomplete changes nothing, and says why", async () => {
    const s = await deadlocked();
    const head = s.branch.head();
    for (const [rest, why] of [
      ["overrule O-1", "Give your reason after O-1"],
      ["overrule O-1, O-7 no", "There is no open blocker O-7. Open now: O-1, O-2."],
      ["uphold it", "Name the blocker after `uphold`"],
      ["uphold O-2\n/plan overrule O-1", "Give your reason after O-1"],
      [
        "overrule O-1 and O-2 - both are rare\n/plan revise but log it",
        "Send each command in a comment of its own",
      ],
    ]) {
      await s.say(`/plan ${rest}`);
      expect(s.forum.answers.splice(0), rest).toEqual([expect.stringContaining(why)]);
    }
    expect([s.asked(), s.branch.head()]).toEqual([[], head]);
  });

  test("one comment may hold several, which the plan follows in one revision", async () => {
    const s = await deadlocked();
    await s.say("/plan overrule O-1 it is rare\r\n/plan uphold O-2");
    expect(s.file("master-plan.md")).toMatch(/O-1.*Overruled by alice:\* it is rare\n/);
    expect(s.prompt("architecture-2")).toContain("They upheld O-2");
    expect(s.file("03_architecture.md")).toContain("S-1 now follows I-1.");
    expect(s.threads()[1].replies.at(-1)).toBe("**Upheld by alice.**");
    expect([s.asked(), s.lights()]).toEqual([REDESIGN, ["success", "success"]]);
  });

  test("a blocker that it only mentions on its next line stays open", async () => {
    const s = await deadlocked();
    const { report } = await s.say("/plan overrule O-1\nO-2 is a real problem and must stay open.");
    expect(s.subjects("overrule")).toEqual(["overrule: O-1 by alice"]);
    expect(report.hold).toEqual({ kind: "deadlock", blockers: ["O-2"] });
  });

  test("made while the panel argues, it ends the argument, and convenes no council", async () => {
    const s = await plan((s) => ({
      ...BLOCKED,
      "review-2/testing": meanwhile(() => s.say("/plan overrule O-1 we have backups")),
    }));
    expect([s.asked("council"), s.asked("review-3"), s.merged()]).toEqual([[], [], true]);
  });

  test("made while the council sits, it ends the council", async () => {
    const scenes = (s) => ({ ...BLOCKED, "council-seat": meanwhile(() => s.post("/plan uphold O-1")) });
    const s = await plan(scenes, { config: "max_rounds: 1" });
    expect([s.asked("council"), s.merged()]).toEqual([["council-seat-1"], true]);
  });
});
