import { cpSync, existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { execaNode } from "execa";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { action, cli } from "../support/doors.ts";
import { laptop } from "../support/laptop.ts";
import { ISOLATED_GIT_ENV, makeRepo, tempDir } from "../support/repos.ts";
import { world } from "../support/world.ts";

const WORKFLOW = ".github/workflows/plan-council.yml";
const CONFIG = ".github/plan-council.yml";
const read = (dir: string, path: string) => readFileSync(join(dir, path), "utf8");

test("with no token it writes both files at the top of the repository, and lists all that is left", async () => {
  const { dir, git } = makeRepo({ "src/a.js": "" });
  const { exitCode, stdout } = await cli(["init"], { cwd: join(dir, "src") });
  expect(exitCode).toBe(0);
  expect(git("status", "--porcelain", "-uall")).toBe(`?? ${CONFIG}\n?? ${WORKFLOW}`);
  expect(read(dir, WORKFLOW)).toBe(readFileSync("templates/workflow.yml", "utf8"));
  await expect(`${stdout}\n`).toMatchFileSnapshot("__snapshots__/init.txt");
});

test("with a token it creates the label once, and what it wrote takes an issue to a merged plan", async () => {
  const w = await world();
  const { dir, run } = laptop(w, "acme");
  const { stdout } = await run(["init", "--uses", "acme/planner@v1"]);
  expect(stdout).toContain("Created    the label needs-plan in acme/shop");
  expect(stdout).not.toMatch(/Create the label|cannot run yet|Allow GitHub Actions/);
  expect(parse(read(dir, WORKFLOW)).jobs.council.steps[0].uses).toBe("acme/planner@v1");
  expect((await run(["init"])).stdout).toContain("Found      the label");
  expect(w.repo.labels).toEqual(["needs-plan"]);

  w.repo.push({ files: { [WORKFLOW]: read(dir, WORKFLOW), [CONFIG]: read(dir, CONFIG) } });
  expect((await action(w, "issues", w.repo.label(1, "needs-plan"))).outputs.verdict).toBe("PASS");
  expect(w.pull().merged).toBe(true);
});

test("a later --uses replaces the placeholder and nothing else, and leaves a real address alone", async () => {
  const { dir: cwd } = makeRepo({ "src/a.js": "" });
  await cli(["init"], { cwd });
  const edited = `${read(cwd, WORKFLOW)}# Mine.\n`.replaceAll("\n", "\r\n");
  writeFileSync(join(cwd, WORKFLOW), edited);
  const { stdout } = await cli(["init", "--uses", "acme/plan-council@v1"], { cwd });
  expect(stdout).toMatch(/^Wrote .*workflows/);
  expect(stdout).not.toMatch(/cannot run yet|not applied/);
  await cli(["init", "--uses", "other/plan-council@v2"], { cwd });
  expect(read(cwd, WORKFLOW)).toBe(edited.replace(/YOUR_ACCOUNT\S+/, "acme/plan-council@v1"));
});

test("once package.json names a real repository, the workflow runs this version's tag there", async () => {
  const installed = tempDir();
  for (const folder of ["dist", "templates"]) cpSync(folder, join(installed, folder), { recursive: true });
  symlinkSync(resolve("node_modules"), join(installed, "node_modules"));
  const repository = { url: "git+https://github.com/acme/plan.council.git" };
  writeFileSync(
    join(installed, "package.json"),
    JSON.stringify({ type: "module", version: "1.2.3", repository }),
  );
  const { dir: cwd } = makeRepo({ "src/a.js": "" });
  const { stdout } = await execaNode(join(installed, "dist/doors/cli/main.js"), ["init"], {
    cwd,
    env: ISOLATED_GIT_ENV,
    extendEnv: false,
  });
  expect(stdout).not.toContain("cannot run yet");
  expect(parse(read(cwd, WORKFLOW)).jobs.council.steps[0].uses).toBe("acme/plan.council@v1.2.3");
});

test("it overwrites nothing, under either ending, and follows no link", async () => {
  const { dir, git } = makeRepo({ ".github/workflows/plan-council.yaml": "mine" });
  const outside = join(tempDir(), "outside.yml");
  symlinkSync(outside, join(dir, CONFIG));
  const { stdout } = await cli(["init", "--uses", "acme/planner@v1"], { cwd: dir });
  expect(stdout).toMatch(/^Kept .*plan-council\.yaml\nKept .*plan-council\.yml\n/);
  expect(stdout).toContain("--uses was not applied");
  expect(git("status", "--porcelain", "-uall")).toBe(`?? ${CONFIG}`);
  expect(existsSync(outside)).toBe(false);
});

test("the label of a config that is there goes into the workflow and onto GitHub", async () => {
  const w = await world();
  const { dir, run, commit } = laptop(w);
  commit({ [CONFIG]: `label: "let's plan: $& 🚀"` });
  await run(["init"]);
  expect(parse(read(dir, WORKFLOW)).jobs.council.if).toContain("label.name == 'let''s plan: $& 🚀' ||");
  expect(w.repo.labels).toEqual(["let's plan: $& 🚀"]);
});

test("a label that GitHub refuses is left to do, and the files are written all the same", async () => {
  const w = await world();
  const { dir, run } = laptop(w);
  const { exitCode, stdout } = await run(["init"], {
    GITHUB_TOKEN: w.github.tokenFor("alice", { issues: "read" }),
  });
  expect(exitCode).toBe(0);
  expect(stdout).toMatch(/Failed .*write access[\s\S]*Create the label needs-plan/);
  expect(existsSync(join(dir, WORKFLOW))).toBe(true);
});

test("a repository that the token cannot see is named as such", async () => {
  const { stdout } = await laptop(await world()).run(["init", "--github", "acme/shoq"]);
  expect(stdout).toMatch(/^Failed +There is no repository acme\/shoq .* Check the name/m);
});

test("an origin on another host is not taken for the repository of that name on GitHub", async () => {
  const w = await world();
  const { git, run } = laptop(w);
  git("remote", "set-url", "origin", "git@git.example.invalid:acme/shop.git");
  expect((await run(["init"])).stdout).toContain("Or run init again with --github owner/repo.");
  expect(w.github.requests).toEqual([]);
  await run(["init", "--github", "acme/shop"]);
  expect(w.repo.labels).toEqual(["needs-plan"]);
});

test.each([
  [["--uses", "acme/planner"], {}, "owner/repo@ref"],
  [["--uses", "a/b@c\n        run: x"], {}, "owner/repo@ref"],
  [["--github", "shop"], {}, "Write it as owner/repo"],
  [[], { [CONFIG]: "max_round: 3" }, "line 1"],
  [[], { ".github/workflows": "a file" }, "Make .github/workflows a folder"],
])("init %j among %j names the fix and writes nothing", async (args, files, fix) => {
  const { dir, git } = makeRepo(files);
  expect(await cli(["init", ...args], { cwd: dir })).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining(fix),
  });
  expect(git("status", "--porcelain")).toBe("");
});

test("outside a repository it says to make one, and before the first commit it works", async () => {
  const { git, dir } = makeRepo({});
  expect(await cli(["init"], { cwd: tempDir() })).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("git init"),
  });
  mkdirSync(join(dir, "new"));
  git("init", "--quiet", "new");
  expect((await cli(["init", "--repo", join(dir, "new")])).exitCode).toBe(0);
});
