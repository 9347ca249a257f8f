import { z } from "zod";
import { prerequisites, shipment } from "./order.ts";
import { StepStatus } from "./progress.ts";
import type { Plan, PlanStep } from "./schema.ts";

/**
 * The step and all that must be built with it, as they are listed: those that ship with it, and any that lie
 * between them. Handed over one by one, each would wait for another.
 */
export function builtWith(step: PlanStep, steps: readonly PlanStep[], done: readonly string[]): PlanStep[] {
  const open = steps.filter((one) => one === step || !done.includes(one.id));
  const tied = open.map((one) => ({
    id: one.id,
    dependsOn: [...one.dependsOn, ...shipment(one, open).map(({ id }) => id)],
  }));
  const reaches = (from: string, to: string): boolean =>
    tied.some((one) => one.id === from && [...prerequisites(one, tied)].some(({ id }) => id === to));
  return open.filter(({ id }) => reaches(step.id, id) && reaches(id, step.id));
}

/** Why a step cannot be taken up. The reason may lie in a step that is built with it. */
export const Held = StepStatus.pick({ blockedBy: true, drift: true, pulls: true, branches: true }).extend({
  step: z.string(),
  why: StepStatus.shape.status.exclude(["ready"]),
});
export type Held = z.infer<typeof Held>;

/** One piece of work: `step` is the first of `steps`. */
export interface Offer {
  step: PlanStep;
  steps: PlanStep[];
}

/** What can be taken up now, among the steps that are `named`, or among all. */
export function offersOf(
  plan: Plan,
  statuses: readonly StepStatus[],
  named: readonly string[],
): { offers: Offer[]; held: Held[] } {
  const done = statuses.flatMap(({ id, status }) => (status === "done" ? id : []));
  const offers: Offer[] = [];
  const held: Held[] = [];
  for (const asked of plan.steps.filter(({ id }) => named.length === 0 || named.includes(id))) {
    const steps = done.includes(asked.id) ? [asked] : builtWith(asked, plan.steps, done);
    const ids = steps.map(({ id }) => id);
    const own = statuses.filter(({ id }) => ids.includes(id));
    const facts = {
      blockedBy: [...new Set(own.flatMap(({ blockedBy }) => blockedBy))].filter((id) => !ids.includes(id)),
      drift: own.flatMap(({ drift }) => drift),
      pulls: [...new Set(own.flatMap(({ pulls }) => pulls))],
      branches: [...new Set(own.flatMap(({ branches }) => branches))],
    };
    const reasons = [
      ["done", done.includes(asked.id)],
      ["in_progress", facts.pulls.length + facts.branches.length > 0],
      ["stale", facts.drift.length > 0],
      ["blocked", facts.blockedBy.length > 0],
    ] as const;
    const why = reasons.find(([, holds]) => holds)?.[0];
    const [step = asked] = steps;
    if (why) held.push({ step: asked.id, why, ...facts });
    else if (offers.every((offer) => offer.step !== step)) offers.push({ step, steps });
  }
  return { offers, held };
}
