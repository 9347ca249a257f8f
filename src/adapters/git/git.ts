import { realpath, stat } from "node:fs/promises";
import { resolve } from "node:path";
import { UsageProblem } from "../../engine/errors.ts";
import { GitFailure, type RunOptions, run, stream, unlessRefused } from "./process.ts";

export interface Git {
  /** The top of the work tree, or the repository itself when it is bare. */
  readonly dir: string;
  /** Where git keeps its own files. */
  readonly gitDir: string;
  /** Standard output without its last newline. Pathspecs are literal. Throws `GitFailure`. */
  run(args: readonly string[], options?: RunOptions): Promise<string>;
  /** Standard output as it comes. Git waits for a slow reader, and is stopped when the reader leaves. */
  stream(args: readonly string[], options?: RunOptions): AsyncGenerator<Buffer, void>;
  /** The commit that `ref` names; undefined when it names none. */
  resolve(ref: string): Promise<string | undefined>;
}

/** Opens the repository that holds `dir`: a work tree or a folder in one, or a bare repository. */
export async function openGit(dir: string): Promise<Git> {
  const { top, gitDir } = await locate(dir);
  const named = (options?: RunOptions): RunOptions => ({
    ...options,
    env: { ...(top === gitDir && { GIT_DIR: gitDir }), ...options?.env },
  });
  return {
    dir: top,
    gitDir,
    run: (args, options) => run(top, args, named(options)),
    stream: (args, options) => stream(top, args, named(options)),
    async resolve(ref) {
      const args = ["rev-parse", "--verify", "-q", "--end-of-options", `${ref}^{commit}`];
      const sha = await unlessRefused(run(top, args, named()));
      // "^main" verifies too, as "^<sha>".
      return sha && isSha(sha) ? sha : undefined;
    },
  };
}

/** Where we keep a file of our own, among git's, for all work trees alike. */
export async function ownFile(git: Git, name: string): Promise<string> {
  return resolve(git.dir, await git.run(["rev-parse", "--git-common-dir"]), "plan-council", name);
}

export function isSha(text: string): boolean {
  return /^([0-9a-f]{40}|[0-9a-f]{64})$/.test(text);
}

async function locate(given: string): Promise<{ top: string; gitDir: string }> {
  const dir = resolve(given);
  const found = await stat(dir).catch(() => undefined);
  if (!found?.isDirectory()) {
    throw new UsageProblem(`There is no folder ${dir}. Give the path of a git repository.`);
  }
  try {
    const answer = await run(dir, ["rev-parse", "--is-inside-work-tree", "--absolute-git-dir"]);
    const gitDir = answer.slice(answer.indexOf("\n") + 1);
    const top = answer.startsWith("true") ? await run(dir, ["rev-parse", "--show-toplevel"]) : gitDir;
    return { top, gitDir };
  } catch (error) {
    if (!(error instanceof GitFailure)) throw error;
    // With safe.bareRepository, git opens only one that was named, and not one that someone has wandered into.
    const bare = /^cannot use bare repository '(.*)' \(safe/.exec(error.reason)?.[1];
    if (bare && given !== "." && bare === (await realpath(dir))) return { top: bare, gitDir: bare };
    if (bare)
      throw new UsageProblem(
        `git opens the bare repository ${bare} only by name. Give its path with --repo.`,
      );
    throw new UsageProblem(
      error.reason.includes("not a git repository")
        ? `${dir} is not a git repository. Give the path of one, or run "git init" there and commit.`
        : `git cannot open ${dir}: ${error.reason}`,
    );
  }
}
