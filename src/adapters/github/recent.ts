import type { Repository } from "./repository.ts";

const FILES_AT_ONCE = 50;

const recentOf = (
  prefixes: readonly string[],
): string => `query ($owner: String!, $repo: String!, $afterPull: String, ${prefixes.map((_, at) => `$after${at}: String`)}) {
  repository(owner: $owner, name: $repo) {
    pullRequests(first: 100, after: $afterPull, orderBy: { field: CREATED_AT, direction: DESC }) {
      pageInfo { hasNextPage endCursor }
      nodes { createdAt headRefName headRefOid isCrossRepository }
    }
    ${prefixes.map((prefix, at) => `refs${at}: refs(refPrefix: "refs/heads/${prefix}", first: 100, after: $after${at}) { ...tips }`)}
  }
}
fragment tips on RefConnection {
  pageInfo { hasNextPage endCursor }
  nodes { name target { oid ... on Commit { committedDate } } }
}`;

const textsOf = (
  files: readonly unknown[],
): string => `query ($owner: String!, $repo: String!, ${files.map((_, at) => `$file${at}: String!`)}) {
  repository(owner: $owner, name: $repo) {
    ${files.map((_, at) => `file${at}: object(expression: $file${at}) { ... on Blob { text } }`)}
  }
}`;

interface Page<T> {
  pageInfo: { hasNextPage: boolean; endCursor: string | null };
  nodes: T[];
}

interface RecentJson {
  repository: {
    pullRequests: Page<{
      createdAt: string;
      headRefName: string;
      headRefOid: string;
      isCrossRepository: boolean;
    }>;
  } & Record<`refs${number}`, Page<{ name: string; target: { oid: string; committedDate: string } }>>;
}

interface TextsJson {
  repository: Record<`file${number}`, { text?: string | null } | null>;
}

export interface Tip {
  branch: string;
  commit: string;
}

/**
 * The branches under these prefixes that have moved since a time, and the heads of the repository's own pull
 * requests since then, which outlast a deleted branch.
 */
export async function tipsSince(
  { github }: Repository,
  prefixes: readonly string[],
  since: Date,
): Promise<Tip[]> {
  const tips = new Map<string, Tip>();
  const add = (branch: string, commit: string, at: string): void => {
    if (new Date(at) >= since) tips.set(`${branch} ${commit}`, { branch, commit });
  };
  const cursors: Record<string, string> = {};
  for (let more = true; more; ) {
    const { repository }: RecentJson = await github.graphql(recentOf(prefixes), {
      ...github.repo,
      ...cursors,
    });
    const { pageInfo, nodes: pulls } = repository.pullRequests;
    // A fork's branch may have any name, and hold anything.
    for (const pull of pulls)
      if (!pull.isCrossRepository) add(pull.headRefName, pull.headRefOid, pull.createdAt);
    if (pageInfo.endCursor) cursors.afterPull = pageInfo.endCursor;
    more = pageInfo.hasNextPage && pulls.every(({ createdAt }) => new Date(createdAt) >= since);

    for (const [at, prefix] of prefixes.entries()) {
      const refs = repository[`refs${at}`];
      for (const { name, target } of refs?.nodes ?? []) add(prefix + name, target.oid, target.committedDate);
      if (refs?.pageInfo.endCursor) cursors[`after${at}`] = refs.pageInfo.endCursor;
      more ||= refs?.pageInfo.hasNextPage ?? false;
    }
  }
  return [...tips.values()];
}

/** Those of the files that exist, with their text. Many take one request, where a fetch would take one each. */
export async function withTexts<F extends { commit: string; path: string }>(
  { github }: Repository,
  files: readonly F[],
): Promise<(F & { text: string })[]> {
  const found: (F & { text: string })[] = [];
  for (let from = 0; from < files.length; from += FILES_AT_ONCE) {
    const some = files.slice(from, from + FILES_AT_ONCE);
    const names = Object.fromEntries(some.map(({ commit, path }, at) => [`file${at}`, `${commit}:${path}`]));
    const { repository }: TextsJson = await github.graphql(textsOf(some), { ...github.repo, ...names });
    for (const [at, file] of some.entries()) {
      const text = repository[`file${at}`]?.text;
      if (text) found.push({ ...file, text });
    }
  }
  return found;
}
