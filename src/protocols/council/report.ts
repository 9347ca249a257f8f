import { DIFF_LIMIT } from "../../context/diff.ts";
import { type Cost, costOf } from "../../engine/cost.ts";
import type { Halt, Session } from "../../engine/session.ts";
import { describedAnswers, lettersOf } from "./commands.ts";
import { branchOf, folderOf, sessionOf } from "./files.ts";
import { next } from "./next.ts";
import { present, type State } from "./state.ts";

/** A council in full, for its comment, the CLI and `--json`. */
export interface CouncilReport extends Omit<State, "answers" | "owed"> {
  /** Its name among all sessions: `council-<id>`. */
  session: string;
  situation: { kind: "running" | "paused" | "asking" | "decided" | "adjourned" } | Halt;
  branch: string;
  folder: string;
  answers: ReturnType<typeof describedAnswers>;
  /** Those of the open question. */
  letters: string[];
  present: string[];
  diffLimit: number;
  cost: Cost;
  leaseExpires: string | null;
}

export function reportOf(session: Session<State>): CouncilReport {
  const { state, run } = session;
  const { owed: _, ...rest } = state;
  return {
    session: sessionOf(state.id),
    situation: situationOf(session),
    ...rest,
    branch: branchOf(state.id),
    folder: folderOf(state.id),
    answers: describedAnswers(state),
    letters: state.question ? lettersOf(state.question) : [],
    present: present(state),
    diffLimit: DIFF_LIMIT,
    cost: costOf(run),
    leaseExpires: run.lease?.expires ?? null,
  };
}

function situationOf({ state, run }: Session<State>): CouncilReport["situation"] {
  if (run.halt) return run.halt;
  if (next(state).length > 0) return { kind: run.lease ? "running" : "paused" };
  if (state.question) return { kind: "asking" };
  return { kind: state.synthesis ? "decided" : "adjourned" };
}
