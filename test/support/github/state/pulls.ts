import { diff, type FileDiff } from "../git/diff.ts";
import { type LoggedCommit, log, mergeBase } from "../git/history.ts";
import { found, invalid, Refusal } from "../refusal.ts";
import { ACTIONS_BOT } from "./access.ts";
import { newIssue, setState } from "./issues.ts";
import { lags } from "./lag.ts";
import type { Pull, Repository } from "./model.ts";

export interface NewPull {
  title: string;
  body?: string | null;
  head: string;
  base: string;
  draft?: boolean;
  /** The head of a fork's branch, which exists here only as the pull request's ref. */
  forkSha?: string;
}

export function pullRef(number: number): string {
  return `refs/pull/${number}/head`;
}

export function findPull(repo: Repository, number: number): Pull {
  return found(repo.pulls.find((pull) => pull.number === number));
}

export function headOwner(repo: Repository, pull: Pull): string {
  return pull.fork ? pull.by : repo.owner;
}

export function openPull(repo: Repository, input: NewPull, by: string): Pull {
  if (by === ACTIONS_BOT && !repo.settings.actionsMayOpenPulls) {
    throw new Refusal(403, "GitHub Actions is not permitted to create or approve pull requests.");
  }
  const { head, base, draft = false } = input;
  if (draft && repo.settings.draftsOff)
    throw invalid("PullRequest", "Draft pull requests are not supported in this repository.");
  const fork = input.forkSha !== undefined;
  const baseSha = existing("base", repo.git.branch(base));
  const known = lags(repo, `head ${head}`) ? undefined : repo.git.branch(head);
  const headSha = existing("head", input.forkSha ?? known);
  if (!fork && openFrom(repo, head, base)) {
    throw invalid("PullRequest", `A pull request already exists for ${repo.owner}:${head}.`);
  }
  const common = mergeBase(repo.git, baseSha, headSha);
  if (!common) throw invalid("PullRequest", `The ${head} branch has no history in common with ${base}`);
  if (common === headSha) throw invalid("PullRequest", `No commits between ${base} and ${head}`);
  const issue = newIssue(repo, input.title, input.body, by);
  const pull = {
    ...issue,
    head,
    base,
    headSha,
    baseSha,
    fork,
    draft,
    merged: false,
    reviews: [],
    threads: [],
  };
  repo.pulls.push(pull);
  repo.git.setRef(pullRef(pull.number), headSha);
  return pull;
}

export function setPullState(repo: Repository, pull: Pull, state: Pull["state"], by: string): void {
  if (state === "open" && pull.state === "closed") {
    const refuse = (why: string) => invalid("PullRequest", `state cannot be changed. ${why}`, "state");
    if (pull.merged) throw refuse("The pull request has already been merged.");
    if (!pull.fork && !repo.git.branch(pull.head)) throw refuse(`The ${pull.head} branch has been deleted.`);
    if (!pull.fork && openFrom(repo, pull.head, pull.base)) {
      throw refuse(`There is already an open pull request from ${pull.head} to ${pull.base}.`);
    }
  }
  setState(repo, pull, state, by);
  followBranches(repo);
}

/** Called after anything that may have moved a branch. Deleting one closes its pull requests. */
export function followBranches(repo: Repository): void {
  for (const pull of repo.pulls.filter(({ state }) => state === "open")) {
    const head = pull.fork ? repo.git.ref(pullRef(pull.number)) : repo.git.branch(pull.head);
    const base = repo.git.branch(pull.base);
    if (!head || !base) {
      setState(repo, pull, "closed", repo.owner);
      continue;
    }
    if (head !== pull.headSha) repo.git.setRef(pullRef(pull.number), head);
    pull.headSha = head;
    pull.baseSha = base;
  }
}

export function filesOf(repo: Repository, pull: Pull, commit = pull.headSha): FileDiff[] {
  return diff(repo.git, pull.baseSha, commit);
}

export function commitsOf(repo: Repository, pull: Pull): LoggedCommit[] {
  return log(repo.git, pull.baseSha, pull.headSha);
}

function openFrom(repo: Repository, head: string, base: string): boolean {
  return repo.pulls.some(
    (pull) => pull.state === "open" && !pull.fork && pull.head === head && pull.base === base,
  );
}

function existing(field: string, sha: string | undefined): string {
  if (!sha)
    throw new Refusal(422, "Validation Failed", [{ resource: "PullRequest", field, code: "invalid" }]);
  return sha;
}
