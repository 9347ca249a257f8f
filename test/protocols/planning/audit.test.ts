import { describe, expect, test } from "vitest";
import { adopting, stepping } from "../../support/drafts.ts";
import { at, DEPTHS } from "../../support/memory/depths.ts";
import { before, plan, unplanned } from "../../support/memory/index.ts";
import { BLOCKED, FAILING, meanwhile, objection, REDESIGN, REFUSAL } from "../../support/replies.ts";

const rejected = (s) => expect([s.lights(), s.merged()]).toEqual([["success", "failure"], false]);

describe.each(DEPTHS)("at depth %s", (depth) => {
  const { plan } = at(depth);

  describe("a FAIL", () => {
    test("goes back to the Architect, and each later step is told the finding", async () => {
      const s = await plan({ "audit-1": FAILING });
      expect(s.asked().slice(-3)).toEqual(["audit-1", ...REDESIGN]);
      for (const step of REDESIGN) expect(s.callsFor(step)[0].task).toContain("The export breaks.");
      expect([s.shown().statuses[1].description, s.merged()]).toEqual(["PASS on audit 2", true]);
    });

    test("by a check is mended by the Architect's edit, and then passes", async () => {
      const files = (path: string) => [{ path, action: "change" }];
      const s = await plan({
        draft: stepping({ files: files("src/stores.js") }),
        "architecture-2": (_, reply) => {
          const covers = depth === "quick" ? ["R-1"] : ["R-1", "SC-1"];
          return {
            reply: { ...reply, edits: [{ op: "files", in: "S-1", files: files("src/store.js"), covers }] },
          };
        },
      });
      expect([s.subjects("audit"), s.merged()]).toEqual([["audit: FAIL, 1 finding", "audit: PASS"], true]);
      expect(s.file("master-plan.md")).toContain("Change `src/store.js`.");
    });

    test("for the third time is the end, which a resume does not change", async () => {
      const s = await plan({ audit: FAILING });
      expect(s.comment()).toContain("The export breaks.");
      await s.say("/plan resume");
      expect(s.asked("audit")).toEqual(["audit-1", "audit-2", "audit-3"]);
      expect(s.asked().at(-1)).toBe("audit-3");
      rejected(s);
    });
  });

  describe("a REPLAN", () => {
    const REPLAN = { ...FAILING, verdict: "REPLAN" };

    test("clears all that was built on the old strategy, and uses no objection's id twice", async () => {
      const s = await plan({
        "review-1/testing": { objections: [objection("backend", "concern")] },
        "audit-1": REPLAN,
      });
      expect([...s.commitOf("strategy-2").files.keys()].sort()).toEqual([
        ".gitattributes",
        ".ignore",
        "01_strategy.md",
        "context.md",
        "reasoning.log",
        "status.yaml",
      ]);
      expect(s.callsFor("strategy-2")[0].task).toContain("The export breaks.");
      expect([s.state().ledger.map(({ id }) => id), s.merged()]).toEqual([["O-2"], true]);
    });

    test("counts as an audit", async () => {
      const s = await plan({ audit: REPLAN }, { config: "max_audits: 1" });
      expect(s.asked("strategy")).toEqual(["strategy-1"]);
      rejected(s);
    });

    test("is what an upheld objection to the strategy comes to, whatever the Auditor calls it", async () => {
      const objections = [{ ...objection("", "blocker", "01_strategy.md"), quote: "There are notes." }];
      const referrals = [{ id: "O-1", upheld: true, reason: "Nobody needs notes." }];
      const s = await plan(
        { "review-1/testing": { objections }, audit: { referrals } },
        { config: "max_audits: 1" },
      );
      expect(s.state().audit).toMatchObject({
        verdict: "REPLAN",
        findings: ["O-1 is upheld: Nobody needs notes."],
      });
      expect(s.threads()[0].resolved).toBe(false);
    });
  });

  describe("the Auditor's PASS is a FAIL over", () => {
    const touching = (path, action) => ({ draft: stepping({ files: [{ path, action }] }) });
    const unkept = {
      ...BLOCKED,
      "refine-1/backend": adopting(),
      audit: { confirmations: [{ id: "O-1", shown: false, evidence: "No step says so." }] },
    };

    test.each([
      [
        "a change to a file that does not exist",
        touching("src/stores.js", "change"),
        "The nearest path is src/store.js",
      ],
      [
        "a step that writes outside the repository's tree",
        touching("../.ssh/authorized_keys", "create"),
        "not a file's path",
      ],
      [
        "a false citation",
        { draft: stepping({ traps: [{ fact: "Twelve.", path: "src/store.js", quote: "limit = 12" }] }) },
        "does not contain the quoted text",
      ],
      ["an adopted blocker that does not show in the plan", unkept, "O-1 does not show in the plan"],
      ["its own blocking finding", { audit: { ...FAILING, verdict: "PASS" } }, "The export breaks."],
    ])("%s", async (_, scenes, finding) => {
      const s = await plan(scenes, { config: "max_audits: 1" });
      expect(s.file("05_final_audit.md")).toMatch(/^# Audit 1: FAIL\n\nThe Auditor said PASS/);
      expect(s.state().audit.findings).toEqual([expect.stringContaining(finding)]);
      rejected(s);
    });
  });
});

test("a finding that does not block is recorded, and the PASS stands", async () => {
  const s = await plan({ audit: { findings: [{ ...FAILING.findings[0], blocking: false }] } });
  expect(s.file("05_final_audit.md")).toContain("The export breaks.");
  expect(s.merged()).toBe(true);
});

test.each([
  ["a model error", () => ({ error: { status: 500, message: "Internal error" } }), "Internal error"],
  ["a refusal", () => ({ ...REFUSAL(), category: "cyber" }), "refused to answer (category: cyber)"],
  ["an empty reply", () => ({ text: "" }), "reply was empty"],
])("%s is no verdict: nothing merges until the session is resumed", async (_, audit, cause) => {
  const s = await plan({ audit });
  expect([s.subjects().at(-1), s.lights(), s.merged()]).toEqual([
    "failure: audit-1",
    ["failure", "failure"],
    false,
  ]);
  expect(s.comment()).toContain(cause);
  s.play();
  await s.say("/plan resume");
  expect([s.merged(), s.subjects("master").length, s.asked("draft/backend")]).toEqual([
    true,
    1,
    ["draft/backend"],
  ]);
});

describe("a PASS does not cover", () => {
  test.each([
    ["a later edit", { "master-plan.md": "Delete the database.\n" }],
    ["an edit to the audit itself", { "05_final_audit.md": "# PASS\n" }],
    ["a file added later", { "extra.md": "Also this.\n" }],
    ["a file removed later", { "plan.json": null }],
  ])("%s", async (_, changes) => {
    const s = unplanned();
    s.forum.landing = { kind: "held", reason: "The check ci is expected." };
    await s.run();
    s.forum.landing = undefined;
    s.branch.push(changes);
    await s.run();
    expect(s.shown().statuses[1].description).toBe(`Changed since the audit: ${Object.keys(changes)}`);
    rejected(s);
  });

  test.each([
    ["while the Auditor was reading", (s, edit) => s.play({ "audit-1": meanwhile(edit), audit: FAILING })],
    ["between the last look and the merge", (s, edit) => before(s.forum, "merge", edit)],
  ])("an edit made %s, unless a later audit passes it", async (_, when) => {
    const s = unplanned();
    s.play({ "audit-1": {}, audit: FAILING });
    when(s, () => s.branch.push({ "master-plan.md": "Unread.\n" }));
    await s.run();
    expect(s.subjects()).toEqual(
      expect.arrayContaining(["audit: PASS", "instruction(edit): I-1 from alice"]),
    );
    rejected(s);
  });
});
