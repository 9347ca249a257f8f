import { attempt } from "../git/bare.ts";
import { bodyHtml } from "../http/uploads.ts";
import { issueUrl, nodeId } from "../json/issues.ts";
import { association } from "../json/repository.ts";
import { isBot, mayWrite } from "../state/access.ts";
import { currentLine } from "../state/anchors.ts";
import type { Caller } from "../state/hub.ts";
import { isPull, issuesAndPulls } from "../state/issues.ts";
import type { Comment, Issue, LineComment, Pull, Repository, Thread } from "../state/model.ts";
import { connection } from "./connection.ts";
import { Failure } from "./failure.ts";
import { commitsOf, listsOf } from "./lists.ts";
import { queueFields } from "./merge-queue.ts";

export function repositoryNode(repo: Repository) {
  return {
    id: `R_${repo.id}`,
    name: repo.name,
    nameWithOwner: repo.fullName,
    ...listsOf(repo),
    /** Only a file is modelled, as `commit:path`. */
    object: ({ expression }: { expression: string }) => {
      const text = attempt(() => repo.git.run("cat-file", "blob", expression));
      return text === undefined ? null : { __typename: "Blob", text };
    },
    issue: ({ number }: { number: number }) => {
      const issue = repo.issues.find((issue) => issue.number === number && !issue.gone);
      if (issue)
        return {
          comments: connection("comments", issue.comments, (comment) => saidNode(repo, comment)),
          lastEditedAt: issue.editedAt ?? null,
          bodyHTML: bodyHtml(issue.body),
        };
      throw new Failure("NOT_FOUND", `Could not resolve to an Issue with the number of ${number}.`);
    },
    issueOrPullRequest: ({ number }: { number: number }) => {
      const issue = issuesAndPulls(repo).find((issue) => issue.number === number && !issue.gone);
      if (issue) return linkedNode(repo, issue);
      throw new Failure(
        "NOT_FOUND",
        `Could not resolve to an issue or pull request with the number of ${number}.`,
      );
    },
    pullRequest: ({ number }: { number: number }) => {
      const pull = repo.pulls.find((pull) => pull.number === number);
      if (pull) return pullNode(repo, pull);
      throw new Failure("NOT_FOUND", `Could not resolve to a PullRequest with the number of ${number}.`);
    },
  };
}

/** What issues and pull requests have in common. Of the timeline, only renamings are modelled. */
function linkedNode(repo: Repository, issue: Issue) {
  return {
    __typename: isPull(issue) ? "PullRequest" : "Issue",
    ...saidNode(repo, { ...issue, body: issue.body ?? "" }),
    title: issue.title,
    lastEditedAt: issue.editedAt ?? null,
    closedAt: issue.closedAt,
    mergedAt: isPull(issue) && issue.merged ? issue.closedAt : null,
    comments: connection("comments", issue.comments, (comment) => saidNode(repo, comment)),
    timelineItems: ({ since, ...window }) =>
      connection(
        "timelineItems",
        issue.events.filter(({ event, createdAt }) => event === "renamed" && createdAt >= since),
        ({ previousTitle }) => ({ __typename: "RenamedTitleEvent", previousTitle }),
      )(window),
  };
}

export function pullNode(repo: Repository, pull: Pull) {
  return {
    __typename: "PullRequest",
    id: nodeId(pull),
    number: pull.number,
    url: issueUrl(repo, pull),
    title: pull.title,
    body: pull.body ?? "",
    author: actorNode(pull.by),
    state: pull.merged ? "MERGED" : pull.state.toUpperCase(),
    isDraft: pull.draft,
    merged: pull.merged,
    ...queueFields(repo, pull),
    headRefName: pull.head,
    headRefOid: pull.headSha,
    baseRefName: pull.base,
    createdAt: pull.createdAt,
    closedAt: pull.closedAt,
    mergedAt: pull.merged ? pull.closedAt : null,
    comments: connection("comments", pull.comments, (comment) => saidNode(repo, comment)),
    commits: commitsOf(repo, pull),
    timelineItems: timelineOf(pull),
    reviews: connection("reviews", pull.reviews, (review) => ({
      ...saidNode(repo, { ...review, updatedAt: review.createdAt }),
      submittedAt: review.state === "PENDING" ? null : review.createdAt,
    })),
    reviewThreads: connection("reviewThreads", pull.threads, (thread) => threadNode(repo, pull, thread)),
  };
}

/** Only these are modelled: a return to draft, the latest commit, and a removal from the queue that followed it. */
function timelineOf(pull: Pull) {
  const items = [
    pull.events.some(({ event }) => event === "convert_to_draft") && [
      "CONVERT_TO_DRAFT_EVENT",
      "ConvertToDraftEvent",
    ],
    ["PULL_REQUEST_COMMIT", "PullRequestCommit"],
    pull.dequeuedAt === pull.headSha && ["REMOVED_FROM_MERGE_QUEUE_EVENT", "RemovedFromMergeQueueEvent"],
  ];
  return ({ itemTypes, ...window }) =>
    connection(
      "timelineItems",
      items.filter((item) => item && itemTypes.includes(item[0])),
      ([, __typename]) => ({ __typename }),
    )(window);
}

export function threadNode(repo: Repository, pull: Pull, thread: Thread) {
  const line = () => currentLine(repo, pull, thread);
  const isOutdated = () => thread.line !== null && line() === null;
  const place = { path: thread.path, line, originalLine: thread.line };
  const commentNode = (comment: LineComment): object => ({
    ...place,
    id: `PRRC_${comment.id}`,
    ...saidNode(repo, comment),
    state: pull.reviews.some(({ id, state }) => id === comment.reviewId && state === "PENDING")
      ? "PENDING"
      : "SUBMITTED",
    diffHunk: thread.hunk,
    url: `${issueUrl(repo, pull)}#discussion_r${comment.id}`,
    outdated: isOutdated,
    replyTo: () => (comment === thread.comments[0] ? null : commentNode(thread.comments[0])),
    viewerDidAuthor: (_: unknown, { login }: Caller) => login === comment.by,
  });
  return {
    __typename: "PullRequestReviewThread",
    ...place,
    id: thread.id,
    isResolved: thread.resolved,
    isOutdated,
    diffSide: thread.side,
    viewerCanResolve: (_: unknown, { login }: Caller) => !thread.resolved && mayWrite(repo, login),
    comments: connection("comments", thread.comments, commentNode),
  };
}

function saidNode(repo: Repository, { id, body, by, createdAt, updatedAt }: Comment) {
  const lastEditedAt = updatedAt === createdAt ? null : updatedAt;
  return {
    databaseId: id,
    fullDatabaseId: String(id),
    body,
    bodyHTML: () => bodyHtml(body),
    author: actorNode(by),
    authorAssociation: association(repo, by),
    createdAt,
    updatedAt,
    lastEditedAt,
  };
}

/** Unlike REST, GraphQL names a bot without its `[bot]`. */
function actorNode(login: string) {
  return { __typename: isBot(login) ? "Bot" : "User", login: login.replace(/\[bot\]$/, "") };
}
