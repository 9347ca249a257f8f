import { z } from "zod";
import type { Question, StepInput } from "../../engine/step.ts";
import { checkPlan, located, MOST_FILES_PER_STEP, rewritingProblems } from "../../plan/checks.ts";
import { applyEdits, Edit } from "../../plan/edits.ts";
import { lengthProblems, WORDS } from "../../plan/length.ts";
import { Draft, type Plan } from "../../plan/schema.ts";
import { builtProblems } from "./revision.ts";
import type { State } from "./state.ts";

/** The part of a reply that makes the next version of a plan: edits, or a whole plan where there is none to edit. */
export type Rework = { edits: Edit[] } | { plan: Plan };
export const EDITS = { edits: z.array(Edit) };
export const WHOLE = { plan: Draft };

/** For the brief of whoever writes a whole plan. It aims short, since code and the review add to it. */
export function limitsOf({ strategy }: State): { aim: number; mostFiles: number } {
  return { aim: WORDS[strategy?.size ?? "large"] * 0.9, mostFiles: MOST_FILES_PER_STEP };
}

function reworked(before: Plan | undefined, reply: Rework): ReturnType<typeof applyEdits> {
  if ("plan" in reply) return reply.plan;
  return before ? applyEdits(before, reply.edits) : { problems: ["There is no such plan to edit."] };
}

export async function faultsOf(plan: Plan, state: State, input: StepInput): Promise<string[]> {
  return (await checkPlan(plan, state, input)).flatMap(({ problems }) => problems);
}

interface Asking<R> extends Omit<Question<R>, "should"> {
  /** The plan that the reply's edits are to. */
  before(reply: R): Plan | undefined;
  /** For a reply whose plan will not be used, or that a maintainer may have asked to make longer. */
  unchecked?(reply: R): boolean;
  anyLength?: boolean;
}

/**
 * Asks for the next version of a plan. Edits that do not apply fail the step. What code's checks find goes
 * back to the author too, but is let through in the end: the audit runs them again, and they rule out a PASS.
 */
export async function askForPlan<R extends Rework>(
  input: StepInput,
  state: State,
  { before, unchecked, anyLength, ...question }: Asking<R>,
): Promise<{ reply: R; plan: Plan }> {
  const reply = await input.ask<R>({
    ...question,
    async must(given) {
      const plan = reworked(before(given), given);
      const own = (await question.must?.(given)) ?? [];
      if ("problems" in plan) return [...own, ...plan.problems];
      return [...own, ...builtProblems(plan, state), ...rewritingProblems(plan, input)];
    },
    async should(given) {
      const plan = reworked(before(given), given);
      if ("problems" in plan || unchecked?.(given)) return [];
      const tooLong = anyLength ? [] : lengthProblems(plan, state.strategy?.size ?? "large", before(given));
      return [...(await faultsOf(plan, state, input)), ...tooLong];
    },
  });
  const plan = reworked(before(reply), reply);
  if ("problems" in plan) throw new Error(plan.problems.join(" "));
  return { reply, plan: await located(plan, input, state.built) };
}
