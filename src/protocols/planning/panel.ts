import { pluck } from "../../engine/reply.ts";
import { type Objection, standing } from "./ledger.ts";
import { rosterOf, type Seat, type State, type Work } from "./state.ts";

/** Up to this many seats, everyone reviews everyone. */
const SMALL_PANEL = 3;

const namesOf = (state: State): string[] => pluck(rosterOf(state), "name");

export const isQuick = ({ strategy }: State): boolean => strategy?.depth === "quick";

export function authorsOf(state: State): string[] {
  return namesOf(state).slice(0, isQuick(state) ? 1 : undefined);
}

export function reviewersOf(state: State): string[] {
  return namesOf(state).slice(isQuick(state) ? 1 : 0);
}

/** The authors who have not yielded. */
export function contendersOf(state: State): string[] {
  return authorsOf(state).filter((name) => !Object.hasOwn(state.yields, name));
}

/** The blockers that were open when this round began. */
function disputes(state: State): Objection[] {
  const open = state.consensus.find(({ round }) => round === state.rounds.current - 1)?.open ?? [];
  return state.ledger.filter(({ id }) => open.includes(id));
}

/** Whose plans a specialist reviews in this round. */
export function peersOf(state: State, name: string): string[] {
  const others = contendersOf(state).filter((peer) => peer !== name);
  if (state.rounds.current > 1) {
    const own = disputes(state).filter(({ raiser }) => raiser === name);
    return others.filter((peer) => pluck(own, "author").includes(peer));
  }
  const names = namesOf(state);
  const at = names.indexOf(name);
  return names.length <= SMALL_PANEL ? others : [...names, ...names].slice(at + 1, at + 3);
}

/** After the first round, only the parties to open blockers take part. */
function workersOf(state: State, work: keyof Work): string[] {
  if (state.rounds.current <= 1) return work === "review" ? reviewersOf(state) : authorsOf(state);
  return work === "review"
    ? pluck(disputes(state), "raiser")
    : pluck([...disputes(state), ...standing(state.ledger, "unanswered")], "author");
}

/** What a seat has no part in counts as complete. */
export function workOf(state: State, name: string): Work {
  const writing = authorsOf(state).includes(name) ? "pending" : "complete";
  const review = reviewersOf(state).includes(name) ? "pending" : "complete";
  return state.status[name] ?? { draft: writing, review, refine: writing };
}

export function begin(state: State, work: keyof Work): State {
  const status = { ...state.status };
  for (const name of workersOf(state, work)) status[name] = { ...workOf(state, name), [work]: "in_progress" };
  return { ...state, status };
}

export function atWork(state: State, work: keyof Work): Seat[] {
  return rosterOf(state).filter(({ name }) => state.status[name]?.[work] === "in_progress");
}

/** Marks one specialist done. The phase is done when the last of them is. */
export function finish(state: State, name: string, work: keyof Work): { state: State; outcome?: "done" } {
  const own: Work = { ...workOf(state, name), [work]: "complete" };
  const done = { ...state, status: { ...state.status, [name]: own } };
  return atWork(done, work).length > 0 ? { state: done } : { state: done, outcome: "done" };
}

/** The objections that bear on the plan. Those to a plan that was not chosen are only history. */
export function onThePlan(state: State): Objection[] {
  const lost = authorsOf(state).filter((name) => state.chosen !== null && name !== state.chosen);
  return state.ledger.filter(({ author }) => !lost.includes(author));
}
