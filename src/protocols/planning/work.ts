import { type Doc, doc } from "../../engine/templates.ts";
import { builtWith } from "../../plan/offers.ts";
import { prerequisites } from "../../plan/order.ts";
import { TRAILER } from "../../plan/progress.ts";
import type { Plan, PlanStep } from "../../plan/schema.ts";
import { shownStep } from "../../plan/shown.ts";
import { decidedChoices, openChoices } from "./choices.ts";
import type { Planned } from "./planned.ts";

/** What lies around a step. It changes as other steps do, while the step's own text stays the same. */
export interface Around {
  planUrl: string | null;
  /** The issues of the steps that it waits for. */
  after: readonly { number: number }[];
  done: readonly string[];
  /** The plan whose other steps are named, if that is not its own. */
  among?: Plan;
}

/** All that someone needs who takes up a step, and reads nothing else: in its issue, from `prompt` or over MCP. */
export function stepPrompt(
  { id, plan, base, rules, looseTraps, session: { state } }: Planned,
  step: PlanStep,
  { done, among = plan, ...links }: Around,
): Doc {
  const steps = builtWith(step, plan.steps, done);
  const isOwn = (other: PlanStep): boolean => steps.some((one) => one.id === other.id);
  const needed = among.steps.filter(isOwn).flatMap((one) => [...prerequisites(one, among.steps)]);
  const rest = among.steps.filter((other) => !isOwn(other));
  const earlier = rest.filter((other) => needed.includes(other) || done.includes(other.id));
  return doc("planning/step-prompt", {
    ...links,
    plan,
    steps: steps.map(shownStep),
    loose: looseTraps ? plan.steps.flatMap((other) => (isOwn(other) ? [] : other.traps)) : [],
    earlier,
    others: rest.filter((other) => !earlier.includes(other)),
    base: base.slice(0, 8),
    issue: state.request.issue,
    rules: rules.filter((rule) => steps.some(({ covers }) => covers.includes(rule.id))),
    assumed: openChoices(state),
    decided: decidedChoices(state),
    trailers: steps.map((one) => `${TRAILER}: ${id}/${one.id}`).join("\n"),
  });
}
