import type { Command } from "../../engine/forum.ts";
import type { Change } from "../../engine/step.ts";
import { outlived } from "./choices.ts";
import { openBlockers } from "./ledger.ts";
import { marksOf } from "./revision.ts";
import type { Instruction, State } from "./state.ts";

export function instruct(
  state: State,
  { id, by }: Pick<Command, "id" | "by">,
  said: Pick<Instruction, "source" | "about" | "text" | "diff">,
): State {
  const instruction = { id: `I-${state.instructions.length + 1}`, command: id, by, ...said, change: null };
  // Each draft numbers its own choices, so until one is chosen a Q-n may mean another's question.
  const kept = state.plan ? instruction : outlived(instruction, state);
  return { ...state, instructions: [...state.instructions, kept] };
}

/** Allows at least `audits` more, and remembers the steps that the maintainer was looking at. */
export function reopened(state: State, audits: number): State {
  const atRest = state.phase === "passed" || state.phase === "failed";
  return {
    ...state,
    audits: { ...state.audits, max: Math.max(state.audits.max, state.audits.current + audits) },
    revised: state.plan && (atRest || !state.revised) ? marksOf(state.plan.steps) : state.revised,
  };
}

/** With no blocker left open, a council on the deadlock is needless too. */
export function redesign(state: State, audits: number): Pick<Change<State>, "state" | "outcome"> {
  return {
    state: reopened(state, audits),
    outcome: openBlockers(state.ledger).length > 0 ? "instructed" : "settled",
  };
}
