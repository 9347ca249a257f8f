import { createHash } from "node:crypto";
import { z } from "zod";
import type { Edit } from "../../plan/edits.ts";
import { type Plan, PlanStep } from "../../plan/schema.ts";
import { type State, StepMark } from "./state.ts";

const Named = StepMark.pick({ id: true, title: true });
type Named = z.infer<typeof Named>;

export const Revision = z.record(z.enum(["added", "changed", "dropped", "kept"]), z.array(Named));
export type Revision = z.infer<typeof Revision>;

const numberOf = ({ id }: Named): number => Number(id.slice("S-".length));

export function marksOf(steps: readonly PlanStep[] = []): StepMark[] {
  const digest = (step: PlanStep): string =>
    createHash("sha256")
      .update(JSON.stringify(PlanStep.parse(step)))
      .digest("hex")
      .slice(0, 16);
  return steps.map((step) => ({ id: step.id, title: step.title, digest: digest(step) }));
}

export function withPlan(state: State, plan: Plan): State {
  return { ...state, plan, stepsNumbered: Math.max(state.stepsNumbered, ...plan.steps.map(numberOf)) };
}

/** People refer to a chosen plan's steps and choices by id, so an id never moves to another, and a choice stays. */
export function idProblems(edits: readonly Edit[], { plan, stepsNumbered }: State): string[] {
  return edits.flatMap((edit) => {
    if (edit.op === "remove" && edit.in.startsWith("Q-"))
      return `${edit.in} is the maintainers' to answer, and stays.`;
    return plan && edit.op === "step" && numberOf(edit.step) <= stepsNumbered
      ? `${edit.step.id} has been used. Number new steps from S-${stepsNumbered + 1}.`
      : [];
  });
}

/** A step that is done is history, and more work on its files is a new step. */
export function builtProblems(after: Plan, { plan, built }: State): string[] {
  const [was, is] = [marksOf(plan?.steps), marksOf(after.steps)];
  const digest = (marks: StepMark[], id: string): string | undefined =>
    marks.find((one) => one.id === id)?.digest;
  return built
    .filter((id) => digest(was, id) !== digest(is, id))
    .map((id) => `${id} is done, and stays as it is. Further work needs a step of its own.`);
}

/** What has become of the steps since a maintainer last asked for a change. */
export function revisionOf({ plan, revised }: State): Revision | null {
  const steps = marksOf(plan?.steps);
  if (!revised) return null;
  const revision: Revision = { added: [], changed: [], dropped: [], kept: [] };
  for (const { id, title, digest } of steps) {
    const before = revised.find((step) => step.id === id);
    if (before) revision[before.digest === digest ? "kept" : "changed"].push({ id, title });
    else revision.added.push({ id, title });
  }
  for (const { id, title } of revised)
    if (!steps.some((step) => step.id === id)) revision.dropped.push({ id, title });
  return revision;
}
