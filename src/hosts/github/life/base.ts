import type { Repository } from "../../../adapters/github/repository.ts";
import { type Filed, isDone, issueOf, stepIssuesSince } from "../../../adapters/github/step-issues.ts";
import { commitsSince } from "../../../adapters/github/work.ts";
import type { Sign, Tip } from "../../../engine/tip.ts";
import { signsIn } from "../../../plan/progress.ts";
import { MergedPlans } from "../../plans.ts";
import { tipAt } from "../../tip.ts";
import { baseOf, type Host, sourceOf } from "../host.ts";

/** A step is done when a commit on the branch says so, or its issue is closed as completed. */
export function tipOn(host: Host, commit: string): Tip {
  const { repository } = host;
  return tipAt(commit, sourceOf(host), host.runtime, async (since, sessions) => {
    const commits = await commitsSince(repository, since, commit);
    const built = await signsIn(commits, sessions, (merge, kept) => commitsSince(repository, kept, merge));
    return [...built, ...(await signsOfIssues(repository, await plansAt(host, commit), sessions))];
  });
}

/** The issues of a plan's steps, by the ids of all its revisions. Only a merged plan has any. */
export async function issuesOf(
  repository: Repository,
  plans: MergedPlans,
  names: readonly string[],
): Promise<Filed[]> {
  const first = await plans.session(names[0] ?? "");
  const all = first ? await stepIssuesSince(repository, first.run.since) : [];
  return all.filter((issue) => issue === issueOf(all, names, issue.step));
}

export async function signsOfIssues(...plan: Parameters<typeof issuesOf>): Promise<Sign[]> {
  return (await issuesOf(...plan)).map((issue) => ({ step: issue.step, done: isDone(issue) }));
}

export async function plansAt({ mirror }: Host, commit: string): Promise<MergedPlans> {
  await mirror.fetch(commit);
  return new MergedPlans(mirror.git, commit);
}

/** The plans on the branch that plans are made for. Neither a pull request nor the branch that it is for has a say. */
export async function plansOnBase(host: Host): Promise<MergedPlans> {
  return plansAt(host, (await baseOf(host)).commit);
}
