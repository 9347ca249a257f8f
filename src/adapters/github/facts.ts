import type { Facts, LostBase } from "../../engine/forum.ts";
import { unless, unlessMissing } from "./client.ts";
import { type Reviewed, reviewsOn } from "./pull.ts";
import type { Repository } from "./repository.ts";

/** A comparison lists no more files than this. */
const COMPARE_LIMIT = 300;

/** An approval that speaks of a choice, or has a reservation, does not take the plan as it stands. */
const QUALIFIED = /\b(Q[-‑–]?\d+|[BC]|options?|but|except|instead|unless)\b/i;

export interface Base {
  ref: string;
  commit: string;
}

/** What has become of a session's base, whose branch is now at `tip`. */
export async function lostBase(
  repository: Repository,
  { ref: branch, commit }: Base,
  tip: string | undefined,
): Promise<LostBase | undefined> {
  if (tip === undefined) return { kind: "base-deleted", branch };
  if (tip === commit) return undefined;
  // With no history in common, GitHub finds nothing to compare.
  const compared = await unlessMissing(repository.compare(commit, tip));
  return compared?.behind_by === 0 ? undefined : { kind: "base-rewritten", branch };
}

/** What merging `sha` would bring into the base besides the session's folder. */
export async function changesBeyond(
  { github }: Repository,
  { ref: branch }: Base,
  sha: string,
  folder: string,
): Promise<Pick<Facts, "outside" | "lostBase">> {
  const basehead = `${branch}...${sha}`;
  const { data } = await github.patiently(
    () => github.octokit.rest.repos.compareCommitsWithBasehead({ ...github.repo, basehead }),
    ({ status }) => status === 404,
  );
  // The list is optional, and its absence is no proof that nothing changed.
  const { files, commits } = data;
  if (!files) return { outside: ["(files that GitHub did not list)"], lostBase: undefined };
  const paths = files.flatMap(({ filename, previous_filename = filename }) => [filename, previous_filename]);
  const outside = [...new Set(paths)].filter((path) => !path.startsWith(`${folder}/`));
  if (files.length >= COMPARE_LIMIT) outside.push("(more files than GitHub lists)");

  // "Update branch" may have taken in commits that were purged since. Each line of history must start with ours.
  const listed = new Set(commits.map((commit) => commit.sha));
  const strays = commits.filter(
    ({ parents, commit }) =>
      !parents.some((parent) => listed.has(parent.sha)) && !/^Plan-Step: /m.test(commit.message),
  );
  const purged = outside.length === 0 && strays.length > 0;
  return { outside, lostBase: purged ? { kind: "base-rewritten", branch } : undefined };
}

/** As on GitHub's own page, a person's latest approval or request for changes stands, and a comment changes neither. */
export async function reviewersOf(
  repository: Repository,
  { number, sha, allowedBots }: { number: number; sha: string; allowedBots: readonly string[] },
): Promise<Pick<Facts, "changesRequestedBy" | "approvedBy">> {
  const standing = new Map<string, Reviewed>();
  for (const review of await reviewsOn(repository, number)) {
    const { user, state } = review;
    if (user && state !== "COMMENTED" && state !== "PENDING" && (await repository.trusts(user, allowedBots)))
      standing.set(user.login, review);
  }
  const who = (test: (review: Reviewed) => boolean): string[] =>
    [...standing].flatMap(([login, review]) => (test(review) ? login : []));
  return {
    changesRequestedBy: who(({ state }) => state === "CHANGES_REQUESTED"),
    approvedBy: who(
      ({ state, commit_id, body }) => state === "APPROVED" && commit_id === sha && !QUALIFIED.test(body),
    ),
  };
}

/** Whoever asks for a plan on an issue that is closed already knows that it is. */
export async function closedSince({ github }: Repository, issue: number, since: string): Promise<boolean> {
  const request = { ...github.repo, issue_number: issue };
  // One that was deleted, or transferred out of our reach, has no say.
  const data = (await unless([301, 403, 404, 410], github.octokit.rest.issues.get(request)))?.data;
  return data?.state === "closed" && (data.closed_at ?? since) >= since;
}
