import type {
  DequeuePullRequestInput,
  EnqueuePullRequestInput,
  MarkPullRequestReadyForReviewInput,
  ResolveReviewThreadInput,
  UpdateIssueCommentInput,
} from "@octokit/graphql-schema";
import { nodeId } from "../json/issues.ts";
import { userJson } from "../json/repository.ts";
import { editComment } from "../state/comments.ts";
import type { Caller, Hub } from "../state/hub.ts";
import { issuesAndPulls, record } from "../state/issues.ts";
import { createCommitOnBranch } from "./create-commit.ts";
import { requireWriter, unknownNode, unknownRepository } from "./failure.ts";
import { dequeue, enqueue } from "./merge-queue.ts";
import { pullNode, repositoryNode, threadNode } from "./nodes.ts";

/** The top-level fields of queries and of mutations. */
export const root = {
  viewer: (_: unknown, { hub, login }: Caller) => ({ login, databaseId: userJson(hub, login).id }),

  repository({ owner, name }: { owner: string; name: string }, { hub }: Caller) {
    const repo = hub.repo(`${owner}/${name}`);
    if (!repo) throw unknownRepository(`${owner}/${name}`);
    return repositoryNode(repo);
  },

  node({ id }: { id: string }, { hub }: Caller) {
    const { repo, pull, thread } = lookUp(hub, id);
    return thread ? threadNode(repo, pull, thread) : pullNode(repo, pull);
  },

  createCommitOnBranch,

  updateIssueComment({ input }: { input: UpdateIssueCommentInput }, { hub, login }: Caller) {
    for (const repo of hub.repos) {
      const comments = issuesAndPulls(repo).flatMap((issue) => issue.comments);
      const comment = comments.find(({ id }) => `IC_${id}` === input.id);
      if (!comment) continue;
      requireWriter(repo, login, "UpdateIssueComment");
      editComment(repo, comment, input.body);
      return { clientMutationId: input.clientMutationId ?? null };
    }
    throw unknownNode(input.id);
  },

  markPullRequestReadyForReview(
    { input }: { input: MarkPullRequestReadyForReviewInput },
    { hub, login }: Caller,
  ) {
    const { repo, pull, thread } = lookUp(hub, input.pullRequestId);
    if (thread) throw unknownNode(input.pullRequestId);
    if (login !== pull.by) requireWriter(repo, login, "MarkPullRequestReadyForReview");
    if (pull.draft) record(repo, pull, { event: "ready_for_review", by: login });
    pull.draft = false;
    return { clientMutationId: input.clientMutationId ?? null, pullRequest: pullNode(repo, pull) };
  },

  enqueuePullRequest({ input }: { input: EnqueuePullRequestInput }, { hub, login }: Caller) {
    const { repo, pull } = lookUp(hub, input.pullRequestId);
    requireWriter(repo, login, "EnqueuePullRequest");
    enqueue(repo, pull, input.expectedHeadOid);
    return { clientMutationId: input.clientMutationId ?? null };
  },

  dequeuePullRequest({ input }: { input: DequeuePullRequestInput }, { hub, login }: Caller) {
    const { repo, pull } = lookUp(hub, input.id);
    requireWriter(repo, login, "DequeuePullRequest");
    dequeue(pull);
    return { clientMutationId: input.clientMutationId ?? null };
  },

  resolveReviewThread({ input }: { input: ResolveReviewThreadInput }, { hub, login }: Caller) {
    const { repo, pull, thread } = lookUp(hub, input.threadId);
    if (!thread) throw unknownNode(input.threadId);
    if (login !== pull.by) requireWriter(repo, login, "ResolveReviewThread");
    thread.resolved = true;
    return { clientMutationId: input.clientMutationId ?? null, thread: threadNode(repo, pull, thread) };
  },
};

/** A pull request or one of its threads, by node id. */
function lookUp(hub: Hub, id: string) {
  for (const repo of hub.repos) {
    for (const pull of repo.pulls) {
      const thread = pull.threads.find((thread) => thread.id === id);
      if (thread || nodeId(pull) === id) return { repo, pull, thread };
    }
  }
  throw unknownNode(id);
}
