import { rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cli } from "../support/doors.ts";
import { page, textsOf } from "../support/page.ts";
import { DEMO_REPO, DEMO_REQUEST, panel, plan, planStep, toolsThen } from "../support/replies.ts";
import { makeRepo, partialClone, tempDir } from "../support/repos.ts";
import { standInModel } from "../support/world.ts";

const PLAN = ["plan", "Add notes", "--id", "a"];

function bareCopy(repo) {
  const dir = join(tempDir(), "my project.git");
  repo.git("clone", "--quiet", "--bare", ".", dir);
  return dir;
}

test("--dry-run needs no key, writes nothing, and obeys a bare repository's committed config", async () => {
  const repo = makeRepo(DEMO_REPO);
  repo.commit({ ".github/plan-council.yml": "exclude: scripts/\nbudget_usd: 4\n" });
  const dir = bareCopy(repo);
  const stored = () => [repo.git("-C", dir, "for-each-ref"), repo.git("-C", dir, "count-objects")];
  const before = stored();

  const { exitCode, stdout } = await cli(["plan", DEMO_REQUEST, "--repo", dir, "--dry-run", "--json"]);
  expect(exitCode).toBe(0);
  const { relevantFiles, estimate } = JSON.parse(stdout);
  expect(relevantFiles).toContain("src/store.js");
  expect(relevantFiles).not.toContain("scripts/export.js");
  expect(estimate.budgetUsd).toBe(4);
  expect(estimate.usd).toBeGreaterThan(0);
  expect(stored()).toEqual(before);
});

test("a bare repository's config that cannot be read is refused, not skipped", async () => {
  const repo = makeRepo({ ".github/plan-council.yml": Buffer.from("exclude: secrets", "utf16le") });
  const { exitCode, stderr } = await cli([...PLAN, "--repo", bareCopy(repo), "--dry-run"]);
  expect([exitCode, stderr]).toEqual([2, expect.stringMatching(/plan-council\.yml .*not UTF-8/)]);
});

test("a session runs in a bare repository whose path has spaces", async () => {
  const dir = bareCopy(makeRepo(DEMO_REPO));
  const { exitCode, stdout } = await cli([...PLAN, "--repo", dir], { model: await standInModel() });
  expect(exitCode).toBe(0);
  expect(stdout).toContain(`git -C '${dir}' show plan/session-a:`);
});

test("where git finds no bare repository by itself, --repo names one, and being in one is not enough", async () => {
  const dir = bareCopy(makeRepo(DEMO_REPO));
  const env = {
    GIT_CONFIG_COUNT: "1",
    GIT_CONFIG_KEY_0: "safe.bareRepository",
    GIT_CONFIG_VALUE_0: "explicit",
  };
  expect((await cli([...PLAN, "--repo", dir], { env, model: await standInModel() })).exitCode).toBe(0);
  expect((await cli(["show"], { env, cwd: dir })).stderr).toContain("Give its path with --repo");
});

test("a session runs in a partial clone that is offline, and lacks an earlier plan too", async () => {
  const source = makeRepo(DEMO_REPO);
  source.commit({ ".plans/session-1/status.yaml": "format: 2\n" });
  const cwd = partialClone(source, "src");
  rmSync(source.dir, { recursive: true });
  const { exitCode, stderr } = await cli(PLAN, { cwd, model: await standInModel() });
  expect([exitCode, stderr]).toEqual([
    0,
    expect.stringMatching(/lacks the contents of .*scripts\/export\.js/),
  ]);
});

test("a repository with no commits gets a clear message", async () => {
  const dir = tempDir();
  makeRepo({}).git("init", "--quiet", dir);
  for (const flags of [[], ["--dry-run"]]) {
    const { exitCode, stderr } = await cli([...PLAN, ...flags], { cwd: dir });
    expect([exitCode, stderr]).toEqual([2, expect.stringContaining("has no commits yet")]);
  }
});

test("a commit with no files, on a detached HEAD, can be planned against", async () => {
  const repo = makeRepo({});
  repo.git("switch", "--quiet", "--detach");
  expect(await cli(PLAN, { cwd: repo.dir, model: await standInModel() })).toMatchObject({ exitCode: 0 });
});

test("a file of any name that git allows can be read, cited and planned for", async () => {
  const paths = [
    "-rf",
    "a b/文件 🚀.md",
    ":(glob)*",
    "a`b|c\\d.js",
    "line\nbreak",
    "app/[id]/@modal.tsx",
    "<b>",
  ];
  const repo = makeRepo(Object.fromEntries(paths.map((path, index) => [path, `notes ${index}\n`])));
  const step = planStep({
    files: paths.map((path) => ({ path, action: "change" })),
    traps: paths.map((path, index) => ({ fact: "It is odd.", path, quote: `notes ${index}` })),
    covers: ["R-1", "SC-1"],
  });
  const model = await standInModel(
    panel({
      strategy: toolsThen(paths.map((path) => ({ name: "read", input: { path } }))),
      "draft/backend": { plan: plan({ steps: [step] }) },
    }),
  );
  expect(await cli(PLAN, { cwd: repo.dir, model })).toMatchObject({ exitCode: 0 });

  expect(model.calls[1].toolResults.map(({ output }) => output.split("\t")[1])).toEqual(
    paths.map((_, index) => `notes ${index}`),
  );
  const shown = page(repo.git("show", "plan/session-a:.plans/session-a/master-plan.md"));
  const onOneLine = paths.map((path) => path.replace("\n", " "));
  expect(textsOf(shown, "code")).toEqual(
    expect.arrayContaining(onOneLine.flatMap((path) => [path, `${path}:1`])),
  );
});

test("submodules, symlinks, LFS pointers and a 50 MB file are named for what they are", async () => {
  const pointer = `version https://git-lfs.github.com/spec/v1\noid sha256:${"0".repeat(64)}\nsize 12345\n`;
  const repo = makeRepo({ "notes.js": "// notes\n" });
  symlinkSync("notes.js", join(repo.dir, "link.js"));
  const commit = repo.commit({
    ".gitattributes": "*.psd filter=lfs diff=lfs merge=lfs -text\n",
    "logo.psd": pointer,
    "huge.js": "// notes\n".repeat(50_000_000 / 9),
  });
  repo.git("update-index", "--add", "--cacheinfo", `160000,${commit},vendor`);
  repo.git("commit", "--quiet", "--message", "Add a submodule");

  const reads = ["vendor", "link.js", "logo.psd", "huge.js"].map((path) => ({
    name: "read",
    input: { path },
  }));
  const model = await standInModel(
    panel({ strategy: toolsThen([...reads, { name: "search", input: { pattern: "notes" } }]) }),
  );
  const env = { NODE_OPTIONS: "--max-old-space-size=128" };
  expect(await cli(PLAN, { cwd: repo.dir, model, env })).toMatchObject({ exitCode: 0 });
  expect(model.calls[1].toolResults.map(({ output }) => output)).toEqual([
    "vendor is a submodule, which is not followed.",
    "link.js is a symlink, which is not followed.",
    expect.stringContaining("version https://git-lfs"),
    expect.stringContaining("too large to read"),
    "notes.js:1: // notes",
  ]);
  expect(repo.git("diff", "--name-only", "main", "plan/session-a", "--", ":!.plans")).toBe("");
});
