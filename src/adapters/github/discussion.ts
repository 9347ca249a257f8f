import type { GitHub } from "./client.ts";
import type { Pull } from "./pull.ts";
import type { Repository, User } from "./repository.ts";

export const SAID = `fragment said on Comment {
  body createdAt lastEditedAt authorAssociation author { __typename login }
}`;
const IN_THREAD = `fragment inThread on PullRequestReviewCommentConnection {
  pageInfo { hasNextPage endCursor }
  nodes { fullDatabaseId state diffHunk ...said }
}`;

/** One request for all that is read between two steps. */
const DISCUSSION = `query (
  $owner: String!, $repo: String!, $issue: Int!, $pull: Int!, $onIssue: Boolean!, $onPull: Boolean!,
  $base: String!, $withBase: Boolean!,
  $afterIssue: String, $afterPull: String, $afterThread: String, $afterReview: String
) {
  repository(owner: $owner, name: $repo) {
    ref(qualifiedName: $base) @include(if: $withBase) { target { oid } }
    issue(number: $issue) @include(if: $onIssue) {
      comments(first: 100, after: $afterIssue) { ...comments }
    }
    pullRequest(number: $pull) @include(if: $onPull) {
      number nodeId: id url body draft: isDraft head: headRefOid base: baseRefName createdAt closedAt mergedAt
      isMergeQueueEnabled isInMergeQueue
      comments(first: 100, after: $afterPull) { ...comments }
      timelineItems(last: 1, itemTypes: [CONVERT_TO_DRAFT_EVENT]) { nodes { __typename } }
      reviews(first: 100, after: $afterReview) {
        pageInfo { hasNextPage endCursor }
        nodes { fullDatabaseId submittedAt ...said }
      }
      reviewThreads(first: 100, after: $afterThread) {
        pageInfo { hasNextPage endCursor }
        nodes {
          id isResolved path
          comments(first: 100) { ...inThread }
        }
      }
    }
  }
}
fragment comments on IssueCommentConnection {
  pageInfo { hasNextPage endCursor }
  nodes { fullDatabaseId ...said }
}
${IN_THREAD}
${SAID}`;

const REST_OF_THREAD = `query ($id: ID!, $after: String) {
  node(id: $id) { ... on PullRequestReviewThread { comments(first: 100, after: $after) { ...inThread } } }
}
${IN_THREAD}
${SAID}`;

interface Page<T> {
  pageInfo: { hasNextPage: boolean; endCursor: string | null };
  nodes: T[];
}

export interface PostedJson {
  fullDatabaseId: string;
  body: string;
  createdAt: string;
  lastEditedAt: string | null;
  authorAssociation: string;
  author: { __typename: string; login: string } | null;
}

interface ThreadJson {
  id: string;
  isResolved: boolean;
  path: string;
  comments: Page<PostedJson & { state: string; diffHunk: string }>;
}

interface DiscussionJson {
  repository: {
    ref?: { target: { oid: string } } | null;
    issue?: { comments: Page<PostedJson> };
    pullRequest?: Pull & {
      isMergeQueueEnabled: boolean;
      isInMergeQueue: boolean;
      comments: Page<PostedJson>;
      timelineItems: { nodes: object[] };
      reviews: Page<PostedJson & { submittedAt: string | null }>;
      reviewThreads: Page<ThreadJson>;
    };
  };
}

export interface Posted {
  id: number;
  body: string;
  user: User | null;
  at: string;
  editedAt: string | null;
}

export interface LineThread {
  id: string;
  resolved: boolean;
  path: string;
  /** The line that it is about, as it was then. Empty for a comment on a whole file. */
  passage: string;
  comments: Posted[];
}

export interface Discussion {
  pull: Pull | undefined;
  /** Present where the pull request's base has a merge queue. */
  queue?: { joined: boolean };
  /** A person has made the pull request a draft again. */
  redrafted?: boolean;
  /** The head of the base branch, if that was asked for and exists. */
  baseTip?: string | undefined;
  onIssue: Posted[];
  onPull: Posted[];
  /** The summaries of reviews. */
  inReviews: Posted[];
  threads: LineThread[];
}

/** Spares a reader who comes back the pages of an issue's comments that are all older than `since`. */
export interface Bookmark {
  since: string;
  after?: string | undefined;
}

/** All that has been said on an issue, on a pull request, or on both. */
export async function readDiscussion(
  { github }: Repository,
  { issue = 0, pull = 0, base }: { issue?: number | undefined; pull?: number | undefined; base?: string },
  bookmark: Bookmark = { since: "" },
): Promise<Discussion> {
  const discussion: Discussion = { pull: undefined, onIssue: [], onPull: [], inReviews: [], threads: [] };
  const where = { ...github.repo, issue, pull, onIssue: issue > 0, onPull: pull > 0 };
  const tip = { base: `refs/heads/${base}`, withBase: base !== undefined };
  const cursors: Record<string, string | undefined> = { afterIssue: bookmark.after };
  for (let more = true; more; ) {
    const { repository }: DiscussionJson = await github.graphql(DISCUSSION, { ...where, ...tip, ...cursors });
    discussion.baseTip = repository.ref?.target.oid;
    more = false;
    const take = <T>(cursor: string, page: Page<T> | undefined): T[] => {
      if (page?.pageInfo.endCursor) cursors[cursor] = page.pageInfo.endCursor;
      more ||= page?.pageInfo.hasNextPage ?? false;
      return page?.nodes ?? [];
    };
    discussion.onIssue.push(...take("afterIssue", repository.issue?.comments).map(postedOf));
    if ((discussion.onIssue.at(-1)?.at ?? "") < bookmark.since) bookmark.after = cursors.afterIssue;
    if (!repository.pullRequest) continue;
    const { comments, reviews, reviewThreads, timelineItems, ...about } = repository.pullRequest;
    const { isMergeQueueEnabled, isInMergeQueue, ...itself } = about;
    discussion.pull = itself;
    if (isMergeQueueEnabled) discussion.queue = { joined: isInMergeQueue };
    discussion.onPull.push(...take("afterPull", comments).map(postedOf));
    discussion.redrafted = itself.draft && timelineItems.nodes.length > 0;
    for (const { submittedAt, ...review } of take("afterReview", reviews)) {
      if (submittedAt) discussion.inReviews.push(postedOf({ ...review, createdAt: submittedAt }));
    }
    for (const thread of take("afterThread", reviewThreads))
      discussion.threads.push(await threadOf(github, thread));
  }
  return discussion;
}

export function postedOf({
  fullDatabaseId,
  body,
  createdAt,
  lastEditedAt,
  author,
  authorAssociation,
}: PostedJson): Posted {
  const user = author && { login: author.login, type: author.__typename, association: authorAssociation };
  return { id: Number(fullDatabaseId), body, user, at: createdAt, editedAt: lastEditedAt };
}

async function threadOf(github: GitHub, { id, isResolved, path, comments }: ThreadJson): Promise<LineThread> {
  const nodes = [...comments.nodes];
  for (let page = comments; page.pageInfo.hasNextPage; nodes.push(...page.nodes)) {
    const after = page.pageInfo.endCursor;
    page = (await github.graphql<{ node: Pick<ThreadJson, "comments"> }>(REST_OF_THREAD, { id, after })).node
      .comments;
  }
  return {
    id,
    resolved: isResolved,
    path,
    passage: nodes[0]?.diffHunk.split("\n").at(-1)?.slice(1) ?? "",
    // A personal token is shown its owner's unsent review too.
    comments: nodes.filter(({ state }) => state !== "PENDING").map(postedOf),
  };
}
