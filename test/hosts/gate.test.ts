import { describe, expect, test } from "vitest";
import { FAILING, objection, panel, planStep } from "../support/replies.ts";
import { world } from "../support/world.ts";

function expectShut(w, lights: string[]) {
  expect(w.pull()).toMatchObject({ merged: false, state: "open" });
  expect(w.lights()).toEqual(lights);
  expect(w.repo.git("ls-tree", "main", ".plans")).toBe("");
}

/** A session that has passed, and whose merge a required check holds. */
async function held() {
  const w = await world({ settings: { requiredStatuses: ["ci"] } });
  await w.label();
  expectShut(w, ["success", "success"]);
  return w;
}

describe("nothing merges after", () => {
  test("three FAILs", async () => {
    const w = await world({ respond: panel({ audit: FAILING }) });
    await w.label();
    expectShut(w, ["success", "failure"]);
    expect(w.asked().filter((step) => step.startsWith("audit"))).toEqual(["audit-1", "audit-2", "audit-3"]);
    expect(w.status()).toContain("The export breaks.");

    await w.label();
    expect(w.asked().at(-1)).toBe("audit-3");
    expectShut(w, ["success", "failure"]);
  });

  test("an open blocker, though the audit passes", async () => {
    const w = await world({ respond: panel({ "review-1/testing": { objections: [objection("backend")] } }) });
    await w.label();
    expectShut(w, ["failure", "success"]);
    expect(w.subjects().filter((subject) => subject.startsWith("consensus"))).toEqual([
      "consensus: partial in round 1, 1 open blocker",
      "consensus: none in round 2, 1 open blocker",
      "consensus: none in round 3, 1 open blocker",
    ]);
    expect(w.file("master-plan.md")).toMatch(
      /## Unresolved[\s\S]*A crash leaves half a file[\s\S]*never half written/,
    );
    expect(w.repo.threadsOn(2)).toMatchObject([{ resolved: false }]);
  });

  test("a model's PASS over a failed check", async () => {
    const steps = [planStep({ files: [{ path: "src/stores.js", action: "change" }] })];
    const w = await world({ respond: panel({ specs: { steps } }), config: "max_audits: 1" });
    await w.label();
    expectShut(w, ["success", "failure"]);
    expect(w.model.calls.find(({ repair }) => repair)?.repair).toContain("The nearest path is src/store.js");
    expect(w.file("05_final_audit.md")).toMatch(/^# Audit 1: FAIL\n\nThe Auditor said PASS/);
  });

  test("a PASS that admits an adopted blocker does not show in the plan", async () => {
    const respond = panel({
      "review-1/testing": { objections: [objection("backend")] },
      "refine-1/backend": { answers: [{ id: "O-1", move: "adopted", text: "It is atomic now." }] },
      audit: { confirmations: [{ id: "O-1", shown: false, evidence: "No step says so." }] },
    });
    const w = await world({ respond, config: "max_audits: 1" });
    await w.label();
    expectShut(w, ["success", "failure"]);
  });

  test.each([
    ["an edit after PASS", { "master-plan.md": "Delete the database.\n" }],
    ["an edit to the audit itself", { "05_final_audit.md": "# PASS\n" }],
    ["a file added after PASS", { "extra.md": "Also this.\n" }],
    ["a file removed after PASS", { "plan.json": null }],
  ])("%s", async (_, changes) => {
    const w = await held();
    const files = Object.fromEntries(
      Object.entries(changes).map(([name, text]) => [`${w.folder}/${name}`, text]),
    );
    w.repo.setStatus(w.repo.push({ branch: w.branch, files }), "ci", "success");
    await w.redeliver();
    expect(w.pull().merged).toBe(false);
    expect(w.repo.statusesOf(w.pull().headSha)["plan-council/audit"]).toEqual({
      state: "failure",
      description: `Changed since the audit: ${Object.keys(changes)}`,
    });
  });

  test.each(["while the Auditor was reading", "between the last look and the merge"])(
    "an edit made %s, unless a later audit passes it",
    async (when) => {
      const w = await world();
      const edit = () =>
        void w.repo.push({ branch: w.branch, files: { [`${w.folder}/master-plan.md`]: "Unread.\n" } });
      w.model.respond = panel({ "audit-1": when.startsWith("while") ? edit : {}, audit: FAILING });
      const stop = w.github.intercept(({ operation }) => {
        if (operation !== "pulls.merge") return;
        stop();
        edit();
      });
      await w.label();
      expect(w.subjects()).toEqual(
        expect.arrayContaining(["audit: PASS", "instruction(edit): I-1 from alice"]),
      );
      expectShut(w, ["success", "failure"]);
    },
  );

  test("a file outside the session's folder", async () => {
    const w = await world();
    w.model.respond = panel({
      specs: () => void w.repo.push({ branch: w.branch, files: { "src/evil.js": "evil" } }),
    });
    await w.label();
    expectShut(w, ["success", "failure"]);
    expect(w.status()).toContain("`src/evil.js`");
  });

  test("a file renamed into the session's folder", async () => {
    const w = await world();
    const files = {
      "src/store.js": null,
      [`${w.folder}/store.js`]: `${w.repo.git("show", "main:src/store.js")}\n`,
    };
    w.model.respond = panel({ specs: () => void w.repo.push({ branch: w.branch, files }) });
    await w.label();
    expectShut(w, ["success", "failure"]);
    expect(w.status()).toContain("`src/store.js`");
  });

  test.each([
    [
      "a model error",
      { error: { status: 500, type: "api_error", message: "Internal error" } },
      /500|Internal/,
    ],
    ["a refusal", { stop: "refusal", category: "cyber" }, /refused to answer \(category: cyber\)/],
    ["an empty reply", { text: "" }, /reply was empty/],
  ])("%s, until the session is resumed", async (_, answer, cause) => {
    const w = await world({ respond: panel({ audit: () => answer }) });
    await w.label();
    expectShut(w, ["failure", "failure"]);
    expect(w.status()).toMatch(cause);
    expect(w.subjects().at(-1)).toBe("failure: audit-1");

    w.model.respond = panel();
    await w.label();
    expect(w.pull().merged).toBe(true);
    expect(w.asked().filter((step) => step === "master-1")).toHaveLength(1);
  });

  test("a spent budget, until one more is granted", async () => {
    const wordy = (_, reply) => ({ reply: { ...reply, rationale: "Long. ".repeat(10_000) } });
    const w = await world({ respond: panel({ draft: wordy }), config: "budget_usd: 0.65" });
    const { report } = await w.label();
    expect(report.situation.kind).toBe("budget");
    expect(report.cost.usd).toBeLessThanOrEqual(0.65);
    expectShut(w, ["failure", "failure"]);

    expect((await w.label()).report.cost.budgetUsd).toBe(1.3);
    expect(w.pull().merged).toBe(true);
  });
});

describe("the merge", () => {
  test("says which rule holds it, and finishes later with no new commit", async () => {
    const w = await held();
    expect(w.status()).toMatch(/rules hold the merge:.*ci/);
    const head = w.pull().headSha;
    w.repo.setStatus(head, "ci", "success");
    await w.label();
    expect(w.pull()).toMatchObject({ merged: true, headSha: head });
  });

  test.each([{ mergeMethods: ["squash"] }, { requireLinearHistory: true }, { ruleMergeMethods: ["rebase"] }])(
    "uses what %j allows, and says where the trail is",
    async (settings) => {
      const w = await world({ settings });
      await w.label();
      expect(w.pull().merged).toBe(true);
      expect(w.status()).toContain("refs/pull/2/head");
    },
  );

  test("is left to a person with `merge: manual`", async () => {
    const w = await world({ config: "merge: manual" });
    await w.label();
    expectShut(w, ["success", "success"]);
    expect(w.pull().draft).toBe(false);
  });

  test("goes into the configured base, whatever it is called", async () => {
    const w = await world({ config: "base: release/1.10#ü" });
    w.repo.push({ branch: "release/1.10#ü", files: { "CHANGES.md": "1.10" } });
    await w.label();
    expect(w.pull()).toMatchObject({ merged: true, base: "release/1.10#ü" });
  });
});
