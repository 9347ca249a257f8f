import { type Cost, costOf } from "../../engine/cost.ts";
import type { Landing } from "../../engine/forum.ts";
import type { Surroundings } from "../../engine/protocol.ts";
import type { Session } from "../../engine/session.ts";
import { unanswered } from "./choices.ts";
import type { Consensus } from "./consensus.ts";
import { branchOf, folderOf, MASTER_PLAN } from "./files.ts";
import { gate, type Hold, type Situation, situationOf } from "./gate.ts";
import { described, dissent, standing } from "./ledger.ts";
import { type Revision, revisionOf } from "./revision.ts";
import { rosterOf, type State, type Verdict, type Work } from "./state.ts";

type Described = ReturnType<typeof described>;

/** A session in brief. The status comment, the CLI, `--json` and the Action's outputs all show this. */
export interface Report
  extends Pick<State, "phase" | "rounds" | "audits" | "base" | "previous" | "instructions"> {
  session: string;
  title: string;
  branch: string;
  situation: Situation;
  /** Why it may not merge now. Null when it may, or has. */
  hold: Hold | null;
  landing: Landing | null;
  /** Null unless the audit is of the plan as it stands. */
  verdict: Verdict | null;
  consensus: Consensus | null;
  planPath: string | null;
  choices: ReturnType<typeof unanswered>;
  panel: ({ name: string; focus: string } & Partial<Work>)[];
  ledger: Described[];
  dissent: Described[];
  changed: Described[];
  /** What a deadlocked panel's council advised. */
  advice: string | null;
  revision: Revision | null;
  cost: Cost;
  leaseExpires: string | null;
}

export function reportOf(session: Session<State>, surroundings: Surroundings): Report {
  const { state, run, files } = session;
  const { id, phase, rounds, audits, base, ledger } = state;
  const situation = situationOf(session, surroundings);
  const hold = surroundings.landing ? "merge" : gate(session, surroundings);
  const judged = ["passed", "deadlock", "debating", "instructed", "rejected"].includes(situation.kind);
  return {
    session: id,
    title: state.strategy?.title ?? state.request.title,
    situation,
    hold: hold === "merge" ? null : hold,
    verdict: judged ? (state.audit?.verdict ?? null) : null,
    consensus: state.consensus.at(-1) ?? null,
    landing: surroundings.landing ?? null,
    branch: branchOf(id),
    planPath: files.has(MASTER_PLAN) ? `${folderOf(id)}/${MASTER_PLAN}` : null,
    base,
    phase,
    rounds,
    audits,
    choices: unanswered(state),
    panel: rosterOf(state).map((seat) => ({
      ...seat,
      ...(state.status[seat.name] ?? { draft: "pending", review: "pending", refine: "pending" }),
    })),
    ledger: ledger.map(described),
    dissent: dissent(ledger).map(described),
    changed: standing(ledger, "adopted").map(described),
    advice: state.council?.synthesis?.recommendation ?? null,
    previous: state.previous,
    instructions: state.instructions,
    revision: judged ? revisionOf(state) : null,
    cost: costOf(run),
    leaseExpires: run.lease?.expires ?? null,
  };
}
