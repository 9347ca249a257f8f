import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { execa } from "execa";
import { expect, test } from "vitest";
import { cli } from "../support/doors.ts";
import { ISOLATED_GIT_ENV, makeRepo, tempDir } from "../support/repos.ts";

const root = (path: string) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const fenced = (page: string, language: string) =>
  new RegExp(`^\`\`\`${language}\\n([\\s\\S]*?)^\`\`\``, "m").exec(readFileSync(root(page), "utf8"))[1];

async function demo() {
  const dir = join(tempDir(), "demo");
  await cli(["demo", "--dir", dir]);
  const run = async (program: string, ...args: string[]) =>
    (await execa(program, args, { cwd: dir, env: ISOLATED_GIT_ENV, stripFinalNewline: false })).stdout;
  return { run, git: (...args: string[]) => run("git", ...args) };
}

// To bring docs/demo up to date: npm test -- test/docs --update
test("docs/demo holds what the demo writes, but for the time of day and a random id", async () => {
  const { git } = await demo();
  const folder = "plan/session-demo:.plans/session-demo";
  // A copy of .ignore or .gitattributes would take effect here, and hide the example.
  const names = (await git("ls-tree", "--name-only", folder)).match(/^[^.\n].*/gm);
  for (const name of names) {
    const text = await git("show", `${folder}/${name}`);
    const timeless = text
      .replace(/\d{4}-\d\d-\d\dT[\d:.]+Z/g, "2026-01-01T00:00:00Z")
      .replace(/\bcli-[\da-f-]{36}/g, "cli-00000000-0000-0000-0000-000000000000");
    await expect(timeless).toMatchFileSnapshot(root(`docs/demo/${name}`));
  }
  expect(readdirSync(root("docs/demo")).filter((name) => !names.includes(name))).toEqual(["README.md"]);
});

test("the manual quotes the demo truly, and its git recipes work on it", async () => {
  const { git, run } = await demo();
  expect(await git("log", "--format=%B", "plan/session-demo")).toContain(
    fenced("docs/audit-trail.md", "text"),
  );
  for (const recipe of fenced("docs/audit-trail.md", "sh").match(/^git .*/gm))
    expect(await run("sh", "-c", recipe), recipe).not.toBe("");
});

test("the README's workflow is the one that init writes", async () => {
  const { dir } = makeRepo({ "README.md": "Hello" });
  expect(await cli(["init"], { cwd: dir })).toMatchObject({ exitCode: 0 });
  const written = readFileSync(join(dir, ".github/workflows/plan-council.yml"), "utf8");
  expect(fenced("README.md", "yaml")).toBe(written);
});
