import type { Commented } from "../../../adapters/github/events.ts";
import { stepIssueAt } from "../../../adapters/github/step-issues.ts";
import { closedBy, pullSays, type Says } from "../../../adapters/github/work.ts";
import { type StepRef, trailersIn } from "../../../plan/progress.ts";
import { shownStep } from "../../../plan/shown.ts";
import { planning } from "../../../protocols/planning/protocol.ts";
import type { Request } from "../../../protocols/request.ts";
import { visible } from "../../../text/index.ts";
import { claimedOf } from "../../check.ts";
import type { Current, MergedPlans } from "../../plans.ts";
import { isWithheld } from "../../withheld.ts";
import { sessionAt } from "../forums/pull.ts";
import { type Host, peek } from "../host.ts";
import { plansOnBase } from "./base.ts";

/** Each costs a request. */
const MOST_ISSUES = 30;

/** The steps whose trailer a pull request carries, and the issues that it closes. A template's hidden example is neither. */
export function namedIn(
  { repository }: Host,
  { body, messages }: Says,
): { steps: StepRef[]; issues: number[] } {
  const text = [visible(body), ...messages].join("\n");
  return { steps: trailersIn(text), issues: [...new Set(closedBy(repository, text))] };
}

/** The steps that a pull request says it builds. */
export async function stepsOfPull(host: Host, number: number): Promise<StepRef[]> {
  const { steps, issues } = namedIn(host, await pullSays(host.repository, number));
  for (const issue of issues.slice(0, MOST_ISSUES)) {
    const found = await stepIssueAt(host.repository, issue);
    if (found) steps.push({ plan: found.plan, step: found.step });
  }
  return steps;
}

/** Those steps as the base has them, and as far as a model may read them. */
export async function buildsOf(host: Host, number: number): Promise<NonNullable<Request["builds"]>> {
  const refs = await stepsOfPull(host, number);
  if (refs.length === 0) return [];
  const plans = await plansOnBase(host);
  const builds: NonNullable<Request["builds"]>[number][] = [];
  for (const { planned, steps } of (await claimedOf(refs, (id) => plans.current(id))).found) {
    if (await isWithheld(host, host.mirror.git, plans.commit, planned.id)) continue;
    for (const step of steps) {
      const rules = planned.rules.filter(({ id }) => step.covers.includes(id));
      builds.push({ plan: planned.id, step: shownStep(step), rules });
    }
  }
  return builds;
}

/** The plan that a command is about: that of this issue or pull request, or that whose `steps` it is for. */
export async function subjectOf(
  host: Host,
  event: Commented,
): Promise<{ id: string; steps: string[] } | undefined> {
  const { onPull, issue } = event;
  const own = await sessionAt(host, planning, event);
  if (own !== undefined && (await peek(host, planning, own))) return { id: own, steps: [] };
  const refs = onPull
    ? await stepsOfPull(host, issue.number)
    : [(await stepIssueAt(host.repository, issue.number)) ?? []].flat();
  const id = refs[0]?.plan;
  return id === undefined
    ? undefined
    : { id, steps: refs.flatMap(({ plan, step }) => (plan === id ? step : [])) };
}

/** The merged plan that a session is, or that it revises. */
export async function mergedBehind(host: Host, plans: MergedPlans, id: string): Promise<Current | undefined> {
  const merged = await plans.current(id);
  const revised = merged ? undefined : (await peek(host, planning, id))?.state.inherits.at(-1);
  return revised === undefined ? merged : plans.current(revised);
}
