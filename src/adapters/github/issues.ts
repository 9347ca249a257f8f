import type { RestEndpointMethodTypes } from "@octokit/rest";
import { hasStatus, unlessMissing } from "./client.ts";
import type { Repository, User } from "./repository.ts";

type Listed<Name extends keyof RestEndpointMethodTypes["issues"]> =
  RestEndpointMethodTypes["issues"][Name]["response"]["data"];

export interface Labelling {
  id: number;
  at: string;
  by: User | null;
  /** Whether the issue's title has been changed since. */
  renamed: boolean;
}

/** The latest time that the label was applied, by this person or by anyone. */
export async function lastLabelling(
  { github: { octokit, pages } }: Repository,
  { issue, label, login }: { issue: number; label: string; login?: string },
): Promise<Labelling | undefined> {
  const events = await octokit.paginate(octokit.rest.issues.listEvents, { ...pages, issue_number: issue });
  const found = events.findLast(
    (one) =>
      one.event === "labeled" &&
      "label" in one &&
      one.label?.name === label &&
      (login === undefined || one.actor?.login === login),
  );
  if (!found) return undefined;
  const renamed = events.some(({ event, id }) => event === "renamed" && id > found.id);
  return { id: found.id, at: found.created_at, by: found.actor, renamed };
}

/** The issues, pull requests and comments of the whole repository that have changed since a time. */
export async function changedSince(
  { github: { octokit, pages } }: Repository,
  since: string,
): Promise<{ issues: Listed<"listForRepo">; comments: Listed<"listCommentsForRepo"> }> {
  const recent = { ...pages, since };
  return {
    issues: await octokit.paginate(octokit.rest.issues.listForRepo, { ...recent, state: "all" }),
    comments: await octokit.paginate(octokit.rest.issues.listCommentsForRepo, recent),
  };
}

/** False if the comment has been deleted. */
export async function reactTo({ github }: Repository, comment: number): Promise<boolean> {
  const reaction = { ...github.repo, comment_id: comment, content: "eyes" as const };
  try {
    await github.once(() => github.octokit.rest.reactions.createForIssueComment(reaction));
  } catch (error) {
    if (hasStatus(error, 404)) return false;
    // A locked conversation takes no reactions, which is no reason to disobey.
    if (!hasStatus(error, 403)) throw error;
  }
  return true;
}

export async function hasLabel({ github }: Repository, name: string): Promise<boolean> {
  return (await unlessMissing(github.octokit.rest.issues.getLabel({ ...github.repo, name }))) !== undefined;
}

export async function createLabel(repository: Repository, name: string): Promise<void> {
  const { github } = repository;
  const label = { name, color: "8250df", description: "Plan Council plans an issue that has this label" };
  await github.once<unknown>(
    () => github.octokit.rest.issues.createLabel({ ...github.repo, ...label }),
    async () => (await hasLabel(repository, name)) || undefined,
  );
}
