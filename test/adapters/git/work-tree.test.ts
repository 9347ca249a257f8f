import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openGit } from "../../../src/adapters/git/git.ts";
import { commitWorkTree } from "../../../src/adapters/git/work-tree.ts";
import { makeRepo, tempDir } from "../../support/repos.ts";

const FILES = { ".gitignore": "*.log\n", "a.js": "a\n", "b.js": "b\n", "far/c.js": "c\n" };

test("the work tree becomes a commit, and the index, the files and the refs stay as they were", async () => {
  const repo = makeRepo(FILES);
  const head = repo.git("rev-parse", "HEAD");
  const git = await openGit(repo.dir);
  expect(await commitWorkTree(git, head)).toBe(head);

  const write = (path: string, text: string) => writeFileSync(join(repo.dir, path), text);
  write("a.js", "staged\n");
  write("kept.log", "forced\n");
  repo.git("add", "--force", "a.js", "kept.log");
  write("a.js", "edited\n");
  write("new é.js", "new\n");
  write("noise.log", "ignored\n");
  rmSync(join(repo.dir, "b.js"));
  const look = () => [
    readFileSync(join(repo.dir, ".git/index")),
    repo.git("--no-optional-locks", "status", "--porcelain"),
    repo.git("for-each-ref"),
  ];
  const before = look();
  const commit = await commitWorkTree(git, head);
  expect(look()).toEqual(before);
  expect(repo.git("-c", "core.quotePath=false", "diff", "--name-status", head, commit).split("\n")).toEqual([
    "M\ta.js",
    "D\tb.js",
    "A\tkept.log",
    "A\tnew é.js",
  ]);
  expect(repo.git("show", `${commit}:a.js`)).toBe("edited");
});

test("in a linked work tree with a sparse checkout, what is not checked out is not deleted", async () => {
  const repo = makeRepo(FILES);
  const dir = join(tempDir(), "linked");
  repo.git("worktree", "add", dir);
  repo.git("-C", dir, "sparse-checkout", "set", "near");
  writeFileSync(join(dir, "a.js"), "edited\n");
  const commit = await commitWorkTree(await openGit(dir), repo.git("rev-parse", "HEAD"));
  expect(repo.git("diff", "--name-only", "HEAD", commit)).toBe("a.js");
});
