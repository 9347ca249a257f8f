import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { Mirrors } from "../../../src/doors/app/mirrors.ts";
import { startGitHub } from "../../support/github/index.ts";
import { tempDir } from "../../support/repos.ts";

const MB = 2 ** 20;

/** Repositories of a megabyte each, which no compression can shrink. */
async function cache(limitMb: number) {
  const github = await startGitHub();
  onTestFinished(() => github.close());
  const mirrors = new Mirrors(tempDir(), limitMb * MB);
  const repos = await Promise.all(
    ["a", "b", "c"].map((name) => github.createRepo({ name, files: { blob: randomBytes(MB) } })),
  );
  const use = (repo, meanwhile = async (_dir: string) => {}, installation = 1) =>
    mirrors.during(async (open) => {
      const mirror = await open({ installation, url: repo.cloneUrl, token: async () => github.token });
      await mirror.fetch(repo.git("rev-parse", "main"));
      await meanwhile(mirror.git.dir);
      return mirror.git.dir;
    });
  return { github, mirrors, repos, use };
}

test("a repository is fetched once, and past the limit the one used longest ago goes", async () => {
  const {
    github,
    mirrors,
    repos: [a, b, c],
    use,
  } = await cache(2.5);
  const dirs = [await use(a), await use(b)];
  const fetches = github.gitRequests.length;
  await use(a);
  expect(github.gitRequests).toHaveLength(fetches);

  dirs.push(await use(c));
  expect(dirs.map((dir) => existsSync(dir))).toEqual([true, false, true]);
  expect(mirrors.bytes / MB).toBeCloseTo(2, 0);
});

test("one over the limit stays while a session reads it, and goes when the last has ended", async () => {
  const {
    repos: [a],
    use,
  } = await cache(0.5);
  const dir = await use(a, async (inUse) => {
    expect(await use(a)).toBe(inUse);
    expect(existsSync(inUse)).toBe(true);
  });
  expect(existsSync(dir)).toBe(false);
});

test("two installations share no mirror", async () => {
  const {
    repos: [a],
    use,
  } = await cache(10);
  expect(await use(a, undefined, 2)).not.toBe(await use(a));
});
