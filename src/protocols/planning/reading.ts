import type { StepInput } from "../../engine/step.ts";
import { type Prompt, prompt } from "../../engine/templates.ts";
import { CONSTRAINTS, planAfter, STRATEGY } from "./files.ts";
import { described, type Objection } from "./ledger.ts";
import { type Instruction, rosterOf, type State } from "./state.ts";

export interface Reading {
  /** Those that do not exist are passed over. */
  files?: readonly (string | undefined)[];
  /** Shown with their evidence and answers. */
  objections?: readonly Objection[];
  /** Shown in a line each, so that reading does not grow with the rounds. */
  closed?: readonly Objection[];
  instructions?: readonly Instruction[];
}

/** What a step reads of its session: the strategy, the constraints and the log, and then what it names. */
export function reading(
  input: StepInput,
  { files = [], objections = [], closed = [], instructions = [] }: Reading = {},
): Prompt {
  const present = [STRATEGY, CONSTRAINTS, ...files].flatMap((name) => {
    const text = name && input.files.get(name);
    return text ? [{ name, text }] : [];
  });
  return prompt("planning/reading", {
    log: input.log,
    files: present,
    objections: objections.map(described),
    closed: closed.map(described),
    instructions,
  });
}

/** Each specialist's plan as the panel left it. */
export function finalPlans(input: StepInput, state: State): string[] {
  return rosterOf(state).map(({ name }) => planAfter(input.files, name, state.rounds.current));
}

/** Why a step that has run before runs again. */
export function findingsOf(state: State): string[] {
  return state.audit?.findings ?? [];
}
