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

const TWENTY = Array.from({ length: 20 }, (_, at) => `line ${at + 1}.\n`).join("");

test("a read shows several ranges, in order and each line once, and says where its room ended", async () => {
  const call = await toolsOn({ a: TWENTY, tall: "x\n".repeat(1_000) });
  const ranges = [{ from: 20 }, { from: 2, to: 3 }, { to: 2 }, { from: 30, to: 40 }];
  expect(await call("read", { path: "a", ranges })).toBe(
    "a, lines 1-3 of 20\n1\tline 1.\n2\tline 2.\n3\tline 3.\n\na, lines 20-20 of 20\n20\tline 20.",
  );
  expect(await call("read", { path: "tall", ranges: [{ to: 400 }, { from: 900 }] })).toMatch(
    /\n400\tx\n… there is no room for more; read on from line 900\.$/,
  );
});

test("a search with context shows the lines around its matches while there is room, and lists the others", async () => {
  const call = await toolsOn({ a: TWENTY, tall: `needle\n${"x\n".repeat(99)}`.repeat(9) });
  expect(await call("search", { pattern: "line (1|3)\\.", regex: true, context: 1 })).toBe(
    "a, lines 1-4 of 20\n1\tline 1.\n2\tline 2.\n3\tline 3.\n4\tline 4.",
  );
  expect(await call("search", { pattern: "needle", context: 9_999 })).toMatch(
    /^tall:401: needle\n.*tall:801: needle\n\ntall, lines 1-400 of 900\n.*no room for the context of the rest\.$/s,
  );
});

test("a match that its context would clip is listed too", async () => {
  const call = await toolsOn({ wide: `${"x".repeat(1_500)} needle\n` });
  expect(await call("search", { pattern: "needle", context: 1 })).toContain("needle");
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
