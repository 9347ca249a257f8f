import { unlessMissing } from "./client.ts";
import { type Posted, type PostedJson, postedOf, SAID } from "./discussion.ts";
import type { Repository } from "./repository.ts";

/** The newest, since that is where a discussion comes to its end. */
const MOST_COMMENTS = 50;

const FIELDS = `title fullDatabaseId ...said
  comments(last: ${MOST_COMMENTS}) { totalCount nodes { fullDatabaseId ...said } }
  timelineItems(first: 1, since: $at, itemTypes: [RENAMED_TITLE_EVENT]) {
    nodes { ... on RenamedTitleEvent { previousTitle } }
  }`;

const LINKED = `query ($owner: String!, $repo: String!, $number: Int!, $at: DateTime!) {
  repository(owner: $owner, name: $repo) {
    found: issueOrPullRequest(number: $number) {
      __typename
      ... on Issue { closedAt ${FIELDS} }
      ... on PullRequest { closedAt mergedAt ${FIELDS} }
    }
  }
}
${SAID}`;

interface LinkedJson extends PostedJson {
  __typename: string;
  title: string;
  closedAt: string | null;
  mergedAt?: string | null;
  comments: { totalCount: number; nodes: PostedJson[] };
  timelineItems: { nodes: { previousTitle: string }[] };
}

export interface LinkedPosts {
  kind: "issue" | "pull request";
  title: string;
  state: "open" | "closed" | "merged";
  description: Posted;
  comments: Posted[];
  /** How many comments came before those. */
  earlier: number;
}

/** An issue or a pull request, with the title and the state that it had at a time. Its posts are today's. */
export async function readLinked(
  { github }: Repository,
  number: number,
  at: string,
): Promise<LinkedPosts | undefined> {
  const answer = await unlessMissing(
    github.graphql<{ repository: { found: LinkedJson | null } }>(LINKED, { ...github.repo, number, at }),
  );
  const found = answer?.repository.found;
  if (!found) return undefined;
  const { title, closedAt, mergedAt, comments, timelineItems } = found;
  return {
    kind: found.__typename === "Issue" ? "issue" : "pull request",
    title: timelineItems.nodes[0]?.previousTitle ?? title,
    state: !closedAt || closedAt > at ? "open" : mergedAt ? "merged" : "closed",
    description: postedOf(found),
    comments: comments.nodes.map(postedOf),
    earlier: comments.totalCount - comments.nodes.length,
  };
}
