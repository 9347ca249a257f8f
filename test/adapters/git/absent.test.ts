import { readdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openGit } from "../../../src/adapters/git/git.ts";
import { readFolder } from "../../../src/adapters/git/repo.ts";
import { modelDoor } from "../../../src/context/door.ts";
import { toolsFor } from "../../../src/context/tools.ts";
import { makeRepo, partialClone } from "../../support/repos.ts";

// More than a command line could leave out one by one.
const FAR = Object.fromEntries(Array.from({ length: 120 }, (_, n) => [`far/${n}.js`, `needle ${n}`]));
const FILES = { ...FAR, "near/a.js": "needle near", "z.js": "needle last" };

async function open(dir: string, exclude: string[] = []) {
  const git = await openGit(dir);
  const { repo, warnings } = await modelDoor(exclude, []).open(git, await git.resolve("HEAD"), []);
  const found = await repo.search({ pattern: "needle", regex: false, under: "", limit: 500 });
  return { git, repo, warnings, found: found.matches.map(({ path }) => path) };
}

test("in a partial clone that is offline, the absent files are unreadable and named, and the rest works", async () => {
  const source = makeRepo(FILES);
  const clone = partialClone(source, "near");
  rmSync(source.dir, { recursive: true });

  const { git, repo, warnings, found } = await open(clone);
  expect(found).toEqual(["near/a.js", "z.js"]);
  expect([await repo.read("near/a.js"), await repo.read("far/0.js")]).toEqual(["needle near", undefined]);
  expect(warnings).toEqual([expect.stringMatching(/lacks the contents of far\/0\.js, .* and 110 more/)]);
  const read = toolsFor(repo).find(({ name }) => name === "read");
  expect((await read.run({ path: "far/0.js" })).output).toContain("this clone lacks its contents");
  await expect(readFolder(git, repo.commit, "far")).rejects.toThrow("lacks the contents of far/0.js");
});

test.each(["blob:none", "tree:0"])(
  "a clone with --filter=%s gets what it lacks in one fetch",
  async (filter) => {
    const clone = partialClone(makeRepo(FILES), "near", filter);
    const packs = () =>
      readdirSync(join(clone, ".git/objects/pack")).filter((name) => name.endsWith(".pack"));
    const before = packs().length;
    const { found, warnings } = await open(clone);
    expect([found.length, warnings, packs().length - before]).toEqual([122, [], 1]);
  },
);

test("a blob that was lost from an ordinary clone is only an unreadable file too", async () => {
  const source = makeRepo({ "a.js": "needle lost", "b.js": "needle kept" });
  const oid = source.git("rev-parse", "HEAD:a.js");
  renameSync(join(source.dir, ".git/objects", oid.slice(0, 2), oid.slice(2)), join(source.dir, "lost"));
  const { repo, found } = await open(source.dir);
  expect([found, await repo.read("a.js")]).toEqual([["b.js"], undefined]);
});

test("while an excluded file is absent, no earlier plan is shown, since any might quote it", async () => {
  const secret = "the combination of the safe is on the desk";
  const source = makeRepo({
    "vault/a.txt": secret,
    ".plans/session-1/master-plan.md": `Mind that ${secret}.`,
  });
  const clone = partialClone(source, ".plans");
  rmSync(source.dir, { recursive: true });
  const { repo } = await open(clone, ["vault/"]);
  expect(await repo.read(".plans/session-1/master-plan.md")).toBeUndefined();
});
