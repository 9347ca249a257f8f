import { type Doc, doc } from "../../engine/templates.ts";
import { prerequisites } from "../../plan/checks.ts";
import { describedStep, type Plan, type PlanStep } from "../../plan/schema.ts";
import { decidedChoices, openChoices } from "./choices.ts";
import type { State } from "./state.ts";

/** Each step after those it depends on. */
export function inOrder(steps: readonly PlanStep[]): PlanStep[] {
  const depth = (step: PlanStep): number => prerequisites(step, steps).size;
  return steps.toSorted((a, b) => depth(a) - depth(b));
}

/** All that someone needs who takes up a step, and reads nothing else. */
export function stepIssue(
  state: State,
  plan: Plan,
  step: PlanStep,
  links: { planUrl: string; after: { number: number }[] },
): Doc {
  const rules = [...plan.requirements, ...plan.constraints];
  return doc("planning/step-issue", {
    ...links,
    step: describedStep(step),
    title: plan.title,
    base: plan.base.slice(0, 8),
    issue: state.request.issue,
    summary: state.overview?.summary ?? "",
    traps: state.overview?.traps ?? [],
    rules: rules.filter(({ id }) => step.covers.includes(id)),
    throughout: plan.planWide.map((one) => ({
      ...one,
      text: rules.find(({ id }) => id === one.id)?.text ?? "",
    })),
    assumed: openChoices(state),
    decided: decidedChoices(state),
    outOfScope: state.strategy?.outOfScope ?? [],
  });
}
