import { describe, expect, test } from "vitest";
import { FAILING, panel } from "../support/replies.ts";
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
  test("a commit that removes a file after PASS", async () => {
    const w = await held();
    const files = { [`${w.folder}/plan.json`]: null };
    w.repo.setStatus(w.repo.push({ branch: w.branch, files }), "ci", "success");
    await w.redeliver();
    expect(w.pull().merged).toBe(false);
    expect(w.repo.statusesOf(w.pull().headSha)["plan-council/audit"]).toEqual({
      state: "failure",
      description: "Changed since the audit: plan.json",
    });
  });

  test("an edit made between the last look and the merge, unless a later audit passes it", async () => {
    const w = await world({ respond: panel({ "audit-1": {}, audit: FAILING }), config: "max_audits: 1" });
    const stop = w.github.intercept(({ operation }) => {
      if (operation !== "pulls.merge") return;
      stop();
      w.repo.push({ branch: w.branch, files: { [`${w.folder}/master-plan.md`]: "Unread.\n" } });
    });
    await w.label();
    expect(w.subjects()).toEqual(
      expect.arrayContaining(["audit: PASS", "instruction(edit): I-1 from alice"]),
    );
    expectShut(w, ["success", "failure"]);
  });

  test("a file outside the session's folder", async () => {
    const w = await world();
    w.model.respond = panel({
      architecture: () => void w.repo.push({ branch: w.branch, files: { "src/evil.js": "evil" } }),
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
    w.model.respond = panel({ architecture: () => void w.repo.push({ branch: w.branch, files }) });
    await w.label();
    expectShut(w, ["success", "failure"]);
    expect(w.status()).toContain("`src/store.js`");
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

  test("goes into the configured base, whatever it is called", async () => {
    const w = await world({ config: "base: release/1.10#ü" });
    w.repo.push({ branch: "release/1.10#ü", files: { "CHANGES.md": "1.10" } });
    await w.label();
    expect(w.pull()).toMatchObject({ merged: true, base: "release/1.10#ü" });
  });
});
