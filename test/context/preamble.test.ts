import { expect, test } from "vitest";
import { openGit } from "../../src/adapters/git/git.ts";
import { repoAt } from "../../src/adapters/git/repo.ts";
import { preamble } from "../../src/context/preamble.ts";
import { makeRepo } from "../support/repos.ts";

test("a README is cut sooner than the rules for contributors", async () => {
  const long = `${"x".repeat(99)}\n`.repeat(100);
  const { dir } = makeRepo({ "CONTRIBUTING.md": long, "README.md": long });
  const repo = repoAt(await openGit(dir), "HEAD", () => false);
  const { data } = await preamble(repo, { by: "content", paths: [] });
  expect(data.guides.map(({ path, cutAfter }) => [path, cutAfter])).toEqual([
    ["CONTRIBUTING.md", 50],
    ["README.md", 15],
  ]);
});

test("a guide whose first line is too long keeps its beginning", async () => {
  const repo = repoAt(await openGit(makeRepo({ "README.md": "x".repeat(2_000) }).dir), "HEAD", () => false);
  const { data } = await preamble(repo, { by: "content", paths: [] });
  expect(data.guides[0].text).toHaveLength(1_500);
});

test("in a monorepo, the map and the guidance reach the package where the work is", async () => {
  const fixtures = Array.from({ length: 300 }, (_, n) => [`playground/case-${n % 100}/${n}.js`, ""]);
  const { dir } = makeRepo({
    ...Object.fromEntries(fixtures),
    "package.json": "{}",
    "packages/core/AGENTS.md": "Run the unit tests.",
    "packages/core/package.json": "{}",
    "packages/core/src/node/cli.ts": "",
    "packages/core/src/node/tests/cli.test.ts": "",
    "packages/other/package.json": "{}",
  });
  const repo = repoAt(await openGit(dir), "HEAD", () => false);
  const { data } = await preamble(repo, { by: "content", paths: ["packages/core/src/node/cli.ts"] });
  expect(data.map).toEqual(
    expect.arrayContaining(["packages/core/src/node/tests/ (1)", "playground/ (300)"]),
  );
  expect(data.guides.map(({ path }) => path)).toEqual([
    "packages/core/AGENTS.md",
    "package.json",
    "packages/core/package.json",
  ]);
});
