import { type Doc, doc } from "../../engine/templates.ts";
import type { Published } from "../../plan/published.ts";
import type { Plan, PlanStep } from "../../plan/schema.ts";
import { decidedChoices, openChoices } from "./choices.ts";
import { shownStep } from "./pages.ts";
import type { State } from "./state.ts";

/** All that someone needs who takes up a step, and reads nothing else. */
export function stepIssue(
  state: State,
  { plan, file }: { plan: Plan; file: Published },
  step: PlanStep,
  links: { planUrl: string; after: { number: number }[] },
): Doc {
  return doc("planning/step-issue", {
    ...links,
    plan,
    step: shownStep(step),
    base: file.base.slice(0, 8),
    issue: state.request.issue,
    rules: [...file.requirements, ...file.constraints].filter(({ id }) => step.covers.includes(id)),
    assumed: openChoices(state),
    decided: decidedChoices(state),
  });
}
