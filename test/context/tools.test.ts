import { expect, test } from "vitest";
import { openGit } from "../../src/adapters/git/git.ts";
import { repoAt } from "../../src/adapters/git/repo.ts";
import { makeRepo } from "../support/repos.ts";
import { useTool } from "./tool.ts";

async function toolsOn(files) {
  const repo = repoAt(await openGit(makeRepo(files).dir), "HEAD", () => false);
  return async (name: string, input: unknown) => {
    const { output, failed } = await useTool(repo, name, input);
    return failed ? `Failed: ${output}` : output;
  };
}

test("a listing gives folders first, however the path was typed, and stops at 200 names", async () => {
  const many = Object.fromEntries(Array.from({ length: 205 }, (_, n) => [`many/${n}`, ""]));
  const call = await toolsOn({ "a.txt": "abc", "src/b.js": "", ...many });
  for (const path of [undefined, ".", "./", "/"]) {
    expect(await call("list", { path })).toBe("many/ (205 files)\nsrc/ (1 files)\na.txt (3 bytes)");
  }
  expect(await call("list", { path: "./src/" })).toBe("b.js (0 bytes)");
  expect((await call("list", { path: "many" })).split("\n").slice(200)).toEqual([
    "… and 5 more; search instead.",
  ]);
});

test("a read numbers its lines, and says which of them it shows", async () => {
  const call = await toolsOn({ "a.txt": "one\r\ntwo\r\nthree\r\n" });
  expect(await call("read", { path: "/a.txt", from: 2, to: 9 })).toBe(
    "a.txt, lines 2-3 of 3\n2\ttwo\n3\tthree",
  );
});

test("a read stops at 400 lines, 24,000 characters, 1,000 in a line, and files of 5 MB", async () => {
  const call = await toolsOn({
    tall: "x\n".repeat(1_000),
    dense: `${"x".repeat(1_000)}\n`.repeat(100),
    most: "x".repeat(5_000_000),
    over: "x".repeat(5_000_001),
  });
  expect(await call("read", { path: "tall", from: 101 })).toMatch(/^tall, lines 101-500 of 1000\n/);
  expect(await call("read", { path: "dense" })).toMatch(/^dense, lines 1-24 of 100\n/);
  expect(await call("read", { path: "most" })).toBe(`most, lines 1-1 of 1\n1\t${"x".repeat(1_000)}…`);
  expect(await call("read", { path: "over" })).toMatch(/^Failed: over is binary or too large/);
});

test("a search stops at 50 matches, and says so", async () => {
  const call = await toolsOn({ "a.txt": "  needle\n".repeat(60) });
  expect((await call("search", { pattern: "NEEDLE" })).split("\n").slice(49)).toEqual([
    "a.txt:50: needle",
    "… the list was cut short; narrow the pattern or the path.",
  ]);
});

test("a model's mistake is told to it, and does not end the step", async () => {
  const call = await toolsOn({ "src/store.js": "one\n" });
  expect(await call("read", { path: 1 })).toMatch(/^Failed: .*expected string/);
  expect(await call("read", { path: "src" })).toBe("Failed: src is a folder.");
  expect(await call("read", { path: "store.js" })).toMatch(/^Failed: .*nearest path is src\/store\.js/);
  expect(await call("read", { path: "src/store.js", from: 5 })).toMatch(/^Failed: .*range is empty/);
  expect(await call("search", { pattern: "(", regex: true })).toMatch(/^Failed: /);
});

test("a search that finds nothing says so if its pattern was taken literally", async () => {
  const call = await toolsOn({ "a.txt": "one\ntwo\n" });
  expect(await call("search", { pattern: "one|two" })).toContain("set regex");
  expect(await call("search", { pattern: "one|two", regex: true })).toBe("a.txt:1: one\na.txt:2: two");
  expect(await call("search", { pattern: "three" })).toBe("No matches.");
});
