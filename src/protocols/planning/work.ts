import { type Doc, doc } from "../../engine/templates.ts";
import type { PlanStep } from "../../plan/schema.ts";
import { shownStep } from "../../plan/shown.ts";
import { decidedChoices, openChoices } from "./choices.ts";
import type { Planned } from "./planned.ts";

/** All that someone needs who takes up a step, and reads nothing else. */
export function stepIssue(
  { id, plan, base, rules, session: { state } }: Planned,
  step: PlanStep,
  links: { planUrl: string; after: readonly { number: number }[] },
): Doc {
  return doc("planning/step-issue", {
    ...links,
    id,
    plan,
    step: shownStep(step),
    base: base.slice(0, 8),
    issue: state.request.issue,
    rules: rules.filter((rule) => step.covers.includes(rule.id)),
    assumed: openChoices(state),
    decided: decidedChoices(state),
  });
}
