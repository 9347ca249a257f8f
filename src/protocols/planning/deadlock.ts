import { embed } from "../../engine/embed.ts";
import type { StepKind } from "../../engine/route.ts";
import type { Change } from "../../engine/step.ts";
import { doc } from "../../engine/templates.ts";
import { CONTEXT, SYNTHESIS } from "../council/files.ts";
import { route } from "../council/route.ts";
import { newCouncil } from "../council/steps/brief.ts";
import { CONSTRAINTS, planAfter, STRATEGY } from "./files.ts";
import { described, openBlockers } from "./ledger.ts";
import { contendersOf } from "./panel.ts";
import type { State } from "./state.ts";

const name = "council";
export const DISPUTE = `${name}/${CONTEXT}`;
export const ADVICE = `${name}/${SYNTHESIS}`;

/** Hands the blockers that the panel could not settle to a council. They are its dilemma, so it needs no frame. */
export function convene(state: State): Pick<Change<State>, "state" | "files"> {
  const open = openBlockers(state.ledger);
  const title = open.map(({ id, claim }) => `${id}: ${claim}`).join(" ");
  const matter = { title, by: state.request.by, commit: state.base.commit, hunks: {}, unread: [] };
  return {
    files: { [DISPUTE]: doc("planning/deadlock", { open: open.map(described) }) },
    state: {
      ...state,
      council: route.follow(newCouncil(state.id, { ...matter, kind: "deadlock" }), "framed"),
    },
  };
}

/** The council's steps, as steps of this session. */
export const deadlock: StepKind<State, "done"> = {
  name,
  roles: route.roles,
  writes: ({ rest }) => route.filesOf(rest).map((file) => `${name}/${file}`),
  due(state) {
    const { council, rounds } = state;
    if (!council) return [];
    return route.next(council).map((step) => ({
      ...embed<State, typeof council>(step, {
        name,
        route,
        background: (files) => [
          STRATEGY,
          CONSTRAINTS,
          ...contendersOf(state).map((author) => planAfter(files, author, rounds.current)),
        ],
        get: (outer) => outer.council ?? council,
        set: (outer, inner) => ({ ...outer, council: inner }),
      }),
      round: rounds.current,
    }));
  },
};
