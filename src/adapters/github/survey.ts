import { type Connection, GitHub } from "./client.ts";
import type { Repository } from "./repository.ts";

/** All that a sweep asks about a quiet repository: one list of branches for each prefix. */
const surveyOf = (
  prefixes: readonly string[],
): string => `query ($owner: String!, $repo: String!, ${prefixes.map((_, at) => `$after${at}: String`)}) {
  repository(owner: $owner, name: $repo) {
    issues(first: 1, orderBy: { field: UPDATED_AT, direction: DESC }) { nodes { updatedAt } }
    pullRequests(first: 1, orderBy: { field: UPDATED_AT, direction: DESC }) { nodes { updatedAt } }
    ${prefixes.map((prefix, at) => `refs${at}: refs(refPrefix: "refs/heads/${prefix}", first: 100, after: $after${at}) { ...heads }`)}
  }
}
fragment heads on RefConnection {
  pageInfo { hasNextPage endCursor }
  nodes {
    name
    target { ... on Commit { committedDate } }
    associatedPullRequests(first: 1, orderBy: { field: CREATED_AT, direction: DESC }) {
      nodes { updatedAt closedAt isDraft mergeStateStatus }
    }
  }
}`;

const LAST_EDIT = `query ($owner: String!, $repo: String!, $number: Int!) {
  repository(owner: $owner, name: $repo) { issue(number: $number) { lastEditedAt } }
}`;

interface PullJson {
  updatedAt: string;
  closedAt: string | null;
  isDraft: boolean;
  mergeStateStatus: string;
}

interface RefsJson {
  pageInfo: { hasNextPage: boolean; endCursor: string | null };
  nodes: { name: string; target: { committedDate: string }; associatedPullRequests: { nodes: PullJson[] } }[];
}

interface SurveyJson {
  repository: Record<"issues" | "pullRequests", { nodes: { updatedAt: string }[] }> &
    Record<`refs${number}`, RefsJson>;
}

export interface Head {
  branch: string;
  movedAt: string;
  /** Its newest pull request. `mergeable`: every rule of the repository is met. */
  pull: { updatedAt: string; closedAt: string | null; mergeable: boolean } | undefined;
}

/** When an issue or a pull request last changed, and the branches under these prefixes, each a folder. */
export async function survey(
  { github }: Repository,
  prefixes: readonly string[],
): Promise<{ activeAt: string; heads: Head[] }> {
  const heads: Head[] = [];
  const cursors: Record<string, string> = {};
  const take = (cursor: string, prefix: string, { pageInfo, nodes }: RefsJson): void => {
    if (pageInfo.endCursor) cursors[cursor] = pageInfo.endCursor;
    for (const { name, target, associatedPullRequests } of nodes) {
      const pull = associatedPullRequests.nodes[0];
      const mergeable = pull?.isDraft === false && ["CLEAN", "HAS_HOOKS"].includes(pull.mergeStateStatus);
      heads.push({
        branch: prefix + name,
        movedAt: target.committedDate,
        pull: pull && { ...pull, mergeable },
      });
    }
  };
  for (;;) {
    const { repository }: SurveyJson = await github.graphql(surveyOf(prefixes), {
      ...github.repo,
      ...cursors,
    });
    let more = false;
    for (const [at, prefix] of prefixes.entries()) {
      const refs = repository[`refs${at}`];
      if (refs) take(`after${at}`, prefix, refs);
      more ||= refs?.pageInfo.hasNextPage ?? false;
    }
    if (more) continue;
    const { issues, pullRequests } = repository;
    const times = [...issues.nodes, ...pullRequests.nodes].map(({ updatedAt }) => updatedAt);
    return { activeAt: times.sort().at(-1) ?? "", heads };
  }
}

/** When the issue's body was last edited. The REST API does not say. */
export async function bodyEditedAt({ github }: Repository, number: number): Promise<string | null> {
  const answer = await github.graphql<{ repository: { issue: { lastEditedAt: string | null } } }>(LAST_EDIT, {
    ...github.repo,
    number,
  });
  return answer.repository.issue.lastEditedAt;
}

/** The repositories that an installation's token reaches, and that can still be written to. */
export async function repositoriesOf(connection: Connection): Promise<GitHub["repo"][]> {
  const { octokit } = new GitHub(connection, { owner: "", repo: "" });
  const all = await octokit.paginate(octokit.rest.apps.listReposAccessibleToInstallation, { per_page: 100 });
  return all.flatMap(({ owner, name, archived, disabled }) =>
    archived || disabled ? [] : { owner: owner.login, repo: name },
  );
}
