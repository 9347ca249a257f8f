import { unlessMissing } from "./client.ts";
import type { Repository } from "./repository.ts";

const SAYS =
  "fragment says on PullRequest { number head: headRefOid body commits(last: 100) { nodes { commit { message } } } }";

const ONE_PULL = `query ($owner: String!, $repo: String!, $number: Int!) {
  repository(owner: $owner, name: $repo) { pullRequest(number: $number) { ...says } }
}
${SAYS}`;

const OPEN_PULLS = `query ($owner: String!, $repo: String!) {
  repository(owner: $owner, name: $repo) {
    pullRequests(states: OPEN, first: 100, orderBy: { field: UPDATED_AT, direction: DESC }) { nodes { ...says } }
  }
}
${SAYS}`;

interface SaysJson {
  number: number;
  head: string;
  body: string;
  commits: { nodes: { commit: { message: string } }[] };
}

/** What a pull request says of itself: in its description, and in its latest hundred commits. */
export interface Says {
  number: number;
  head: string;
  body: string;
  messages: string[];
}

const saysOf = ({ commits, ...said }: SaysJson): Says => ({
  ...said,
  messages: commits.nodes.map(({ commit }) => commit.message),
});

export async function pullSays({ github }: Repository, number: number): Promise<Says> {
  type Json = { repository: { pullRequest: SaysJson } };
  return saysOf((await github.graphql<Json>(ONE_PULL, { ...github.repo, number })).repository.pullRequest);
}

/** The hundred that were active last. */
export async function openPullsSay({ github }: Repository): Promise<Says[]> {
  type Json = { repository: { pullRequests: { nodes: SaysJson[] } } };
  return (await github.graphql<Json>(OPEN_PULLS, github.repo)).repository.pullRequests.nodes.map(saysOf);
}

const CLOSING =
  /\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):?\s+(?:([\w.-]+\/[\w.-]+)?#|GH-|https?:\/\/[^/\s]+\/([\w.-]+\/[\w.-]+)\/issues\/)(\d{1,9})\b/gi;

/** This repository's issues that a text would close. GitHub's own list is empty unless the base is the default branch. */
export function closedBy({ github: { repo } }: Repository, text: string): number[] {
  const own = `${repo.owner}/${repo.repo}`.toLowerCase();
  return [...text.matchAll(CLOSING)].flatMap(([, short, linked, number]) =>
    (short ?? linked ?? own).toLowerCase() === own ? Number(number) : [],
  );
}

/** The commits that `tip` has and `since` lacks, newest first. None if they have no history in common. */
export async function commitsSince(
  { github: { octokit, pages } }: Repository,
  since: string,
  tip: string,
): Promise<{ sha: string; message: string }[]> {
  const all: { sha: string; message: string }[] = [];
  for (let page = 1, more = since !== tip; more; page++) {
    const request = { ...pages, basehead: `${since}...${tip}`, page };
    const data = (await unlessMissing(octokit.rest.repos.compareCommitsWithBasehead(request)))?.data;
    all.push(...(data?.commits ?? []).map(({ sha, commit: { message } }) => ({ sha, message })));
    more = data !== undefined && data.commits.length > 0 && all.length < data.total_commits;
  }
  return all.reverse();
}
