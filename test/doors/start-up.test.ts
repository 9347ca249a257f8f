import { cpSync, mkdirSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { execaNode } from "execa";
import { expect, test } from "vitest";
import { NAMES } from "../../src/protocols/index.ts";
import { tempDir } from "../support/repos.ts";

test("help and the version load no template, and no package but the argument parser", async () => {
  const bare = tempDir();
  for (const path of ["dist", "package.json"]) cpSync(path, join(bare, path), { recursive: true });
  mkdirSync(join(bare, "node_modules"));
  symlinkSync(resolve("node_modules/commander"), join(bare, "node_modules/commander"));
  const said = async (...args: string[]) =>
    (await execaNode(join(bare, "dist/doors/cli/main.js"), args)).stdout;

  expect(await said("--version")).toMatch(/^\d+\.\d+\.\d+/);
  expect(await said("plan", "--help")).toContain("--dry-run");
  const commands = (await said("--help")).match(/(?<=^ {2})[a-z]+/gm);
  expect(commands).toEqual(expect.arrayContaining(NAMES));
});
