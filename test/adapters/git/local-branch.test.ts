import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { openGit } from "../../../src/adapters/git/git.ts";
import { localBranch } from "../../../src/adapters/git/local-branch.ts";
import { localFacts } from "../../../src/adapters/git/local-forum.ts";
import { UsageProblem } from "../../../src/engine/errors.ts";
import { makeRepo, tempDir } from "../../support/repos.ts";

const name = "plan/session-4";
const folder = ".plans/session-4";

beforeEach(() => {
  vi.stubEnv("GIT_CONFIG_GLOBAL", "/dev/null");
  vi.stubEnv("GIT_CONFIG_NOSYSTEM", "1");
  for (const variable of ["AUTHOR_NAME", "AUTHOR_EMAIL", "COMMITTER_NAME", "COMMITTER_EMAIL"]) {
    vi.stubEnv(`GIT_${variable}`, undefined);
  }
});
afterEach(() => vi.unstubAllEnvs());

async function setUp() {
  const repo = makeRepo({ "README.md": "Hello" });
  const git = await openGit(repo.dir);
  const base = repo.git("rev-parse", "HEAD");
  const branch = localBranch(git, { name, folder, base });
  const attempt = (parent: string | undefined, files: Record<string, string | null>) =>
    branch.commit({ parent, files: new Map(Object.entries(files)), subject: "Step", body: "Plan-Step: é" });
  async function commit(...args: Parameters<typeof attempt>) {
    const result = await attempt(...args);
    if (result === "moved") throw new Error("The branch moved");
    return result.sha;
  }
  return { repo, git, base, branch, attempt, commit };
}

const outside = async (git, commit: string, sha: string) =>
  (await localFacts(git, { folder, base: { commit } }, sha)).outside;

test("with signoff, a commit ends with its author's name", async () => {
  const { repo, git, base } = await setUp();
  const files = new Map([["a.md", "A"]]);
  const branch = localBranch(git, { name, folder, base, signoff: true });
  await branch.commit({ parent: undefined, files, subject: "Step", body: "Plan-Step: a" });
  const log = (format: string) => repo.git("log", "-1", `--format=${format}`, name).trim();
  expect(log("%(trailers)")).toBe(`Plan-Step: a\nSigned-off-by: ${log("%an <%ae>")}`);
});

test("a new branch starts at the base, and later commits add, change and delete files", async () => {
  const { repo, git, base, branch, commit } = await setUp();
  expect(await branch.load()).toBeUndefined();
  const odd = { 'a "b"\\\n文.md': "done\n🚀\r\n", empty: "" };
  const first = await commit(undefined, { a: "1", "council/b": "2", ...odd });
  const sha = await commit(first, { a: "3", "council/b": null, absent: null });

  expect(await branch.load()).toEqual({ sha, files: new Map(Object.entries({ a: "3", ...odd })) });
  expect(repo.git("rev-parse", `${name}~2`)).toBe(base);
  expect(repo.git("log", "-1", "--format=%B", name)).toBe("Step\n\nPlan-Step: é");
  expect(await outside(git, base, await commit(sha, {}))).toEqual([]);
  repo.git("fsck", "--strict");
});

test("a commit leaves the work tree, the index and every other ref alone", async () => {
  const { repo, commit } = await setUp();
  writeFileSync(join(repo.dir, "staged"), "x");
  repo.git("add", "staged");
  const index = readFileSync(join(repo.dir, ".git/index"));
  await commit(undefined, { a: "1" });
  expect(readFileSync(join(repo.dir, ".git/index"))).toEqual(index);
  expect(repo.git("status", "--porcelain")).toBe("A  staged");
  expect(repo.git("for-each-ref", "--format=%(refname)")).toBe(`refs/heads/main\nrefs/heads/${name}`);
});

test("of commits that race, one lands and the others are told that the branch moved", async () => {
  const { branch, attempt } = await setUp();
  for (let round = 0; round < 2; round++) {
    const parent = (await branch.load())?.sha;
    const results = await Promise.all(["1", "1", "2", "3", "4"].map((a) => attempt(parent, { a })));
    expect(results.filter((result) => result !== "moved")).toEqual([{ sha: (await branch.load())?.sha }]);
  }
});

test("a deleted branch has moved, and is not made again", async () => {
  const { repo, branch, attempt, commit } = await setUp();
  const sha = await commit(undefined, { a: "1" });
  repo.git("branch", "-D", name);
  expect(await attempt(sha, { a: "2" })).toBe("moved");
  expect(await branch.load()).toBeUndefined();
});

test("a branch that git cannot make is a problem, not a move", async () => {
  const { repo, attempt } = await setUp();
  repo.git("branch", "plan");
  await expect(attempt(undefined, { a: "1" })).rejects.toThrow(/'refs\/heads\/plan' exists/);
});

test("a branch checked out in any worktree loads, but refuses commits and says how to free it", async () => {
  const { repo, branch, attempt, commit } = await setUp();
  const sha = await commit(undefined, { a: "1" });
  repo.git("switch", name);
  await expect(attempt(sha, {})).rejects.toThrow(UsageProblem);
  repo.git("switch", "main");

  const linked = join(tempDir(), "linked");
  repo.git("worktree", "add", linked, name);
  await expect(attempt(sha, {})).rejects.toThrow(`checked out in ${linked}. Switch to another branch`);
  expect((await branch.load())?.sha).toBe(sha);
  rmSync(linked, { recursive: true });
  await expect(attempt(sha, {})).rejects.toThrow("git worktree prune");
});

test("no path leads out of the folder", async () => {
  const { branch, attempt } = await setUp();
  for (const path of ["../x", "/x", "", "a/./b", ".GIT/config", "a\0b"]) {
    await expect(attempt(undefined, { [path]: "x" })).rejects.toThrow("not a path inside");
  }
  expect(await branch.load()).toBeUndefined();
});

test("commits are by Plan Council when the user has no identity", async () => {
  const { repo, commit } = await setUp();
  const sha = await commit(undefined, { a: "1" });
  expect(repo.git("log", "-1", "--format=%an <%ae>", sha)).toBe("Plan Council <plan-council@localhost>");
});

test("commits carry the user's identity, and skip their hooks and signing", async () => {
  const { repo, commit } = await setUp();
  const hooks = tempDir();
  writeFileSync(join(hooks, "reference-transaction"), "#!/bin/sh\nexit 1\n", { mode: 0o755 });
  repo.git("config", "core.hooksPath", hooks);
  repo.git("config", "commit.gpgSign", "true");
  repo.git("config", "user.name", "Zoë");
  repo.git("config", "user.email", "zoe@example.com");
  const sha = await commit(undefined, { a: "1" });
  expect(repo.git("log", "-1", "--format=%an %ce %G?", sha)).toBe("Zoë zoe@example.com N");
});

test("changes outside the folder include a rename's source, but not what the base gained since", async () => {
  const { repo, git, commit } = await setUp();
  await commit(undefined, { a: "1" });
  const base = repo.commit({ later: "x" });
  repo.git("switch", name);
  const sha = repo.commit({ "README.md": null, [`${folder}/README.md`]: "Hello", [`${folder}2/é`]: "x" });
  const changed = await outside(git, base, sha);
  expect(changed).toEqual([`${folder}2/é`, "README.md"]);
});

test("with no common history, every difference outside the folder counts", async () => {
  const { repo, git, base } = await setUp();
  repo.git("switch", "--orphan", name);
  expect(await outside(git, base, repo.commit({ other: "x" }))).toEqual(["README.md", "other"]);
});
