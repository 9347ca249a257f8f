import { editsOf } from "../../engine/edits.ts";
import type { LostBase } from "../../engine/forum.ts";
import type { Surroundings } from "../../engine/protocol.ts";
import { changedSinceSeal, type Halt, type Session } from "../../engine/session.ts";
import { unanswered } from "./choices.ts";
import { openBlockers } from "./ledger.ts";
import { next } from "./next.ts";
import type { State } from "./state.ts";

/** Where the work on a plan stands. */
export type Situation =
  | { kind: "running" }
  /** Steps are due, but no runner has the session. */
  | { kind: "paused" }
  | { kind: Halt["kind"]; reason: string }
  | { kind: "questions"; questions: string[] }
  | { kind: "rejected"; findings: string[] }
  /** `instructs`: a maintainer made the edit, so the next command takes it up. */
  | { kind: "edited"; paths: string[]; instructs: boolean }
  | { kind: "outside"; paths: string[] }
  | { kind: "deadlock"; blockers: string[] }
  /** A council on the pull request has yet to be decided. */
  | { kind: "debating"; councils: string[] }
  /** Instructions were given in passing, and wait for a command to take them up. */
  | { kind: "instructed"; count: number }
  | { kind: "passed" };

export function situationOf(
  session: Session<State>,
  { outside, undecided, unheard }: Surroundings,
): Situation {
  const { state, run } = session;
  if (run.halt) return run.halt;
  if (next(state).length > 0) return { kind: run.lease ? "running" : "paused" };
  if (state.phase === "questions") return { kind: "questions", questions: state.strategy?.questions ?? [] };
  if (state.phase !== "passed" || state.audit?.verdict !== "PASS") {
    return { kind: "rejected", findings: state.audit?.findings ?? [] };
  }
  const edited = changedSinceSeal(session);
  if (edited.length > 0) return { kind: "edited", paths: edited, instructs: editsOf(session).length > 0 };
  if (outside.length > 0) return { kind: "outside", paths: outside };
  const blockers = openBlockers(state.ledger).map(({ id }) => id);
  if (blockers.length > 0) return { kind: "deadlock", blockers };
  if (undecided.length > 0) return { kind: "debating", councils: undecided };
  return unheard > 0 ? { kind: "instructed", count: unheard } : { kind: "passed" };
}

/** Why a plan may not merge now. */
export type Hold =
  | Exclude<Situation, { kind: "passed" }>
  | LostBase
  | { kind: "retargeted"; from: string; to: string }
  | { kind: "changes-requested"; by: string[] }
  /** A maintainer's latest command was mistyped, or could not be followed. */
  | { kind: "misread"; by: string }
  | { kind: "issue-closed" }
  | { kind: "draft" }
  | { kind: "config"; problem: string }
  | { kind: "choices"; ids: string[] }
  | { kind: "manual" };

/** Nothing is lost when one of these is answered and not obeyed: the session already is as it asks. */
const HARMLESS = ["resume", "stop", "accept"];

/** The one place that decides whether a plan merges. */
export function gate(session: Session<State>, surroundings: Surroundings): Hold | "merge" {
  const { state, run } = session;
  const { lostBase, retargetedTo, changesRequestedBy, approvedBy, lastCommand, merge } = surroundings;
  if (lostBase) return lostBase;
  if (retargetedTo !== undefined) return { kind: "retargeted", from: state.base.ref, to: retargetedTo };
  const situation = situationOf(session, surroundings);
  if (situation.kind !== "passed") return situation;

  if (changesRequestedBy.length > 0) return { kind: "changes-requested", by: changesRequestedBy };
  if (lastCommand && !HARMLESS.includes(lastCommand.verb) && !run.handled.includes(lastCommand.id))
    return { kind: "misread", by: lastCommand.by };
  if (surroundings.issueClosed) return { kind: "issue-closed" };
  if (surroundings.redrafted) return { kind: "draft" };
  if (typeof merge === "object") return { kind: "config", problem: merge.problem };
  // An approval is not committed, since a new head could dismiss that very approval.
  const ids = approvedBy.length > 0 ? [] : unanswered(state).map(({ id }) => id);
  if (ids.length > 0) return { kind: "choices", ids };
  return merge === "manual" ? { kind: "manual" } : "merge";
}
