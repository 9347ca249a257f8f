import { expect, test } from "vitest";
import { parse } from "yaml";
import { anthropicModel } from "../../src/adapters/models/anthropic.ts";
import { STEP_DEADLINE_MS } from "../../src/engine/lease.ts";
import { openLocal } from "../../src/hosts/local/clone.ts";
import { commandLocally, planLocally } from "../../src/hosts/local/local-plan.ts";
import { action } from "../support/doors.ts";
import { DEMO_REPO, DEMO_REQUEST, panel, playing } from "../support/replies.ts";
import { makeRepo } from "../support/repos.ts";
import { standInModel, testClock, world } from "../support/world.ts";

test("from any commit, a session resumes to the same files, and asks only what was left, in the same words", async () => {
  const repo = makeRepo(DEMO_REPO);
  const model = await standInModel(playing());
  const local = await openLocal(repo.dir);
  const runtime = {
    model: () => anthropicModel({ apiKey: model.apiKey, baseURL: model.url }),
    clock: testClock(),
    signal: new AbortController().signal,
    report: () => {},
    secrets: [],
    roots: [],
  };
  const branch = "plan/session-a";
  const outcome = () => {
    const { usage, handled, ...status } = parse(repo.git("show", `${branch}:.plans/session-a/status.yaml`));
    const files = repo
      .git("ls-tree", `${branch}:.plans/session-a`)
      .replace(/.*(status\.yaml|reasoning\.log)/g, "");
    return { status, files };
  };
  // Resuming is itself logged, but the log that models read leaves that out. Only the times differ.
  const prompts = () =>
    Object.fromEntries(
      model.calls
        .splice(0)
        .filter(({ turn }) => turn === 0)
        .map(({ step, shared, task }) => [step, [...shared, task].join().replace(/\d{4}-\S+Z/g, "")]),
    );

  await planLocally(local, { brief: DEMO_REQUEST, id: "a" }, runtime);
  const clean = { ...outcome(), prompts: prompts() };
  const trail = repo
    .git("log", "--reverse", "--format=%H %(trailers:key=Plan-Step,valueonly,separator=)", `main..${branch}`)
    .split("\n")
    .map((line) => line.split(" "));
  expect(trail).toHaveLength(26);

  for (const [index, [sha, step]] of trail.entries()) {
    // A killed runner leaves nothing behind but the branch, with its lease still in it.
    repo.git("update-ref", `refs/heads/${branch}`, sha);
    await commandLocally(local, "a", { verb: "resume", text: "" }, runtime);
    const committed = trail.slice(0, index + 1).map(([, done]) => done);
    const left = Object.entries(clean.prompts).filter(([asked]) => !committed.includes(asked));
    expect({ ...outcome(), prompts: prompts() }, `after ${step}`).toEqual({
      ...clean,
      prompts: Object.fromEntries(left),
    });
  }
}, 300_000);

test("after SIGKILL the lease keeps others out until it expires, and then the session finishes", async () => {
  const w = await world();
  let commits = 0;
  w.github.intercept(async ({ operation }, proceed) => {
    if (operation !== "createCommitOnBranch" || ++commits !== 4) return undefined;
    await proceed();
    job.kill("SIGKILL");
    return "drop";
  });
  const job = action(w, "issues", w.repo.label(1, "needs-plan"));
  await job;
  expect(w.subjects().at(-1)).toMatch(/^draft\(backend\)/);
  expect(w.status()).toMatch(/\d\d:\d\d UTC/);
  w.model.calls.length = 0;

  expect(await w.label()).toMatchObject({ busy: true });
  expect(w.model.calls).toEqual([]);

  w.clock.skip(STEP_DEADLINE_MS + 61_000);
  await w.label();
  expect(w.pull().merged).toBe(true);
  expect(w.asked()[0]).toBe("draft/testing");
  expect(w.asked()).not.toContain("draft/backend");
});

test("a runner that lost its lease commits nothing more", async () => {
  const w = await world();
  let rival: Promise<unknown> | undefined;
  w.model.respond = panel({
    security: async () => {
      if (rival) return;
      w.clock.skip(2 * STEP_DEADLINE_MS);
      rival = w.label();
      await rival;
    },
  });
  await w.label();
  expect(w.pull().merged).toBe(true);
  expect(w.subjects().filter((subject) => subject.startsWith("security"))).toHaveLength(1);
});

test("one specialist's failure keeps what its peers finished", async () => {
  const w = await world({ respond: panel({ "draft/backend": () => ({ stop: "refusal" }) }) });
  await w.label();
  expect(w.subjects().slice(-2)).toEqual(["draft(testing): 1 step, 0 risks", "failure: draft/backend"]);
  expect(parse(w.file("status.yaml")).usage.specialist.calls).toBe(2);
});

test("a token that expires in mid-session leaves it resumable", async () => {
  const w = await world();
  const token = w.github.tokenFor("other-app[bot]");
  w.model.respond = panel({ specs: () => void w.github.revoke(token) });
  await expect(w.label("alice", { token })).rejects.toThrow("has expired");

  w.clock.skip(STEP_DEADLINE_MS + 61_000);
  await w.label();
  expect(w.pull().merged).toBe(true);
});

test.each([
  ["damaged", (text: string) => text.replace("phase: security", "phase: [oops"), /status\.yaml.*damaged/],
  ["of the wrong shape", (text: string) => text.replace("phase: security", "phase: done"), /damaged: phase/],
  ["of a newer format", (text: string) => text.replace("format: 1", "format: 2"), /format 2.*Upgrade/],
])("a status.yaml that is %s is refused by name and never overwritten", async (_, spoil, message) => {
  const w = await world();
  let head = "";
  w.model.respond = panel({
    security: () => {
      head = w.repo.push({
        branch: w.branch,
        files: { [`${w.folder}/status.yaml`]: spoil(w.file("status.yaml")) },
      });
    },
  });
  await expect(w.label()).rejects.toThrow(message);
  await expect(w.label()).rejects.toThrow(message);
  expect(w.pull().headSha).toBe(head);
});

test("a resume whose runner died after answering it still merges when its event comes again", async () => {
  const w = await world({ settings: { requiredStatuses: ["ci"] } });
  await w.label();
  w.repo.setStatus(w.pull().headSha, "ci", "success");
  const revive = w.github.intercept(() =>
    w.answers().length > 0 ? { status: 401, body: { message: "Dead" } } : undefined,
  );
  const payload = w.repo.comment(2, "/plan resume");
  await expect(w.deliver("issue_comment", payload)).rejects.toThrow(/401/);
  revive();
  await w.deliver("issue_comment", payload);
  expect(w.pull().merged).toBe(true);
  expect(w.answers()).toHaveLength(1);
});
