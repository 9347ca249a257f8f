import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { openMirror } from "../adapters/git/mirror.ts";
import { GitHub, type RepoName } from "../adapters/github/client.ts";
import { Repository } from "../adapters/github/repository.ts";
import { UsageProblem } from "../engine/errors.ts";
import type { GitHubRuntime } from "../hosts/github/host.ts";
import type { Runtime } from "../hosts/ports.ts";
import { connectionFrom, type Environment } from "./environment.ts";
import { valueIn } from "./variables.ts";

export const NO_TOKEN =
  "Set GITHUB_TOKEN to a token that may write there. With GitHub's CLI: export GITHUB_TOKEN=$(gh auth token)";

function tokenIn(env: Environment): string {
  const token = valueIn(env, "GITHUB_TOKEN");
  if (!token) throw new UsageProblem(NO_TOKEN);
  return token;
}

export function repositoryAt(env: Environment, name: RepoName): Repository {
  return new Repository(new GitHub(connectionFrom(env, tokenIn(env)), name));
}

/** Runs one job on GitHub with GITHUB_TOKEN. What it fetches goes to a folder that lasts as long. */
export async function onGitHub<T>(
  env: Environment,
  runtime: Runtime,
  job: (runtime: GitHubRuntime) => Promise<T>,
): Promise<T> {
  const token = tokenIn(env);
  const dir = await mkdtemp(join(env.RUNNER_TEMP ?? tmpdir(), "plan-council-"));
  try {
    return await job({
      ...runtime,
      connection: connectionFrom(env, token),
      mirrorOf: (url) => openMirror({ dir, url, token: async () => token }),
      roots: [dir, ...runtime.roots],
    });
  } finally {
    await rm(dir, { recursive: true, force: true });
  }
}
