import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";

/** Contents by path; null deletes. */
type Changes = Record<string, string | Buffer | null>;

export interface TestRepo {
  dir: string;
  /** Runs git in the repository and returns its trimmed output. */
  git(...args: string[]): string;
  /** Writes the files, commits the whole work tree and returns the commit's sha. */
  commit(files: Changes, message?: string): string;
}

/** An environment in which git knows nothing of the user's config. */
export const ISOLATED_GIT_ENV = {
  PATH: process.env.PATH,
  GIT_CONFIG_GLOBAL: "/dev/null",
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_AUTHOR_NAME: "Test Author",
  GIT_AUTHOR_EMAIL: "author@example.com",
  GIT_COMMITTER_NAME: "Test Author",
  GIT_COMMITTER_EMAIL: "author@example.com",
};

/** An empty folder, removed when the current test finishes. */
export function tempDir(): string {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), "plan-council-")));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true, maxRetries: 3 }));
  return dir;
}

/** A repository on `main` with one commit, of these files or of a copy of this folder. */
export function makeRepo(source: Record<string, string | Buffer> | string): TestRepo {
  const dir = tempDir();

  function git(...args: string[]): string {
    const options = { cwd: dir, env: ISOLATED_GIT_ENV, maxBuffer: Number.POSITIVE_INFINITY };
    return execFileSync("git", args, { ...options, encoding: "utf8", stdio: "pipe" }).trim();
  }

  function commit(files: Changes, message = "Change files"): string {
    for (const [path, content] of Object.entries(files)) {
      const file = join(dir, path);
      if (content === null) {
        rmSync(file);
      } else {
        mkdirSync(dirname(file), { recursive: true });
        writeFileSync(file, content);
      }
    }
    git("add", "--all", "--force");
    git("-c", "maintenance.auto=false", "commit", "--quiet", "--allow-empty", "--message", message);
    return git("rev-parse", "HEAD");
  }

  if (typeof source === "string") cpSync(source, dir, { recursive: true, verbatimSymlinks: true });
  git("init", "--quiet", "--initial-branch=main");
  commit(typeof source === "string" ? {} : source, "Initial commit");
  return { dir, git, commit };
}

/** The folder of a sparse clone that holds the contents of the top-level files and of one folder, and no others. */
export function partialClone(source: TestRepo, folder: string, filter = "blob:none"): string {
  const dir = tempDir();
  source.git("config", "uploadpack.allowFilter", "true");
  source.git(
    "clone",
    "--quiet",
    "--sparse",
    `--filter=${filter}`,
    "--origin=up",
    `file://${source.dir}`,
    dir,
  );
  source.git("-C", dir, "sparse-checkout", "set", folder);
  return dir;
}
