import { embed } from "../../engine/embed.ts";
import type { Change, Step } from "../../engine/protocol.ts";
import { CONTEXT, SYNTHESIS } from "../council/files.ts";
import { next } from "../council/next.ts";
import { newCouncil } from "../council/state.ts";
import { CONSTRAINTS, planAfter, STRATEGY } from "./files.ts";
import { described, openBlockers } from "./ledger.ts";
import { partiesOf } from "./panel.ts";
import type { State } from "./state.ts";

export const COUNCIL = "council";
export const ADVICE = `${COUNCIL}/${SYNTHESIS}`;

/** Hands the blockers that the panel could not settle to a council. */
export function convene(state: State): Pick<Change<State>, "state" | "files"> {
  const open = openBlockers(state.ledger);
  const title = open.map(({ id, claim }) => `${id}: ${claim}`).join(" ");
  const matter = { title, by: state.request.by, commit: state.base.commit, hunks: {}, unread: [] };
  return {
    files: {
      [`${COUNCIL}/${CONTEXT}`]: { template: "planning/deadlock", data: { open: open.map(described) } },
    },
    state: { ...state, phase: "council", council: newCouncil(state.id, { ...matter, kind: "deadlock" }) },
  };
}

/** The council's steps that are due, as steps of this session. When it ends, the Architect begins. */
export function councilSteps(state: State): Step<State>[] {
  const { council, rounds } = state;
  if (!council) return [];
  return next(council).map((step) => ({
    ...embed<State, typeof council>(step, {
      name: COUNCIL,
      background: (files) => [
        STRATEGY,
        CONSTRAINTS,
        ...partiesOf(state).map(({ name }) => planAfter(files, name, rounds.current)),
      ],
      get: (outer) => outer.council ?? council,
      set: (outer, inner) => ({
        ...outer,
        council: inner,
        phase: next(inner).length > 0 ? "council" : "architecture",
      }),
    }),
    round: rounds.current,
  }));
}
