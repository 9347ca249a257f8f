import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { drafting, Q1, replacing, step, stepping } from "../../support/drafts.ts";
import { at, DEPTHS } from "../../support/memory/depths.ts";
import { atFirst, FAILING } from "../../support/replies.ts";

const TRAP = { fact: "The limit is ten.", path: "src/store.js", quote: "limit = 10" };
const FALSE_TRAP = { ...TRAP, fact: "The limit is twelve.", quote: "limit = 12" };
const SOUND = [
  replacing("Describe the change.", "Describe the limit."),
  { op: "add", in: "S-1", text: "Empty notes are refused." },
  { op: "trap", in: "S-1", trap: TRAP },
  { op: "drop", in: "S-1", old: "The notes exist." },
];
const ONCE = { config: "max_audits: 1" };
const FINAL = ["master-plan.md", "plan.json"];

function expectRejectedAsWritten(s) {
  expect([s.state().audit.verdict, s.lights(), s.merged()]).toEqual(["FAIL", ["success", "failure"], false]);
  for (const name of FINAL) expect(s.file(name)).toBe(s.commitOf("master-1").files.get(name));
  expect(s.file("05_final_audit.md")).not.toMatch(/^## Corrections$/m);
}

describe.each(DEPTHS)("at depth %s, the Auditor's corrections", (depth) => {
  const { plan, rested } = at(depth);

  test("are applied to both files, listed, and sealed", async () => {
    const s = await plan({ audit: { corrections: SOUND } });
    expect(s.file("master-plan.md")).toMatch(
      /Describe the limit\.[\s\S]*The limit is ten\. \(`src\/store\.js:2`\)[\s\S]*Empty notes are refused\./,
    );
    expect(s.file("master-plan.md")).not.toContain("The notes exist.");
    expect(JSON.parse(s.file("plan.json")).steps).toMatchObject([
      { details: "Describe the limit.", traps: [{ line: 2 }], doneWhen: "- Empty notes are refused." },
    ]);
    await expect(s.file("05_final_audit.md")).toMatchFileSnapshot("__snapshots__/corrected.md");
    expect([s.subjects().at(-1), s.forum.merged.sha]).toEqual([
      "audit: PASS, 4 corrections",
      s.commitOf("audit-1").sha,
    ]);
  });

  test("cannot take back what was written for an instruction", async () => {
    const s = await rested({}, ONCE);
    s.play({ audit: { corrections: [{ op: "drop", in: "S-1", old: "now follows I-1" }] } });
    const { report } = await s.say("/plan revise Date the notes.");
    expect(s.repair("audit-2")).toContain("may not change what follows an instruction");
    expect(report.verdict).toBe("FAIL");
    expect(s.file("master-plan.md")).toContain("S-1 now follows I-1.");
  });

  test("cannot be undone under the PASS", async () => {
    const s = await rested({ audit: { corrections: SOUND } });
    s.branch.push({ "master-plan.md": s.commitOf("master-1").files.get("master-plan.md") }, { bot: true });
    expect((await s.run()).report.hold).toMatchObject({ kind: "edited", paths: ["master-plan.md"] });
  });

  test("outlast a revision", async () => {
    const s = await rested({ "audit-1": { corrections: SOUND } });
    await s.say("/plan revise mail them");
    for (const text of [s.prompt("architecture-2"), s.file("master-plan.md")])
      expect(text).toContain("Describe the limit.");
  });

  test("go back to the Auditor first when one cannot be made", async () => {
    const s = await plan({ audit: atFirst({ corrections: [replacing("Nobody wrote this.", "")] }) });
    expect([s.repair("audit-1"), s.merged()]).toEqual([expect.stringContaining("does not apply"), true]);
  });

  test.each([
    ["quotes what the plan does not say", replacing("Nobody wrote this.", ""), "does not apply"],
    ["rewords a choice", replacing("Who may", "Who must", "Q-1"), '"Q-1" is not one of the steps'],
    ["rewords a requirement", replacing("notes", "memos", "R-1"), '"R-1" is not one of the steps'],
    ["leaves a step with nothing to do", replacing("Describe the limit.", ""), "steps[0].details"],
    [
      "cites what the code does not say",
      { op: "trap", in: "S-1", trap: FALSE_TRAP },
      "does not contain the quoted text",
    ],
    [
      "drops the only way to verify it",
      { op: "drop", in: "S-1", old: "Empty notes" },
      "Nothing says how to tell",
    ],
  ])("turn the PASS into a FAIL, and none is made, when one %s", async (_, correction, why) => {
    const s = await plan(
      { draft: drafting({ choices: [Q1], verify: [] }), audit: { corrections: [...SOUND, correction] } },
      ONCE,
    );
    expectRejectedAsWritten(s);
    expect(s.state().audit.findings).toEqual([expect.stringContaining(why)]);
    expect(s.file("05_final_audit.md")).toMatch(
      /The Auditor said PASS[\s\S]*## Corrections that could not be made/,
    );
  });

  test.each([
    { op: "files", in: "S-1", files: [{ path: "src/store.js", action: "delete" }], covers: ["R-1"] },
    { op: "verify", commands: [["npm", "publish"]] },
    { op: "permissions", in: "S-1", permissions: { network: [], secrets: ["TOKEN"], writesOutside: [] } },
    { op: "step", after: "S-1", step: step("S-2", "Publish them") },
  ])("are no verdict at all with an edit of $op", async (edit) => {
    const s = await plan({ audit: { corrections: [edit] } });
    expect([s.subjects().at(-1), s.merged()]).toEqual(["failure: audit-1", false]);
  });
});

test("no corrections turn a FAIL green, even those that would mend its cause", async () => {
  const faults = [
    { audit: FAILING },
    { audit: { ...FAILING, verdict: "PASS" } },
    { draft: stepping({ traps: [FALSE_TRAP] }) },
    { draft: (call, reply) => stepping({ tests: [] })(call, drafting({ verify: [] })(call, reply).reply) },
  ];
  const mending = [{ op: "drop", in: "S-1", old: "twelve" }, SOUND[1]];
  const edits = fc.shuffledSubarray([...SOUND, mending[0], replacing("Add notes.", "It passes.", "summary")]);

  const property = fc.asyncProperty(
    fc.constantFrom(...DEPTHS),
    fc.nat(3),
    edits,
    async (depth, nth, corrections) => {
      const fault = faults[nth];
      expectRejectedAsWritten(
        await at(depth).plan({ ...fault, audit: { ...fault.audit, corrections } }, ONCE),
      );
    },
  );
  const examples = mending.map((edit, nth) => ["quick", 2 + nth, [edit]]);
  await fc.assert(property, { seed: 20260101, numRuns: 30, examples });
});
