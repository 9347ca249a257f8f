import type { Git } from "./git.ts";
import { GitFailure } from "./process.ts";

export interface LoggedCommit {
  sha: string;
  parents: string[];
  subject: string;
  /** From the trailers; empty for a commit that is not ours. */
  session: string;
  step: string;
}

const trailer = (key: string): string => `%(trailers:key=${key},valueonly,separator=%x2C)`;
const FORMAT = ["%H", "%P", trailer("Plan-Session"), trailer("Plan-Step"), "%s"].join("%x1f");

/** `git log`, newest first. */
export async function changes(git: Git, args: readonly string[]): Promise<LoggedCommit[]> {
  const flags = ["-z", "--no-patch", "--no-show-signature", "--no-follow", `--format=${FORMAT}`];
  const log = await git.run(["log", ...flags, ...args]);
  return log
    .split("\0")
    .filter(Boolean)
    .map((record) => {
      const [sha = "", parents = "", session = "", step = "", subject = ""] = record.split("\x1f");
      return { sha, parents: parents.split(" ").filter(Boolean), session, step, subject };
    });
}

/** Both ends of a rename are listed. */
export async function pathsBetween(git: Git, from: string, to: string): Promise<string[]> {
  const flags = ["-r", "-z", "--name-only", "--no-renames", "--ignore-submodules=none"];
  return (await git.run(["diff-tree", ...flags, from, to, "--"])).split("\0").filter(Boolean);
}

export async function mergeBase(git: Git, base: string, sha: string): Promise<string> {
  try {
    return await git.run(["merge-base", "--end-of-options", base, sha]);
  } catch (error) {
    // With no common history, every difference counts as a change.
    if (error instanceof GitFailure && error.exitCode === 1) return base;
    throw error;
  }
}

export interface Message {
  sha: string;
  message: string;
  /** The branch through which it was reached. */
  source: string;
}

/** The commits in a range, newest first, that have a line which starts with one of `starts`. */
export async function messages(
  git: Git,
  range: readonly string[],
  starts: readonly string[],
): Promise<Message[]> {
  const greps = starts.map((start) => `--grep=^[[:space:]]*${start}`);
  const flags = ["-z", "-i", "--basic-regexp", "--no-show-signature", "--format=%H%x1f%S%x1f%B"];
  const log = await git.run(["log", ...flags, ...greps, ...range, "--"]);
  return log
    .split("\0")
    .filter(Boolean)
    .map((record) => {
      const [sha = "", source = "", message = ""] = record.split("\x1f");
      return { sha, source, message };
    });
}
