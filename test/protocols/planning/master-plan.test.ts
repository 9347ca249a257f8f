import { describe, expect, test } from "vitest";
import { drafting, replacing, step } from "../../support/drafts.ts";
import { plan, rested } from "../../support/memory/index.ts";
import { atFirst, BLOCKED } from "../../support/replies.ts";

const words = (count: number) => "word ".repeat(count).trim();
const padding = (count: number) => ({ edits: [replacing("Describe the change.", words(count))] });
const stepsOf = (field: string, ...lists: string[][]) =>
  drafting({ steps: lists.map((ids, at) => step(`S-${at + 1}`, `Part ${at + 1}`, { [field]: ids })) });

describe("a plan that is over its length by a third", () => {
  const draft = drafting({ behaviour: words(700) });

  test("goes back to its author, and is let through if it stays so", async () => {
    const s = await plan({ draft });
    expect(s.repair("draft/backend")).toMatch(/The plan comes to 7\d\d words, and the most is 666\./);
    expect([s.repair("architecture-1"), s.repair("audit-1"), s.merged()]).toEqual([
      undefined,
      undefined,
      true,
    ]);
  });

  test("is not, if the Planner sized it as a feature", async () => {
    expect((await plan({ strategy: { size: "feature" }, draft })).repair("draft/backend")).toBeUndefined();
  });

  test.each(["refine-1/backend", "architecture-1"])(
    "goes back to %s, whose edits made it so",
    async (asked) => {
      const s = await plan({ ...BLOCKED, [asked]: atFirst(padding(700)) }, { config: "max_rounds: 1" });
      expect(s.repair(asked)).toContain("the most is 666");
    },
  );

  test("may be what a maintainer asked for", async () => {
    const s = await rested({ "architecture-2": padding(700) });
    await s.say("/plan revise Say much more.");
    expect([s.repair("architecture-2"), s.lights()]).toEqual([undefined, ["success", "success"]]);
  });
});

test.each([
  ["one step", false, [[]]],
  ["a chain", false, [[], ["S-1"], ["S-2"]]],
  ["steps with nothing in common", false, [[], []]],
  ["steps that fork", true, [[], ["S-1"], ["S-1"]]],
  ["steps that join", true, [[], [], ["S-1", "S-2"]]],
])("the master plan of %s has a graph: %s", async (_, drawn, order) => {
  const s = await plan({ draft: stepsOf("dependsOn", ...order) });
  expect([s.file("master-plan.md").includes("```mermaid"), s.merged()]).toEqual([drawn, true]);
});

describe("plan.json", () => {
  test("has every key that has been released", async () => {
    const s = await plan();
    expect(JSON.parse(s.file("plan.json"))).toMatchObject({
      format: 1,
      session: "1",
      title: "Write notes",
      base: s.state().base.commit,
      requirements: [{ id: "R-1", text: "There are notes." }],
      constraints: [{ id: "SC-1", text: "The notes are reviewed." }],
      steps: [
        {
          id: "S-1",
          title: "Write the notes",
          details: "Describe the change.",
          files: [{ path: "NOTES.md", action: "create" }],
          dependsOn: [],
          covers: ["R-1", "SC-1"],
          doneWhen: "- The notes exist.",
          commands: [["npm", "test"]],
          permissions: { network: [], secrets: [], writesOutside: [] },
          phase: "Write the notes",
          owner: "backend",
        },
      ],
      planWide: [],
      breaking: false,
    });
  });

  test("gives one phase to steps that ship together, even through another", async () => {
    const s = await plan({ draft: stepsOf("shipsWith", ["S-2"], ["S-4"], [], []) });
    expect(JSON.parse(s.file("plan.json")).steps.map(({ phase }) => phase)).toEqual([
      "Part 1",
      "Part 1",
      "Part 3",
      "Part 1",
    ]);
  });
});
