import type { Landing } from "../../engine/forum.ts";
import { hasStatus } from "./client.ts";
import type { Pull } from "./pull.ts";
import type { Repository } from "./repository.ts";

const STANDING = `query ($owner: String!, $repo: String!, $number: Int!) {
  viewer { login }
  repository(owner: $owner, name: $repo) {
    pullRequest(number: $number) {
      merged isInMergeQueue headRefOid
      timelineItems(last: 1, itemTypes: [PULL_REQUEST_COMMIT, REMOVED_FROM_MERGE_QUEUE_EVENT]) {
        nodes { __typename }
      }
    }
  }
}`;

/** Unlike REST's asynchronous merge, this answers at once, and Enterprise Server has it. */
const ENQUEUE = `mutation ($id: ID!, $sha: GitObjectID!) {
  enqueuePullRequest(input: { pullRequestId: $id, expectedHeadOid: $sha }) { clientMutationId }
}`;

const DEQUEUE = `mutation ($id: ID!) { dequeuePullRequest(input: { id: $id }) { clientMutationId } }`;

type PullJson = { merged: boolean; isInMergeQueue: boolean; headRefOid: string };
interface StandingJson {
  viewer: { login: string };
  repository: { pullRequest: PullJson & { timelineItems: { nodes: { __typename: string }[] } } };
}

interface Standing {
  /** It is in the queue, or has been through it. */
  joined: boolean;
  head: string;
  /** It was taken out, and has had no commit since. */
  removed: boolean;
  byWorkflow: boolean;
}

async function standingOf({ github }: Repository, { number }: Pull): Promise<Standing> {
  const { viewer, repository } = await github.graphql<StandingJson>(STANDING, { ...github.repo, number });
  const { merged, isInMergeQueue, headRefOid, timelineItems } = repository.pullRequest;
  return {
    joined: isInMergeQueue || merged,
    head: headRefOid,
    removed: timelineItems.nodes[0]?.__typename === "RemovedFromMergeQueueEvent",
    byWorkflow: /^github-actions(\[bot\])?$/.test(viewer.login),
  };
}

/** Puts that very commit in the queue. GitHub then takes no push to its branch, so no other can merge. */
export async function enqueue(repository: Repository, pull: Pull, sha: string): Promise<Landing | "moved"> {
  const { github } = repository;
  const { joined, removed, byWorkflow } = await standingOf(repository, pull);
  if (joined) return { kind: "queued" };
  // Putting it back would undo a person's choice, or run the same failing checks at every wake-up.
  if (removed) return { kind: "unqueued", why: "removed" };
  // What a workflow's own token enqueues starts no checks, and blocks the whole queue until it times out.
  if (byWorkflow) return { kind: "unqueued", why: "token" };
  try {
    await github.once<unknown>(
      () => github.graphql(ENQUEUE, { id: pull.nodeId, sha }),
      async () => (await standingOf(repository, pull)).joined || undefined,
    );
    return { kind: "queued" };
  } catch (error) {
    if (!hasStatus(error, 403, 409, 422)) throw error;
    const now = await standingOf(repository, pull);
    if (now.joined) return { kind: "queued" };
    return now.head === sha ? { kind: "held", reason: error.reason.replace(/\.?$/, ".") } : "moved";
  }
}

export async function dequeue(repository: Repository, pull: Pull): Promise<void> {
  const { github } = repository;
  await github.once<unknown>(
    () => github.graphql(DEQUEUE, { id: pull.nodeId }),
    async () => !(await standingOf(repository, pull)).joined || undefined,
  );
}
