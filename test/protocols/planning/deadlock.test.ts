import { describe, expect, test } from "vitest";
import { ADVISORS, tension } from "../../support/debate.ts";
import { at, DEPTHS } from "../../support/memory/depths.ts";
import { BLOCKED, REFUSAL } from "../../support/replies.ts";

const [PRAGMATIST, ARCHITECT, SECURITY] = ADVISORS;
describe.each(DEPTHS)("at depth %s", (depth) => {
  const { plan } = at(depth);

  const deadlocked = (scenes) => plan({ ...BLOCKED, ...scenes }, { config: "max_rounds: 1" });

  test("two rounds without movement are a deadlock, whose open blocker holds the merge though the audit passes", async () => {
    const s = await plan(BLOCKED);
    expect(s.subjects("consensus")).toEqual([
      "consensus: partial in round 1, 1 open blocker",
      "consensus: none in round 2, 1 open blocker",
      "consensus: none in round 3, 1 open blocker",
    ]);
    expect(s.file("master-plan.md")).toMatch(
      /## Unresolved[\s\S]*A crash leaves half a file[\s\S]*never half written/,
    );
    expect(s.threads()).toMatchObject([{ resolved: false }]);
    expect([s.lights(), s.merged()]).toEqual([["failure", "success"], false]);
  });

  test("it convenes a council that asks nothing, whose advice reaches the Architect and the master plan", async () => {
    const tensions = [tension("Atomic or not", [PRAGMATIST], [ARCHITECT, SECURITY])];
    const s = await deadlocked({ "council-tensions": { tensions } });
    expect(s.asked("council").filter((step) => !step.includes("/"))).toEqual([
      "council-seat-1",
      "council-tensions-1",
      "council-positions",
      "council-synthesis",
    ]);
    expect(s.callsFor(`council-opening/${ARCHITECT}`)[0].shared[1]).toMatch(
      /refined-backend-round1.md[\s\S]*A crash leaves half a file[\s\S]*never half written/,
    );
    expect(s.prompt("architecture-1")).toMatch(/council\/05_synthesis.md[\s\S]*Keep the file for now/);
    expect(s.file("master-plan.md")).toMatch(
      /## Unresolved[\s\S]*A crash leaves half a file[\s\S]*never half written[\s\S]*Keep the file for now[\s\S]*A file will not scale/,
    );
    expect(s.comment()).toContain("**A council advised:** Keep the file for now.");
    expect(s.merged()).toBe(false);
  });

  test("its council goes on where another would ask about a role, or about too few tensions", async () => {
    const s = await deadlocked({
      "council-seat": { unknownRoles: [{ asked: "a lawyer", nearest: SECURITY }] },
      "council-tensions": { tensions: [] },
    });
    expect(s.state()).toMatchObject({
      phase: "passed",
      council: { question: null, rebuttals: [], phase: "decided" },
    });
  });

  test("a council that reached no synthesis gives the Architect nothing to follow, and the plan says so", async () => {
    const s = await deadlocked({ "council-opening": REFUSAL });
    expect(s.prompt("architecture-1")).toContain("reached no synthesis");
    expect(s.prompt("architecture-1")).not.toContain("Follow its synthesis");
    expect(s.file("master-plan.md")).toContain("reached no synthesis");
    expect(s.lights()).toEqual(["failure", "success"]);
  });
});
