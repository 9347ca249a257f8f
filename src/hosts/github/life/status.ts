import { openPullsSay } from "../../../adapters/github/work.ts";
import { type StepStatus, statusOf } from "../../../plan/progress.ts";
import { namesOf } from "../../../protocols/planning/planned.ts";
import { standingOf } from "../../../protocols/planning/refresh.ts";
import type { Current, MergedPlans } from "../../plans.ts";
import type { Host } from "../host.ts";
import { issuesOf, tipOn } from "./base.ts";
import { namedIn } from "./subject.ts";

/** Where each step of a merged plan stands, with its issue and the open pull requests that build it. */
export async function statusesOf(
  host: Host,
  { plans, current }: { plans: MergedPlans; current: Current },
): Promise<StepStatus[]> {
  const names = namesOf(current);
  const issues = await issuesOf(host.repository, plans, names);
  const pulls = (await openPullsSay(host.repository)).map((says) => ({ ...says, ...namedIn(host, says) }));
  return statusOf(current.plan, await standingOf(current, tipOn(host, plans.commit)), (id) => {
    const issue = issues.find(({ step }) => step === id)?.number;
    const building = pulls.filter(
      ({ steps, issues }) =>
        issues.includes(issue ?? 0) || steps.some(({ plan, step }) => step === id && names.includes(plan)),
    );
    return { issue: issue ?? null, pulls: building.map(({ number }) => number) };
  });
}
