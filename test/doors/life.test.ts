import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { askPlan, checkWork, planDrift, planStatus } from "../../src/index.ts";
import { until } from "../support/app.ts";
import { appWorld } from "../support/app-world.ts";
import { action, cli } from "../support/doors.ts";
import { marking, PLANNING, REFITTING, withIssues } from "../support/life.ts";
import { DEMO_REPO, panel, REFUSAL } from "../support/replies.ts";
import { makeRepo } from "../support/repos.ts";
import { standInModel } from "../support/world.ts";

async function inClone(repo, scenes = {}) {
  let respond = panel(scenes);
  const model = await standInModel((call) => respond(call));
  const run = (...args: string[]) => cli(args, { cwd: repo.dir, model });
  return {
    ...{ model, run },
    play(next) {
      respond = panel(next);
    },
    /** With no key. */
    async json(...args: string[]) {
      const { stdout, exitCode } = await cli([...args, "--json"], { cwd: repo.dir });
      return { exitCode, ...JSON.parse(stdout) };
    },
  };
}

test("in a clone, a merged plan drifts, is refreshed, and checks the branch that builds a step", async () => {
  const repo = makeRepo(DEMO_REPO);
  const { run, json, play, model } = await inClone(repo, PLANNING);
  await run("plan", "I asked for a plan", "--id", "n");
  repo.git("merge", "--no-ff", "plan/session-n");
  expect(await json("drift", "n")).toMatchObject({ exitCode: 0, fresh: true, problems: [] });
  expect(await cli(["refresh", "n"], { cwd: repo.dir })).toMatchObject({
    exitCode: 0,
    stderr: expect.stringContaining("stands as it is"),
  });

  repo.commit({ "NOTES.md": "The notes\n" }, "Write them\n\nPlan-Implements: n/S-1");
  repo.git("mv", "src/server.js", "src/app.js");
  repo.commit({ "scripts/export.js": null });
  expect(await json("drift", "n")).toMatchObject({
    exitCode: 1,
    problems: [
      { step: "S-2", path: "src/server.js", kind: "renamed", to: "src/app.js" },
      { step: "S-3", path: "scripts/export.js", kind: "gone" },
    ],
  });
  play(REFITTING);
  expect((await run("refresh", "n")).exitCode).toBe(0);
  expect(await run("revise", "n", "again")).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("Session n-2 follows"),
  });
  repo.git("merge", "--no-ff", "plan/session-n-2");
  expect(await json("verify", "n-2")).toMatchObject({ sound: true });

  repo.git("switch", "--create", "serve");
  repo.commit(
    { "src/app.js": "serveNotes();\n", ".plans/session-n-2/plan.json": "{}" },
    "Serve\n\nPlan-Implements: n/S-2",
  );
  await expect((await run("status", "n")).stdout).toMatchFileSnapshot("__snapshots__/status.txt");
  expect(await json("check", "n", "--files-only")).toMatchObject({
    exitCode: 0,
    steps: [{ id: "S-2", missing: [] }],
    unplanned: [".plans/session-n-2/plan.json"],
    claims: [],
  });
  expect(await json("check", "n", "--files-only", "--steps", "s-4")).toMatchObject({
    exitCode: 1,
    steps: [{ missing: ["S-4.md"] }],
  });
  expect(await run("check", "n", "--steps", "S-9")).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("Choose from: S-1, S-2, S-4"),
  });

  const evidence = { path: "src/app.js", quote: "serveNotes()" };
  const checks = [
    marking(evidence),
    marking(evidence, { "R-1": { verdict: "unmet" } }),
    marking({ ...evidence, quote: "invented()" }),
    REFUSAL,
  ];
  const codes = [];
  for (const check of checks) {
    play({ check });
    codes.push((await run("check", "n", "--base", "main", "--head", "serve")).exitCode);
  }
  expect(codes).toEqual([0, 1, 1, 3]);

  play({ check: marking(evidence) });
  const options = { repo: repo.dir, env: { ANTHROPIC_API_KEY: model.apiKey, ANTHROPIC_BASE_URL: model.url } };
  expect((await checkWork("n", options)).claims).toContainEqual(
    expect.objectContaining({ id: "R-1", verdict: "met", path: "src/app.js", line: 1 }),
  );
  expect(await askPlan("n", "Why?", options)).toMatchObject({ session: "n-2", answer: "It is simpler." });
  expect([(await planDrift("n", options)).fresh, (await planStatus("n", options)).steps.length]).toEqual([
    true,
    3,
  ]);
  expect((await run("ask", "n", "Why", "so?")).stdout).toMatch(/^It is simpler.\n\nIt cost \$0\.\d\d\.$/);
});

test("a plan that the first release merged has a status, drifts, is checked and is revised", async () => {
  const bundle = fileURLToPath(new URL("../fixtures/format-1/history.bundle", import.meta.url));
  const repo = makeRepo({});
  repo.git("fetch", bundle, "plan/session-1");
  repo.git("reset", "--hard", "FETCH_HEAD");
  const { run, json, play } = await inClone(repo);
  const [first] = JSON.parse(repo.git("show", "main:.plans/session-1/plan.json")).steps;
  expect((await json("status", "1")).steps[0]).toMatchObject({ id: first.id, status: "ready" });

  repo.git("switch", "--create", "work");
  const [{ path }] = first.files;
  repo.commit({ [path]: "The work is here\n" });
  play({ check: marking({ path, quote: "The work is here" }) });
  expect(await run("check", "1", "--steps", first.id)).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining(`${first.id}.test-1`),
  });
  expect(await json("drift", "1", "--base", "work")).toMatchObject({
    fresh: false,
    problems: [{ path, kind: "exists" }],
  });

  repo.git("switch", "main");
  expect((await run("revise", "1", "Mail them.")).exitCode).toBe(0);
  expect(repo.git("show", "plan/session-1-2:.plans/session-1-2/master-plan.md")).toMatch(
    /supersedes \[session 1\][\s\S]*now follows I-/,
  );
});

const PULL = {
  title: "Notes",
  message: "Notes\n\nPlan-Implements: 1/S-1",
  files: { "NOTES.md": "The notes\n" },
};

test("the Action lists a fork's files with no key, and checks a writer's branch in full", async () => {
  const w = await withIssues({ config: "check: full" });
  const fork = w.repo.openPull({ ...PULL, fork: true, by: "mallory" });
  const listed = await action(w, "pull_request", w.repo.pullEvent(fork.number, "opened", "mallory"), {
    "anthropic-api-key": "",
  });
  expect([listed.exitCode, listed.summary, w.asked()]).toEqual([
    0,
    expect.stringContaining("Every planned file"),
    [],
  ]);
  const own = w.repo.openPull({ ...PULL, files: { "NOTES.md": "The notes, again\n" } });
  await action(w, "pull_request", w.repo.pullEvent(own.number, "opened"));
  expect(w.conformance(own.number).state).toBe("success");
});

test("the App checks a pull request as it is opened, and revises a merged plan", async () => {
  const w = await appWorld({ respond: panel(PLANNING), config: "check: full" });
  const server = await w.start();
  await server.deliver("issues", w.label());
  await until("the plan merges", () => w.pull()?.merged);
  const { number, headSha } = w.repo.openPull(PULL);
  await server.deliver("pull_request", w.repo.pullEvent(number, "opened"));
  await until(
    "it is checked",
    () => w.repo.statusesOf(headSha)["plan-council/conformance"]?.state === "success",
  );
  await server.deliver("issue_comment", w.repo.comment(number, "/plan revise Mail them."));
  await until("the revision merges", () =>
    w.repo.pulls.some(({ head, merged }) => head === "plan/session-1-2" && merged),
  );
  expect(server.errors()).toEqual([]);
});

test("the demo of a check needs no key, and finds what the work missed", async () => {
  const { exitCode, stdout } = await cli(["demo", "check", "--dir", `${makeRepo({}).dir}/demo`]);
  expect(exitCode).toBe(0);
  expect(stdout).toMatch(
    /replies are scripted[\s\S]*unmet +S-1.trap-1 .*\(scripts\/export.js:6\)[\s\S]*6 of 8 claims met/,
  );
});
