import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { openGit } from "../../src/adapters/git/git.ts";
import { verifyRecord } from "../../src/hosts/local/verify.ts";
import { cli } from "../support/doors.ts";
import { DEMO_REPO, FAILING, panel } from "../support/replies.ts";
import { makeRepo } from "../support/repos.ts";
import { standInModel, world } from "../support/world.ts";

const BRANCH = "plan/session-a";
const [LOG, STATUS, PLAN] = ["reasoning.log", "status.yaml", "master-plan.md"].map(
  (name) => `.plans/session-a/${name}`,
);

/** With no key, since it needs none. */
const verify = (dir: string, id = "a", ...flags: string[]) => cli(["verify", id, "--repo", dir, ...flags]);

async function planned(scenes = {}) {
  const repo = makeRepo(DEMO_REPO);
  await cli(["plan", "Add notes", "--id", "a"], { cwd: repo.dir, model: await standInModel(panel(scenes)) });
  const [main, tip] = ["main", BRANCH].map((ref) => repo.git("rev-parse", ref));
  return {
    ...repo,
    tip,
    read: (path: string) => readFileSync(join(repo.dir, path), "utf8"),
    /** Undoes all that was done since the plan was made, and checks out this branch. */
    afresh(on: string) {
      repo.git("checkout", "--quiet", "-B", "main", main);
      repo.git("branch", "--force", BRANCH, tip);
      repo.git("checkout", "--quiet", on);
    },
    /** Each fault, as its check and its commit. It is asked for too often to start a process each time. */
    async faults() {
      const { checks } = await verifyRecord(await openGit(repo.dir), "a");
      expect(checks.map(({ made }) => made)).not.toContain(false);
      return checks.flatMap(({ name, faults: found }) => found.map(({ commit }) => `${name} ${commit}`));
    },
  };
}

test("a record is sound before the merge, and after any merge that keeps its commits", async () => {
  const { dir, git, commit, afresh, faults } = await planned();
  expect(await verify(dir)).toMatchObject({
    exitCode: 0,
    stdout: [
      "Session a: the record is sound (14 commits)\n",
      "ok         The log only grew",
      "ok         Each step's commit touched only its own files",
      "ok         A PASS covers the plan as it stands",
      "ok         The branch changed nothing outside its folder",
    ].join("\n"),
  });

  const otherWork = (name: string) => commit({ [name]: "Other work.\n" });
  const updated = () => {
    otherWork("before.md");
    git("checkout", BRANCH);
    git("merge", "main");
    git("checkout", "main");
  };
  const ways = {
    "a merge commit": () => [otherWork("before.md"), git("merge", "--no-ff", BRANCH)],
    "a fast-forward": () => git("merge", "--ff-only", BRANCH),
    "a rebase": () => [otherWork("before.md"), git("cherry-pick", `main..${BRANCH}`)],
    "an update from the base": updated,
    "an update, then a merge commit": () => [updated(), git("merge", "--no-ff", BRANCH)],
    "an update, then a fast-forward": () => [updated(), git("merge", "--ff-only", BRANCH)],
  };
  for (const [way, land] of Object.entries(ways)) {
    afresh("main");
    land();
    otherWork("after.md");
    if (land !== updated) git("branch", "-D", BRANCH);
    expect.soft(await faults(), way).toEqual([]);
  }
});

test("each kind of tampering is laid at its own commit, before the merge and after", async () => {
  const { git, commit, read, afresh, faults, tip } = await planned();
  const digest = (text: string) => createHash("sha256").update(text).digest("hex");
  const resealed = () => ({
    [STATUS]: read(STATUS).replace(digest(read(PLAN)), digest("Mine.")),
    [PLAN]: "Mine.",
  });
  const insideAStep = () => {
    const draft = git("log", "--format=%H", "--grep=^Plan-Step: draft/backend");
    git("reset", "--hard", draft);
    git("rm", ".plans/session-a/02_security_constraints.md");
    git("commit", "--amend", "--no-edit");
    const forged = git("rev-parse", "HEAD");
    git("cherry-pick", `${draft}..${tip}`);
    return forged;
  };
  const kinds = [
    ["the log rewritten", ["log"], () => commit({ [LOG]: read(LOG).replace("PASS", "Pass") })],
    ["the log added to", ["log"], () => commit({ [LOG]: `${read(LOG)}[Persona-05] All is well.\n` })],
    ["the plan edited", ["pass"], () => commit({ [PLAN]: "Mine." })],
    ["the plan edited with its digest", ["pass"], () => commit(resealed())],
    [
      "the same, dressed as an audit",
      ["files"],
      () => commit(resealed(), "audit: PASS\n\nPlan-Step: audit-2"),
    ],
    ["the status spoilt", ["pass"], () => commit({ [STATUS]: "phase: [" })],
    ["a step that deletes another's file", ["files", "pass"], insideAStep],
    ["code changed", ["folder"], () => commit({ "src/store.js": "" })],
  ] as const;

  for (const [kind, checks, tamper] of kinds) {
    afresh(BRANCH);
    const culprit = tamper();
    git("commit", "--allow-empty", "--message", "Innocent");
    git("checkout", "main");
    const expected = checks.map((check) => `${check} ${culprit}`);
    expect.soft(await faults(), kind).toEqual(expected);
    git("merge", "--no-ff", BRANCH);
    git("branch", "-D", BRANCH);
    expect.soft(await faults(), `${kind}, merged`).toEqual(expected);
  }
});

test("what is slipped into the merge, or changed after it, is named with its commit", async () => {
  const { dir, git, commit, read } = await planned();
  git("merge", "--no-ff", "--no-commit", BRANCH);
  const merge = commit({ "src/store.js": "" }, "Merge the plan");
  const later = commit({ [PLAN]: `${read(PLAN)}And more.\n` }, "Touch up");
  expect(await verify(dir)).toMatchObject({
    exitCode: 1,
    stdout: [
      "Session a: the record is at fault\n",
      "ok         The log only grew",
      "ok         Each step's commit touched only its own files",
      "FAULT      A PASS covers the plan as it stands",
      `           ${later.slice(0, 8)} Touch up`,
      "             It changed master-plan.md, and the PASS does not cover that.",
      "FAULT      The branch changed nothing outside its folder",
      `           ${merge.slice(0, 8)} Merge the plan`,
      "             It changed src/store.js, outside the session's folder.",
    ].join("\n"),
  });
});

test("a plan that failed its audit is not sound, and cannot be made so by hand", async () => {
  const { git, commit, read, faults, tip } = await planned({ audit: FAILING });
  expect(await faults()).toEqual([`pass ${tip}`]);
  git("checkout", BRANCH);
  const claimed = read(STATUS)
    .replace("phase: failed", "phase: passed")
    .replace("verdict: FAIL", "verdict: PASS");
  const culprit = commit({ [STATUS]: claimed });
  expect(await faults()).toEqual([`pass ${culprit}`]);
});

describe("after a squash on GitHub", () => {
  test("it says what it could not check, and the command that it gives lets it check the rest", async () => {
    const w = await world({ settings: { mergeMethods: ["squash"], deleteBranchOnMerge: true } });
    await w.label();
    const { dir, git, commit } = makeRepo({});
    git("remote", "add", "origin", w.repo.dir);
    git("fetch", "origin");
    git("reset", "--hard", "origin/main");
    const before = await verify(dir, "1");
    expect(before.exitCode).toBe(0);
    expect(before.stdout).toMatch(
      /no fault in what could be checked\n\nunchecked +The log.*\nunchecked +Each.*\nok/,
    );

    // Someone who looked at the branch while the panel was at work still has it as it was then.
    git("fetch", "origin", "refs/pull/2/head");
    git("branch", w.branch, "FETCH_HEAD~3");
    expect(await verify(dir, "1")).toMatchObject({ exitCode: 0, stdout: before.stdout });

    const [, ...command] = before.stdout.split("\n").at(-1).trim().split(" ");
    expect(command.join(" ")).toMatch(/^fetch origin refs\/pull\/2\/head:/);
    git(...command);
    expect(JSON.parse((await verify(dir, "1", "--json")).stdout)).toMatchObject({
      sound: true,
      commits: 14,
      fetch: null,
    });

    const culprit = commit({ [`${w.folder}/plan.json`]: "{}" });
    expect(await verify(dir, "1")).toMatchObject({
      exitCode: 1,
      stdout: expect.stringContaining(culprit.slice(0, 8)),
    });
  });
});

test("a shallow clone, or an id that is not there, is bad usage and no verdict", async () => {
  const { dir, git, commit } = makeRepo({});
  git("checkout", "-b", BRANCH);
  commit({ [STATUS]: "format: 1" });
  expect(await verify(dir, "b")).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("Did you mean a?"),
  });
  git("clone", "--depth=1", "--branch", BRANCH, `file://${dir}`, "shallow");
  expect(await verify(join(dir, "shallow"))).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("git fetch --unshallow"),
  });
});
