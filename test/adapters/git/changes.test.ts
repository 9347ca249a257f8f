import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { changesBetween } from "../../../src/adapters/git/changes.ts";
import { openGit } from "../../../src/adapters/git/git.ts";
import { makeRepo } from "../../support/repos.ts";

const LINES = Array.from({ length: 20 }, (_, at) => `line ${at}\n`).join("");

async function changed(damage = (_repo) => {}) {
  const repo = makeRepo({
    "a b.js": "one\n",
    "moved.js": LINES,
    "same.js": "kept as it is\n",
    "gone.js": "x\n",
  });
  const from = repo.git("rev-parse", "HEAD");
  const renames = {
    "moved.js": null,
    "é.js": `${LINES}more\n`,
    "same.js": null,
    "there.js": "kept as it is\n",
  };
  const head = repo.commit({
    ...renames,
    "a b.js": "two\n",
    "gone.js": null,
    "logo.png": Buffer.from([0, 1]),
  });
  damage(repo);
  const { files } = await changesBetween(await openGit(repo.dir), from, head, (path) => path !== "gone.js");
  return files.map(({ previousPath, path, status, patch }) => [
    previousPath,
    path,
    status,
    patch?.split("\n").at(-1),
  ]);
}

test("each changed file has its status, and a patch if it is wanted and is text", async () => {
  expect(await changed()).toEqual([
    ["a b.js", "a b.js", "modified", "+two"],
    ["gone.js", "gone.js", "removed", undefined],
    ["logo.png", "logo.png", "added", undefined],
    ["same.js", "there.js", "renamed", ""],
    ["moved.js", "é.js", "renamed", "+more"],
  ]);
});

test("a file whose contents the clone lacks has no patch, and the rest have theirs", async () => {
  const files = await changed((repo) => {
    const oid = repo.git("rev-parse", "HEAD:é.js");
    rmSync(join(repo.dir, ".git/objects", oid.slice(0, 2), oid.slice(2)));
    rmSync(join(repo.dir, "é.js"));
  });
  expect(files).toContainEqual(["é.js", "é.js", "added", undefined]);
  expect(files).toContainEqual(["a b.js", "a b.js", "modified", "+two"]);
  expect(files).toContainEqual(["same.js", "there.js", "renamed", ""]);
});
