import type { Git } from "../../adapters/git/git.ts";
import { changes, type LoggedCommit, mergeBase } from "../../adapters/git/history.ts";
import { readFolder } from "../../adapters/git/repo.ts";
import { LOG_FILE, STATUS_FILE } from "../../engine/session.ts";
import { folderOf } from "../../protocols/planning/files.ts";
import { planning } from "../../protocols/planning/protocol.ts";
import { branches } from "./archive.ts";

/** A planning session's place in a repository's history. */
export interface Trail {
  /** The session's commits, and people's among them, oldest first. Empty when they are not in this clone. */
  commits: LoggedCommit[];
  /** What the branch changed is the difference between these two. Undefined when that cannot be known. */
  span: { from: string; to: string } | undefined;
  /** The commit that brought the plan into HEAD as one: a merge or a squash. */
  landed: LoggedCommit | undefined;
  /** The commits in HEAD that touched the folder from then on, oldest first. */
  since: LoggedCommit[];
}

export async function trailOf(git: Git, id: string, where: string, baseRef: string): Promise<Trail> {
  const folder = folderOf(id);
  const line = async (range: string, paths: string[] = [], ...flags: string[]): Promise<LoggedCommit[]> =>
    (await changes(git, ["--first-parent", ...flags, "--end-of-options", range, "--", ...paths])).reverse();
  const added = ["--first-parent", "--diff-filter=A", "--no-renames", "--end-of-options"];
  const adding = async (tip: string): Promise<LoggedCommit | undefined> =>
    (await changes(git, [...added, tip, "--", `${folder}/${STATUS_FILE}`])).at(-1);
  const isBrief = (commit: LoggedCommit | undefined): boolean =>
    commit?.step === "brief" && commit.session === id;

  // The plan may have come through several merges, as into a release branch and then into this one.
  const merged = where === "HEAD";
  let tip = where;
  let landed: LoggedCommit | undefined;
  let first = await adding(tip);
  while (first?.parents[1]) {
    landed = first;
    tip = first.parents[1];
    first = await adding(tip);
  }
  const squashed = merged && !isBrief(first);
  if (squashed) {
    landed = first;
    tip = (await squashedFrom(git, id, landed)) ?? "";
    first = tip ? await adding(tip) : undefined;
  }

  const start = first?.parents[0];
  let commits = start ? await line(`${start}..${tip}`) : [];
  // After a fast-forward or a rebase, the trail runs straight on into other work.
  if (merged && !landed)
    commits = commits.slice(0, commits.findLastIndex(({ session }) => session === id) + 1);
  const last = commits.at(-1)?.sha;
  const after = landed?.parents[0] ?? last;
  const since = merged && after ? await line(`${after}..HEAD`, [folder]) : [];

  const target = landed?.parents[0];
  if (landed && target) return { commits, landed, since, span: { from: target, to: landed.sha } };
  if (!start || !last) return { commits, landed, since, span: undefined };
  // What a branch has taken in from its base is not its own doing.
  const base = merged
    ? undefined
    : ((await git.resolve(`origin/${baseRef}`)) ?? (await git.resolve(baseRef)));
  const synced = base && commits.some(({ parents }) => parents.length > 1);
  const from = synced ? await mergeBase(git, base, last) : start;
  return { commits, landed, since, span: { from, to: last } };
}

/** Where GitHub keeps the commits that it squashed, going by the number that ends the subject. */
export function pullRefOf(squash: LoggedCommit | undefined): string | undefined {
  const number = /\(#(\d+)\)$/.exec(squash?.subject ?? "")?.[1];
  return number && `refs/pull/${number}/head`;
}

async function squashedFrom(
  git: Git,
  id: string,
  squash: LoggedCommit | undefined,
): Promise<string | undefined> {
  const refs = (await branches(git, planning)).flatMap((branch) => (branch.id === id ? branch.ref : []));
  const pullRef = pullRefOf(squash);
  if (!squash || !pullRef) return refs[0];
  if (await git.resolve(pullRef)) return pullRef;

  // A branch that was fetched while the panel was at work would make the rest of the log look forged.
  const logAt = async (commit: string): Promise<string> =>
    (await readFolder(git, commit, folderOf(id))).get(LOG_FILE) ?? "";
  const merged = await logAt(squash.sha);
  for (const ref of refs) {
    const log = await logAt(ref);
    if (log === merged || !merged.startsWith(log)) return ref;
  }
  return undefined;
}
