import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { execa } from "execa";
import { onTestFinished } from "vitest";
import { openGit } from "../../../src/adapters/git/git.ts";
import { repoAt } from "../../../src/adapters/git/repo.ts";
import type { Repo } from "../../../src/engine/repo.ts";

/** A real repository of these files, removed when the test ends. */
export async function repository(files: Record<string, string>): Promise<Repo> {
  const dir = await mkdtemp(join(tmpdir(), "locate-"));
  onTestFinished(() => rm(dir, { recursive: true }));
  for (const [path, text] of Object.entries(files)) {
    await mkdir(dirname(join(dir, path)), { recursive: true });
    await writeFile(join(dir, path), text);
  }
  const git = async (...args: string[]) => (await execa("git", args, { cwd: dir })).stdout;
  await git("init");
  await git("add", "--force", ".");
  const author = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
  const commit = await git(...author, "commit-tree", "--no-gpg-sign", "-m", "Files", await git("write-tree"));
  return repoAt(await openGit(dir), commit, () => false);
}
