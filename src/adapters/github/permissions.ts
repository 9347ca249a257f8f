import { type GitHubError, hasStatus, unless } from "./client.ts";
import type { Repository } from "./repository.ts";

/** As a workflow spells them. Each is needed at the level `write`. */
export const PERMISSIONS = ["contents", "issues", "pull-requests", "statuses"] as const;
export type Permission = (typeof PERMISSIONS)[number];

const NO_COMMIT = "f".repeat(40);

/**
 * No endpoint tells what a token may do. So this asks for a write that cannot be done, which GitHub calls
 * invalid only if the token was allowed to ask. Returns any other refusal.
 */
export async function refusalOf(
  repository: Repository,
  permission: Permission,
): Promise<GitHubError | undefined> {
  const { octokit, repo } = repository.github;
  const { git, issues, pulls, repos } = octokit.rest;
  const { defaultBranch: base } = await repository.about();
  const writes = {
    contents: () => git.createRef({ ...repo, ref: "refs/heads/plan/doctor", sha: NO_COMMIT }),
    issues: () => issues.create({ ...repo, title: "" }),
    "pull-requests": () => pulls.create({ ...repo, title: "doctor", head: base, base }),
    statuses: () => repos.createCommitStatus({ ...repo, sha: NO_COMMIT, state: "pending" }),
  };
  try {
    await repository.github.once<unknown>(writes[permission]);
  } catch (error) {
    if (hasStatus(error, 403, 404, 410)) return error;
    if (!hasStatus(error, 422)) throw error;
  }
  return undefined;
}

/** Undefined if the token is not told, as a workflow's own never is. */
export async function actionsMayOpenPulls({ github }: Repository): Promise<boolean | undefined> {
  const ask = github.octokit.rest.actions.getGithubActionsDefaultWorkflowPermissionsRepository;
  return (await unless([403, 404], ask(github.repo)))?.data.can_approve_pull_request_reviews;
}
