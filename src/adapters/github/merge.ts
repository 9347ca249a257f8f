import type { Attempt, Merged, View } from "../../engine/forum.ts";
import { commitLine } from "../../text/index.ts";
import { hasStatus, unlessMissing } from "./client.ts";
import { getPull, type Pull } from "./pull.ts";
import type { Repository } from "./repository.ts";
import { mergeMethods, rulesOn } from "./rules.ts";

const MARK_READY = `mutation ($id: ID!) {
  markPullRequestReadyForReview(input: { pullRequestId: $id }) { clientMutationId }
}`;

const METHOD_REFUSED = /(merges?|commits) (is|are) not allowed|must not contain merge commits|merge method/i;
/** These wait for a person, or for other checks. Any other refusal may be GitHub's not having caught up. */
const RULE = /rule violations|required|review|conversation|not authorized|signature|merge queue/i;
const CAUGHT_UP_SOON = /was modified|plan-council\//i;

export async function markReady(repository: Repository, pull: Pull): Promise<void> {
  const { github } = repository;
  if (pull.draft) await github.once(() => github.graphql(MARK_READY, { id: pull.nodeId }));
}

function merged(pull: Pull, keptTrail: boolean): Merged {
  return { kind: "merged", sha: pull.head, keptTrail, trail: `refs/pull/${pull.number}/head` };
}

/** For a pull request that was merged before this run, or by a person. */
export async function landingOf(repository: Repository, pull: Pull): Promise<Merged> {
  // The base may have been deleted since.
  return merged(pull, (await unlessMissing(repository.compare(pull.base, pull.head)))?.ahead_by === 0);
}

/** Merges that very commit, within the repository's rules. It never arms auto-merge, which would take any later one. */
export async function merge(
  repository: Repository,
  pull: Pull,
  sha: string,
  message: NonNullable<View["merge"]>,
): Promise<Attempt> {
  const { github } = repository;
  const methods = await mergeMethods(repository, (await rulesOn(repository, pull.base)) ?? []);
  let reason = "The repository allows no way to merge into this branch.";
  for (let askedTwice = false; methods[0]; ) {
    const [method] = methods;
    const request = {
      ...github.repo,
      pull_number: pull.number,
      sha,
      merge_method: method,
      commit_title: `${commitLine(message.subject)} (#${pull.number})`,
      commit_message: message.body,
    };
    try {
      await github.once<unknown>(
        () => github.octokit.rest.pulls.merge(request),
        async () => (await getPull(repository, pull.number)).mergedAt ?? undefined,
      );
      return merged({ ...pull, head: sha }, method === "merge");
    } catch (error) {
      if (hasStatus(error, 409)) return "moved";
      if (!hasStatus(error, 405)) throw error;
      reason = error.reason.replace(/\.?$/, ".");
      const now = await getPull(repository, pull.number);
      if (now.mergedAt) return landingOf(repository, now);
      if (METHOD_REFUSED.test(reason)) methods.shift();
      else if (CAUGHT_UP_SOON.test(reason) || !RULE.test(reason)) return { kind: "unsettled", reason };
      else if (askedTwice) break;
      else {
        // What we did a moment ago, such as resolving a thread, may not count yet.
        askedTwice = true;
        await github.pause(2_000);
      }
    }
  }
  return { kind: "held", reason };
}
