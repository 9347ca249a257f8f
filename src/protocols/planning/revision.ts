import { createHash } from "node:crypto";
import { z } from "zod";
import type { PlanStep } from "../../plan/schema.ts";
import { type State, StepMark } from "./state.ts";

const Named = StepMark.pick({ id: true, title: true });
type Named = z.infer<typeof Named>;

export const Revision = z.record(z.enum(["added", "changed", "dropped", "kept"]), z.array(Named));
export type Revision = z.infer<typeof Revision>;

const numberOf = ({ id }: Named): number => Number(id.slice("S-".length));

export function withSteps(state: State, steps: readonly PlanStep[]): State {
  const digest = (step: PlanStep): string =>
    createHash("sha256").update(JSON.stringify(step)).digest("hex").slice(0, 16);
  return {
    ...state,
    steps: steps.map((step) => ({ id: step.id, title: step.title, digest: digest(step) })),
    stepsNumbered: Math.max(state.stepsNumbered, ...steps.map(numberOf)),
  };
}

/** People refer to steps by id, so an id never moves to another step. */
export function idProblems(steps: readonly Named[], state: State): string[] {
  return steps.flatMap((step) => {
    const namesakes = state.steps.filter(({ title }) => title === step.title).map(({ id }) => id);
    if (namesakes.length > 0 && !namesakes.includes(step.id)) {
      return `"${step.title}" was ${namesakes[0]}, and must keep that id.`;
    }
    const known = [...state.steps, ...(state.revised ?? [])].some(({ id }) => id === step.id);
    return known || numberOf(step) > state.stepsNumbered
      ? []
      : `${step.id} was a step that has been dropped. Number new steps from S-${state.stepsNumbered + 1}.`;
  });
}

/** What has become of the steps since a maintainer last asked for a change. */
export function revisionOf({ steps, revised }: State): Revision | null {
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
