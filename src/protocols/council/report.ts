import { z } from "zod";
import { DIFF_LIMIT } from "../../context/diff.ts";
import { costOf } from "../../engine/cost.ts";
import { Halt, type Session } from "../../engine/session.ts";
import { Report } from "../protocol.ts";
import { DescribedAnswer, describedAnswers, lettersOf } from "./commands.ts";
import { folderOf, sessionOf } from "./files.ts";
import { route } from "./route.ts";
import { present, State } from "./state.ts";
import { usage } from "./usage.ts";

/** A council in full, for its comment, the CLI and `--json`. */
export const CouncilReport = Report.extend({
  ...State.omit({ owed: true }).shape,
  phase: route.phase,
  situation: z.union([
    z.object({ kind: z.enum(["running", "paused", "asking", "decided", "adjourned"]) }),
    Halt,
  ]),
  folder: z.string(),
  answers: z.array(DescribedAnswer),
  /** Those of the open question. */
  letters: z.array(z.string()),
  present: z.array(z.string()),
  diffLimit: z.int(),
});
export type CouncilReport = z.infer<typeof CouncilReport>;

export function reportOf(session: Session<State>): CouncilReport {
  const { state, run } = session;
  const { owed: _, ...rest } = state;
  return {
    session: sessionOf(state.id),
    situation: situationOf(session),
    ...rest,
    phase: route.phase.parse(state.phase),
    branch: usage.branchOf(state.id),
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
  if (route.next(state).length > 0) return { kind: run.lease ? "running" : "paused" };
  if (state.question) return { kind: "asking" };
  return { kind: state.synthesis ? "decided" : "adjourned" };
}
