import { chmodSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { describe, expect, test, vi } from "vitest";
import { openGit } from "../../../src/adapters/git/git.ts";
import { readFolder, repoAt } from "../../../src/adapters/git/repo.ts";
import type { Repo } from "../../../src/engine/repo.ts";
import { makeRepo, type TestRepo } from "../../support/repos.ts";

async function open(source: TestRepo, hidden = (_path: string) => false) {
  return repoAt(await openGit(source.dir), source.git("rev-parse", "HEAD"), hidden);
}

async function scanned(repo: Repo, paths: string[]) {
  const texts: Record<string, string> = {};
  for await (const { path, text } of repo.scan(paths)) texts[path] = text;
  return texts;
}

const everywhere = { regex: false, under: "", limit: 50 };

test("any path that git allows is listed, read and searched literally", async () => {
  const paths = ["a b", "new\nline", "t\tab", "文档/说明.md", "-rf", ":(top)x", ":!y", "*", "[a]/b", 'q"\\'];
  const files = Object.fromEntries(paths.map((path, n) => [path, `needle ${n}`]));
  const repo = await open(makeRepo(files));

  expect((await repo.entries()).map(({ path }) => path).sort()).toEqual(paths.toSorted());
  expect(await scanned(repo, paths)).toEqual(files);
  for (const [path, text] of Object.entries(files)) {
    expect(await repo.read(path)).toBe(text);
    expect(await repo.search({ ...everywhere, pattern: "needle", under: path })).toEqual({
      matches: [{ path, line: 1, text }],
      more: false,
    });
  }
});

test("files come from the commit, exactly as they are there", async () => {
  const source = makeRepo({ bom: "\uFEFFa\r\n", empty: "", latin: Buffer.from("caf\xe9", "latin1") });
  const repo = await open(source);
  source.commit({ bom: "later" });
  expect(await scanned(repo, ["bom", "empty", "missing", "latin"])).toEqual({
    bom: "\uFEFFa\r\n",
    empty: "",
    latin: "caf\uFFFD",
  });
});

test("a hidden file is neither listed nor read", async () => {
  const repo = await open(makeRepo({ ".env": "KEY=1", a: "a" }), (path) => path === ".env");
  expect(await repo.entries()).toEqual([{ path: "a", kind: "file", bytes: 1 }]);
  for (const path of [".env", "./.env", "a/../.env"]) expect(await repo.read(path)).toBeUndefined();
  expect(await scanned(repo, [".env", "a"])).toEqual({ a: "a" });
});

test("links, submodules, binary and huge files are listed but never read or searched", async () => {
  const pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:abc\nsize 9\n";
  const source = makeRepo({ needle: "needle", binary: "needle\0", huge: "needle".repeat(9e6), lfs: pointer });
  symlinkSync("needle", join(source.dir, "link"));
  source.git("add", "link");
  source.git("update-index", "--add", "--cacheinfo", `160000,${"1".repeat(40)},module`);
  source.git("commit", "-m", "Add a link and a submodule");
  const repo = await open(source);

  const entries = await repo.entries();
  expect(entries).toContainEqual({ path: "link", kind: "symlink", bytes: 6 });
  expect(entries).toContainEqual({ path: "module", kind: "submodule", bytes: 0 });
  expect(entries).toContainEqual({ path: "huge", kind: "file", bytes: 54e6 });
  const paths = entries.map(({ path }) => path);
  expect(await scanned(repo, paths)).toEqual({ lfs: pointer, needle: "needle" });
  expect(await repo.search({ ...everywhere, pattern: "needle" })).toMatchObject({
    matches: [{ path: "needle" }],
  });
});

test("the tree is counted and listed once, and a scan is one process", async () => {
  const git = await openGit(makeRepo({ a: "a", b: "b" }).dir);
  const [run, stream] = [vi.spyOn(git, "run"), vi.spyOn(git, "stream")];
  const repo = repoAt(git, "HEAD", () => false);
  await Promise.all([repo.entries(), repo.entries(), scanned(repo, ["a", "b"])]);
  expect([...run.mock.calls, ...stream.mock.calls].map(([[command]]) => command)).toEqual([
    "config",
    "ls-tree",
    "ls-tree",
    "cat-file",
  ]);
});

test("git waits for a slow reader of a scan, which loses nothing and may leave early", async () => {
  const repo = await open(makeRepo({ big: "x".repeat(4e6), a: "a", b: "b" }));
  const before = process.memoryUsage().arrayBuffers;
  for await (const _ of repo.scan(Array(200).fill("big"))) {
    await setTimeout(500);
    expect(process.memoryUsage().arrayBuffers - before).toBeLessThan(30e6);
    break;
  }
  const texts = [];
  for await (const { text } of repo.scan(["a", "b", "a"])) texts.push(await setTimeout(50, text));
  expect(texts).toEqual(["a", "b", "a"]);
});

test("a lost object is a problem that names the file", async () => {
  const source = makeRepo({ a: "a" });
  const oid = source.git("rev-parse", "HEAD:a");
  const repo = await open(source);
  await repo.entries();
  rmSync(join(source.dir, ".git/objects", oid.slice(0, 2), oid.slice(2)));
  await expect(repo.read("a")).rejects.toThrow(/lacks the contents of a\./);
});

describe("readFolder", () => {
  test("keys a folder's files by their path inside it, and finds none in an absent one", async () => {
    const git = await openGit(makeRepo({ "p/s-4/a": "a", "p/s-4/c/b": "b\0", "p/s-42/z": "z" }).dir);
    expect(Object.fromEntries(await readFolder(git, "HEAD", "p/s-4"))).toEqual({ a: "a", "c/b": "b\0" });
    expect((await readFolder(git, "HEAD", "p/s-*")).size).toBe(0);
    await expect(readFolder(git, "1".repeat(40), "p/s-4")).rejects.toThrow("git ls-tree failed");
  });

  test("gives a different result for every change to an entry", async () => {
    const source = makeRepo({ "p/a": "a" });
    const file = join(source.dir, "p/a");
    const git = await openGit(source.dir);
    const changes = [
      () => {},
      () => chmodSync(file, 0o755),
      () => [rmSync(file), symlinkSync("a", file)],
      () => [rmSync(file), writeFileSync(file, "\uFEFFa")],
      () => writeFileSync(file, Buffer.from([0xfe])),
      () => writeFileSync(file, Buffer.from([0xff])),
      () => source.git("clone", makeRepo({}).dir, "p/module"),
    ];
    const results = new Set<string>();
    for (const change of changes) {
      change();
      results.add(JSON.stringify([...(await readFolder(git, source.commit({}), "p"))]));
    }
    expect(results.size).toBe(changes.length);
  });
});
