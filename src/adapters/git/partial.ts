import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import type { Git } from "./git.ts";
import { FETCH_TIMEOUT_MS, GitFailure, type RunOptions, run, stream, unlessRefused } from "./process.ts";

/** The remote from which a partial clone fetches what it lacks; undefined in any other repository. */
export async function promisorOf(git: Git): Promise<string | undefined> {
  const args = ["config", "--name-only", "--get-regexp", String.raw`^remote\..*\.promisor$`, "true"];
  return /^remote\.(.*)\.promisor$/m.exec((await unlessRefused(git.run(args))) ?? "")?.[1];
}

/** Left to itself, git would make a connection for each. False if the remote cannot be reached. */
export async function fetchBlobs(git: Git, remote: string, oids: readonly string[]): Promise<boolean> {
  const flags = ["--quiet", "--no-tags", "--no-write-fetch-head", "--no-auto-gc", "--no-recurse-submodules"];
  try {
    await git.run(["fetch", ...flags, "--filter=blob:none", "--stdin", "--", remote], {
      input: `${oids.join("\n")}\n`,
      config: ["fetch.negotiationAlgorithm=noop"],
      timeoutMs: FETCH_TIMEOUT_MS,
    });
    return true;
  } catch (error) {
    if (error instanceof GitFailure) return false;
    throw error;
  }
}

/**
 * Runs a command on the objects that are here. In a partial clone, git fetches each absent one and dies if it
 * cannot, so the command gets an empty repository that borrows the objects and knows of no remote.
 */
export async function* streamOffline(
  git: Git,
  args: readonly string[],
  options: RunOptions = {},
): AsyncGenerator<Buffer, void> {
  const format = await git.run(["rev-parse", "--show-object-format"]);
  const objects = resolve(git.dir, await git.run(["rev-parse", "--git-path", "objects"]));
  const dir = await mkdtemp(join(tmpdir(), "plan-council-"));
  try {
    await run(dir, ["init", "--quiet", "--bare", "--template=", `--object-format=${format}`]);
    const env = { ...options.env, GIT_DIR: dir, GIT_WORK_TREE: dir, GIT_OBJECT_DIRECTORY: objects };
    yield* stream(dir, args, { ...options, env });
  } finally {
    await rm(dir, { recursive: true, force: true });
  }
}
