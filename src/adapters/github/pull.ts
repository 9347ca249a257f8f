import type { RestEndpointMethodTypes } from "@octokit/rest";
import { hasStatus } from "./client.ts";
import type { Repository } from "./repository.ts";

export interface Pull {
  number: number;
  nodeId: string;
  url: string;
  body: string;
  draft: boolean;
  head: string;
  base: string;
  createdAt: string;
  closedAt: string | null;
  mergedAt: string | null;
}

interface PullJson {
  number: number;
  node_id: string;
  html_url: string;
  body: string | null;
  draft?: boolean | undefined;
  head: { sha: string };
  base: { ref: string };
  created_at: string;
  closed_at: string | null;
  merged_at: string | null;
}

export function pullOf(json: PullJson): Pull {
  return {
    number: json.number,
    nodeId: json.node_id,
    url: json.html_url,
    body: json.body ?? "",
    draft: json.draft ?? false,
    head: json.head.sha,
    base: json.base.ref,
    createdAt: json.created_at,
    closedAt: json.closed_at,
    mergedAt: json.merged_at,
  };
}

/** Newest first. Naming the owner leaves out a fork's branch of the same name. */
export async function pullsFrom({ github: { octokit, pages } }: Repository, branch: string): Promise<Pull[]> {
  const head = `${pages.owner}:${branch}`;
  const pulls = await octokit.paginate(octokit.rest.pulls.list, { ...pages, head, state: "all" });
  return pulls.map(pullOf).sort((a, b) => b.number - a.number);
}

const HEAD_UNKNOWN = /"field":"head"|no commits between|not all refs are readable/i;

/** Opens a draft, where the repository has those. */
export async function openPull(
  repository: Repository,
  fields: { head: string; base: string; title: string; body: string },
): Promise<Pull> {
  const { github } = repository;
  const find = async (): Promise<Pull | undefined> =>
    (await pullsFrom(repository, fields.head)).find(({ closedAt }) => !closedAt);
  const open = (draft: boolean): Promise<Pull> => {
    const create = async (): Promise<Pull> =>
      pullOf((await github.octokit.rest.pulls.create({ ...github.repo, ...fields, draft })).data);
    return github.patiently(
      () => github.once(create, find),
      ({ reason }) => HEAD_UNKNOWN.test(reason),
    );
  };
  try {
    return await open(true);
  } catch (error) {
    if (!hasStatus(error, 422)) throw error;
    if (/draft/i.test(error.reason)) return open(false);
    // A person may have been quicker.
    return (await find()) ?? Promise.reject(error);
  }
}

export async function mergedPull(repository: Repository, branch: string): Promise<Pull | undefined> {
  return (await pullsFrom(repository, branch)).find(({ mergedAt }) => mergedAt !== null);
}

export async function getPull({ github }: Repository, number: number): Promise<Pull> {
  return pullOf((await github.octokit.rest.pulls.get({ ...github.repo, pull_number: number })).data);
}

/** Undefined for a fork's pull request, whose branch may have any name. */
export async function ownBranchOf({ github }: Repository, number: number): Promise<string | undefined> {
  const { head, base } = (await github.octokit.rest.pulls.get({ ...github.repo, pull_number: number })).data;
  return head.repo?.id === base.repo.id ? head.ref : undefined;
}

export type Reviewed = RestEndpointMethodTypes["pulls"]["listReviews"]["response"]["data"][number];

export function reviewsOn({ github: { octokit, pages } }: Repository, number: number): Promise<Reviewed[]> {
  return octokit.paginate(octokit.rest.pulls.listReviews, { ...pages, pull_number: number });
}
