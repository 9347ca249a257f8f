import { statusText } from "../../text/index.ts";
import type { Repository } from "./repository.ts";

export interface CommitStatus {
  context: string;
  state: "pending" | "success" | "failure" | "error";
  description: string;
}

/** The latest of each context. */
export async function statusesOn(
  { github: { octokit, pages } }: Repository,
  sha: string,
): Promise<{ context: string; state: string; description: string | null }[]> {
  const statuses: Awaited<ReturnType<typeof statusesOn>> = [];
  for (let page = 1; statuses.length === (page - 1) * 100; page++) {
    const { data } = await octokit.rest.repos.getCombinedStatusForRef({ ...pages, ref: sha, page });
    statuses.push(...data.statuses);
  }
  return statuses;
}

export async function setStatus(
  { github }: Repository,
  sha: string,
  status: CommitStatus,
  url?: string,
): Promise<void> {
  const request = {
    ...github.repo,
    sha,
    ...status,
    description: statusText(status.description),
    target_url: url ?? null,
  };
  await github.patiently(
    () => github.once(() => github.octokit.rest.repos.createCommitStatus(request)),
    ({ reason }) => /no commit found/i.test(reason),
  );
}
