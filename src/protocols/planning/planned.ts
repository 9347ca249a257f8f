import { Problem } from "../../engine/errors.ts";
import type { Session } from "../../engine/session.ts";
import { type Published, planIn, readPublished } from "../../plan/published.ts";
import type { Plan } from "../../plan/schema.ts";
import { PLAN_JSON } from "./files.ts";
import type { State } from "./state.ts";

/** A session's plan as people have it: what its plan.json says, which may have been edited since the merge. */
export interface Planned {
  id: string;
  session: Session<State>;
  plan: Plan;
  /** The commit that it was audited for. */
  base: string;
  /** Its requirements and constraints. */
  rules: Published["requirements"];
  /** In format 1 a trap was the whole plan's, so the step that has it now is only a guess. */
  looseTraps: boolean;
}

export function plannedIn(session: Session<State>): Planned {
  const { state, files } = session;
  const file = readPublished(files.get(PLAN_JSON));
  if ("problem" in file) throw new Problem(`Session ${state.id}: ${file.problem}.`);
  return {
    id: state.id,
    session,
    base: file.base,
    plan: planIn(file, state.plan),
    rules: [...file.requirements, ...file.constraints],
    looseTraps: file.steps.every(({ traps }) => traps === undefined),
  };
}

/** The ids under which its steps are known: those of the plans that it revises, and its own. */
export const namesOf = ({ session: { state } }: Planned): string[] => [...state.inherits, state.id];
