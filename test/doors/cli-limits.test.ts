import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import { expect, test } from "vitest";
import { CLI, cli } from "../support/doors.ts";
import { DEMO_REPO, panel } from "../support/replies.ts";
import { ISOLATED_GIT_ENV, makeRepo, tempDir } from "../support/repos.ts";
import { standInModel } from "../support/world.ts";

const dryRun = (args: string[], { megabytes = 96, ...options }) =>
  cli(["plan", ...args, "--dry-run"], {
    env: { NODE_OPTIONS: `--max-old-space-size=${megabytes}` },
    ...options,
  });

const refusal = (text: string) => ({ exitCode: 2, stderr: expect.stringContaining(text) });

/** Sparse, so that it takes no time or disk to make. */
function growToAGigabyte(file: string): string {
  writeFileSync(file, "# Add notes\n");
  truncateSync(file, 1_000_000_000);
  return file;
}

test("a brief may have 100,000 characters of any script, and no more", async () => {
  const { dir: cwd } = makeRepo(DEMO_REPO);
  const input = "添".repeat(100_000);
  expect(await dryRun(["--file", "-"], { cwd, input })).toMatchObject({ exitCode: 0 });
  expect(await dryRun(["x".repeat(100_001)], { cwd })).toMatchObject(refusal("over 100000 characters"));
});

test("a brief of a gigabyte, or without end, is refused in little memory", async () => {
  const { dir: cwd } = makeRepo(DEMO_REPO);
  const file = growToAGigabyte(join(tempDir(), "brief.md"));
  expect(await dryRun(["--file", file], { cwd })).toMatchObject(refusal("over 100000 characters"));

  const input = new Readable({
    read() {
      this.push("Add notes. ".repeat(1_000));
    },
  });
  expect(await dryRun(["--file", "-"], { cwd, input })).toMatchObject(refusal("over 100000 characters"));
});

test("a config file of a gigabyte is refused in little memory", async () => {
  const { dir: cwd } = makeRepo({ ".github/plan-council.yml": "" });
  growToAGigabyte(join(cwd, ".github/plan-council.yml"));
  expect(await dryRun(["Add notes"], { cwd })).toMatchObject(refusal("plan-council.yml is over 100000"));
});

/** A repository whose one file is there as often as the product of these numbers. */
function repoOf(...widths: number[]): string {
  const repo = makeRepo({ a: "" });
  let tree = repo.git("rev-parse", "HEAD^{tree}");
  for (const length of widths) {
    const input = Array.from({ length }, (_, name) => `040000 tree ${tree}\t${name}\n`).join("");
    tree = String(execFileSync("git", ["mktree"], { cwd: repo.dir, env: ISOLATED_GIT_ENV, input })).trim();
  }
  repo.git("update-ref", "HEAD", repo.git("commit-tree", "-m", "Grow", tree));
  repo.git("repack", "-adq");
  return repo.dir;
}

test("a repository of a billion files is refused at the millionth, in little memory", async () => {
  expect(await dryRun(["Add notes"], { cwd: repoOf(1_000, 1_000, 1_000) })).toMatchObject(
    refusal("over 1000000 files"),
  );
});

test("a repository whose listing would not fit in the heap is refused, with the size that would do", async () => {
  expect(await dryRun(["Add notes"], { cwd: repoOf(1_000, 500) })).toMatchObject(
    refusal("NODE_OPTIONS=--max-old-space-size="),
  );
});

test.skipIf(!existsSync("/dev/full"))("a result that is written to a full disk is a failure", async () => {
  const { dir: cwd } = makeRepo(DEMO_REPO);
  const args = [
    "-c",
    'exec "$@" >/dev/full',
    "sh",
    process.execPath,
    CLI,
    "plan",
    "Add notes",
    "--dry-run",
    "--json",
  ];
  expect(spawnSync("sh", args, { cwd, env: ISOLATED_GIT_ENV, encoding: "utf8" })).toMatchObject({
    status: 3,
    stderr: expect.stringMatching(/^plan-council: Could not write to standard output .*\n$/),
  });
});

test("a brief ranks the same files whatever its line ends, and with a byte order mark", async () => {
  const { dir: cwd } = makeRepo(DEMO_REPO);
  const brief = "# Export\n\nThe store keeps links.\nThe server redirects, and counts visits in the store.\n";
  const [usual, ...others] = await Promise.all(
    [brief, brief.replaceAll("\n", "\r"), `\ufeff${brief.replaceAll("\n", "\r\n")}`].map(async (input) => {
      const { stdout, stderr } = await dryRun(["--file", "-", "--json"], { cwd, input });
      return { stdout, stderr };
    }),
  );
  expect(JSON.parse(usual.stdout).relevantFiles).toContain("scripts/export.js");
  expect(others).toEqual([usual, usual]);
});

test("a status.yaml that is damaged or newer is refused by name, and never overwritten", async () => {
  const repo = makeRepo(DEMO_REPO);
  const model = await standInModel(panel({ strategy: () => ({ stop: "refusal" }) }));
  const run = (...args: string[]) => cli(args, { cwd: repo.dir, model });
  await run("plan", "Add notes", "--id", "a");
  const path = ".plans/session-a/status.yaml";
  const good = repo.git("show", `plan/session-a:${path}`);
  model.calls.length = 0;

  for (const [spoilt, message] of [
    [good.replace("format: 2", "format: 3"), /status\.yaml has format 3.*Upgrade/],
    [`<<<<<<< HEAD\n${good}\n=======\n>>>>>>> main`, /status\.yaml at \w+ is damaged/],
    [`${good}\nextra: *nowhere`, /status\.yaml at \w+ is damaged/],
    [good.slice(0, good.indexOf("since:")), /status\.yaml at \w+ is damaged: run/],
    ["", /status\.yaml at \w+ is damaged/],
    [null, /status\.yaml at \w+ is damaged: it is missing/],
  ] as const) {
    repo.git("switch", "--quiet", "plan/session-a");
    const head = repo.commit({ [path]: spoilt });
    repo.git("switch", "--quiet", "main");
    expect(await run("resume", "a")).toMatchObject({ exitCode: 3, stderr: expect.stringMatching(message) });
    expect(repo.git("rev-parse", "plan/session-a")).toBe(head);
  }
  expect(model.calls).toEqual([]);
  expect((await run("show")).stdout).toMatch(/^a +unreadable/);
});
