import { z } from "zod";
import { costOf } from "../../engine/cost.ts";
import { Landing, type Surroundings } from "../../engine/forum.ts";
import type { Session } from "../../engine/session.ts";
import { Choice } from "../../plan/schema.ts";
import { Report as Common } from "../protocol.ts";
import { unanswered } from "./choices.ts";
import { Consensus } from "./consensus.ts";
import { branchOf, folderOf, MASTER_PLAN } from "./files.ts";
import { gate, Hold, Situation, situationOf } from "./gate.ts";
import { Described, described, dissent, openBlockers, standing } from "./ledger.ts";
import { onThePlan, workOf } from "./panel.ts";
import { Revision, revisionOf } from "./revision.ts";
import { route } from "./route.ts";
import { Depth, rosterOf, Seat, State, Verdict, Work } from "./state.ts";

/** A session in brief. The status comment, the CLI, `--json` and the Action's outputs all show this. */
export const Report = Common.extend({
  ...State.pick({ rounds: true, audits: true, base: true, previous: true, instructions: true }).shape,
  title: z.string(),
  phase: route.phase,
  /** Null until the Planner has chosen. */
  depth: Depth.nullable(),
  situation: Situation,
  /** Why it may not merge now. Null when it may, or has. */
  hold: Hold.nullable(),
  landing: Landing.nullable(),
  /** Null unless the audit is of the plan as it stands. */
  verdict: Verdict.nullable(),
  consensus: Consensus.nullable(),
  planPath: z.string().nullable(),
  choices: z.array(Choice.extend({ assumed: z.string().nullable() })),
  panel: z.array(Seat.extend(Work.shape)),
  ledger: z.array(Described),
  dissent: z.array(Described),
  changed: z.array(Described),
  /** What a deadlocked panel's council advised. */
  advice: z.string().nullable(),
  revision: Revision.nullable(),
});
export type Report = z.infer<typeof Report>;

export function reportOf(session: Session<State>, surroundings: Surroundings): Report {
  const { state, run, files } = session;
  const { id, rounds, audits, base, ledger } = state;
  const situation = situationOf(session, surroundings);
  const hold = surroundings.landing ? "merge" : gate(session, surroundings);
  const judged = ["passed", "deadlock", "debating", "instructed", "rejected"].includes(situation.kind);
  return {
    session: id,
    title: state.plan?.title ?? state.strategy?.title ?? state.request.title,
    situation,
    hold: hold === "merge" ? null : hold,
    verdict: judged ? (state.audit?.verdict ?? null) : null,
    consensus: state.consensus.at(-1) ?? null,
    landing: surroundings.landing ?? null,
    branch: branchOf(id),
    planPath: files.has(MASTER_PLAN) ? `${folderOf(id)}/${MASTER_PLAN}` : null,
    base,
    phase: route.phase.parse(state.phase),
    depth: state.strategy?.depth ?? null,
    rounds,
    audits,
    choices: unanswered(state),
    panel: rosterOf(state).map((seat) => ({ ...seat, ...workOf(state, seat.name) })),
    ledger: ledger.map(described),
    dissent: dissent([...new Set([...onThePlan(state), ...openBlockers(ledger)])]).map(described),
    changed: standing(onThePlan(state), "adopted").map(described),
    advice: state.council?.synthesis?.recommendation ?? null,
    previous: state.previous,
    instructions: state.instructions,
    revision: judged ? revisionOf(state) : null,
    cost: costOf(run),
    leaseExpires: run.lease?.expires ?? null,
  };
}
