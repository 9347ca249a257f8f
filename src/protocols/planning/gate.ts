import { z } from "zod";
import { editsOf } from "../../engine/edits.ts";
import { LostBase, type Surroundings } from "../../engine/forum.ts";
import { changedSinceSeal, Halt, type Session } from "../../engine/session.ts";
import { Drifted } from "../../engine/tip.ts";
import { unanswered } from "./choices.ts";
import { openBlockers } from "./ledger.ts";
import { route } from "./route.ts";
import type { State } from "./state.ts";

const Names = z.array(z.string());
const kind = <const K extends string, F extends z.ZodRawShape>(name: K, fields: F) =>
  z.object({ kind: z.literal(name), ...fields });

const Unfinished = z.discriminatedUnion("kind", [
  kind("running", {}),
  /** Steps are due, but no runner has the session. */
  kind("paused", {}),
  Halt,
  kind("questions", { questions: Names }),
  kind("rejected", { findings: Names }),
  /** `instructs`: a maintainer made the edit, so the next command takes it up. */
  kind("edited", { paths: Names, instructs: z.boolean() }),
  kind("outside", { paths: Names }),
  kind("deadlock", { blockers: Names }),
  /** A council on the pull request has yet to be decided. */
  kind("debating", { councils: Names }),
  /** Instructions were given in passing, and wait for a command to take them up. */
  kind("instructed", { count: z.int() }),
]);

/** Where the work on a plan stands. */
export const Situation = z.discriminatedUnion("kind", [Unfinished, kind("passed", {})]);
export type Situation = z.infer<typeof Situation>;

export function situationOf(
  session: Session<State>,
  { outside, undecided, unheard }: Surroundings,
): Situation {
  const { state, run } = session;
  if (run.halt) return run.halt;
  if (route.next(state).length > 0) return { kind: run.lease ? "running" : "paused" };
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
export const Hold = z.discriminatedUnion("kind", [
  Unfinished,
  LostBase,
  kind("drifted", { problems: z.array(Drifted) }),
  kind("retargeted", { from: z.string(), to: z.string() }),
  kind("changes-requested", { by: Names }),
  /** A maintainer's latest command was mistyped, or could not be followed. */
  kind("misread", { by: z.string() }),
  kind("issue-closed", {}),
  kind("draft", {}),
  kind("config", { problem: z.string() }),
  kind("choices", { ids: Names }),
  kind("manual", {}),
]);
export type Hold = z.infer<typeof Hold>;

/** Nothing is lost when one of these is answered and not obeyed: the session already is as it asks. */
const HARMLESS = ["resume", "accept", "refresh"];

/** The one place that decides whether a plan merges. */
export function gate(session: Session<State>, surroundings: Surroundings): Hold | "merge" {
  const { state, run } = session;
  const { lostBase, retargetedTo, changesRequestedBy, approvedBy, lastCommand, merge } = surroundings;
  if (lostBase) return lostBase;
  if (retargetedTo !== undefined) return { kind: "retargeted", from: state.base.ref, to: retargetedTo };
  const situation = situationOf(session, surroundings);
  if (situation.kind !== "passed") return situation;
  if (surroundings.drift.length > 0) return { kind: "drifted", problems: surroundings.drift };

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
