import { join } from "node:path";
import { expect, test } from "vitest";
import { openGit } from "../../../src/adapters/git/git.ts";
import { repoAt } from "../../../src/adapters/git/repo.ts";
import { searchTree } from "../../../src/adapters/git/search.ts";
import { listTree } from "../../../src/adapters/git/tree.ts";
import type { Search } from "../../../src/engine/repo.ts";
import { makeRepo, tempDir } from "../../support/repos.ts";

const defaults = { regex: false, under: "", limit: 50 };

async function searcher(dir: string) {
  const repo = repoAt(await openGit(dir), "HEAD", (path) => path.endsWith(".env"));
  return (pattern: string, options?: Partial<Search>) => repo.search({ ...defaults, pattern, ...options });
}

const lines = (...texts: string[]) => ({ matches: texts.map((text) => ({ text })), more: false });

test("a search ignores case in any script, and is a regular expression only when asked", async () => {
  const search = await searcher(makeRepo({ a: "A.C\r\nabc\nПривет\n--help\n" }).dir);
  expect(await search("a.c")).toEqual({ matches: [{ path: "a", line: 1, text: "A.C" }], more: false });
  expect(await search("^(a.c|x)", { regex: true })).toMatchObject(lines("A.C", "abc"));
  expect(await search("пРИВЕТ")).toMatchObject(lines("Привет"));
  expect(await search("--help")).toMatchObject(lines("--help"));
  expect(await search("absent")).toEqual(lines());
});

test("a pattern that is malformed, spans lines or would exhaust memory is invalid", async () => {
  const search = await searcher(makeRepo({ a: "a" }).dir);
  for (const pattern of ["(a", "a\n", "a\0", "a".repeat(1001), "(a{99}){99}", `a${"+".repeat(12)}`]) {
    expect(await search(pattern, { regex: true }), pattern).toEqual({ invalid: expect.any(String) });
  }
  expect(await search(".{0,80}[a(].{0,80}", { regex: true })).toMatchObject(lines("a"));
});

test("`under` is a folder or a file of the repository, and nothing else", async () => {
  const search = await searcher(makeRepo({ "src/a": "x1", "src2/a": "x2", "src/.env": "x3" }).dir);
  for (const under of ["src", "src/", "./src", "src/a"]) {
    expect(await search("x", { under })).toMatchObject(lines("x1"));
  }
  for (const under of ["..", "sr", "src*", "src/.env"]) expect(await search("x", { under })).toEqual(lines());
  expect(await search("x", { under: "." })).toMatchObject(lines("x1", "x2"));
});

test("`more` counts only visible matches, however many files are hidden", async () => {
  const hidden = Array.from({ length: 150 }, (_, n) => [`${n % 2 ? "a" : "z"}${n}.env`, "x secret"]);
  const search = await searcher(makeRepo({ ...Object.fromEntries(hidden), m: "x1\nx2\n" }).dir);
  expect(await search("x", { limit: 2 })).toMatchObject(lines("x1", "x2"));
  expect(await search("x", { limit: 1 })).toMatchObject({ ...lines("x1"), more: true });
  expect(await search("secret", { limit: 0 })).toEqual(lines());
});

test("a long line is cut around its match, between characters", async () => {
  const rockets = (count: number) => "🚀".repeat(count);
  const text = `${rockets(200_000)}needle${rockets(200_000)}\nneedle${rockets(400)}\n${rockets(400)}needle`;
  const search = await searcher(makeRepo({ a: text }).dir);
  expect(await search("needle")).toMatchObject(
    lines(`…${rockets(100)}needle${rockets(194)}…`, `needle${rockets(294)}…`, `…${rockets(294)}needle`),
  );
});

test("a search that runs out of time says that there is more", async () => {
  const git = await openGit(makeRepo({ a: `${"ab".repeat(500_000)}\n` }).dir);
  const tree = await listTree(git, "HEAD");
  const scope = { commit: "HEAD", tree, readable: new Map(tree.map((e) => [e.path, e])), timeoutMs: 100 };
  const result = await searchTree(git, scope, { ...defaults, regex: true, pattern: "(a|b)*[cd]" });
  expect(result).toEqual({ matches: [], more: true });
});

test("config, attributes and the kind of repository do not change the results", async () => {
  const source = makeRepo({ ".gitattributes": "*.lock -diff\n", "é/a.lock": "a.c\nabc\n", "b.env": "a.c" });
  const [linked, bare] = [join(tempDir(), "linked"), join(tempDir(), "bare.git")];
  source.git("worktree", "add", "--detach", linked);
  source.git("clone", "--bare", ".", bare);
  source.git("config", "color.grep", "always");
  source.git("config", "grep.patternType", "perl");
  source.git("config", "submodule.recurse", "true");
  for (const dir of [source.dir, join(source.dir, "é"), join(source.dir, ".git"), linked, bare]) {
    const search = await searcher(dir);
    for (const under of ["", "é"]) {
      expect(await search("a.c", { under }), dir).toEqual({
        matches: [{ path: "é/a.lock", line: 1, text: "a.c" }],
        more: false,
      });
    }
  }
});
