import { prerequisites } from "../../plan/checks.ts";
import { describedSteps, type Plan, type PlanStep } from "../../plan/schema.ts";
import { decidedChoices, openChoices } from "./choices.ts";
import type { State } from "./state.ts";

/** Each step, after those it depends on, with all that someone needs who reads nothing else. */
export function assignments(state: State, plan: Plan): { step: PlanStep; data: object }[] {
  const { steps, planWide } = plan;
  const rules = [...plan.requirements, ...plan.constraints];
  const described = describedSteps(steps);
  const depth = (step: PlanStep): number => prerequisites(step, steps).size;
  return steps
    .toSorted((a, b) => depth(a) - depth(b))
    .map((step) => ({
      step,
      data: {
        step: described[steps.indexOf(step)],
        session: state.id,
        title: plan.title,
        base: plan.base.slice(0, 8),
        issue: state.request.issue,
        summary: state.overview?.summary ?? "",
        traps: state.overview?.traps ?? [],
        rules: rules.filter(({ id }) => step.covers.includes(id)),
        throughout: planWide.map(({ id, how }) => ({
          id,
          how,
          text: rules.find((rule) => rule.id === id)?.text ?? "",
        })),
        assumed: openChoices(state),
        decided: decidedChoices(state),
        outOfScope: state.strategy?.outOfScope ?? [],
      },
    }));
}
