import type { Objection } from "./ledger.ts";
import { rosterOf, type Seat, type State, type Work } from "./state.ts";

/** Up to this many seats, everyone reviews everyone. */
const SMALL_PANEL = 3;

/** The blockers that were open when this round began. */
function disputes(state: State): Objection[] {
  const open = state.consensus.find(({ round }) => round === state.rounds.current - 1)?.open ?? [];
  return state.ledger.filter(({ id }) => open.includes(id));
}

/** Who takes part in this round: everyone in the first, then the parties to open blockers. */
export function partiesOf(state: State): Seat[] {
  if (state.rounds.current <= 1) return rosterOf(state);
  const names = disputes(state).flatMap(({ raiser, author }) => [raiser, author]);
  return rosterOf(state).filter(({ name }) => names.includes(name));
}

/** Whose plans a specialist reviews in this round. */
export function peersOf(state: State, name: string): string[] {
  const names = rosterOf(state).map((seat) => seat.name);
  if (state.rounds.current > 1) {
    const own = disputes(state).filter(({ raiser, author }) => raiser === name || author === name);
    return names.filter(
      (peer) => peer !== name && own.some(({ raiser, author }) => raiser === peer || author === peer),
    );
  }
  if (names.length <= SMALL_PANEL) return names.filter((peer) => peer !== name);
  const at = names.indexOf(name);
  return [...names, ...names].slice(at + 1, at + 3);
}

export function begin(state: State, work: keyof Work): State {
  const status = { ...state.status };
  for (const { name } of partiesOf(state)) {
    const before = status[name] ?? { draft: "pending", review: "pending", refine: "pending" };
    status[name] = { ...before, refine: "pending", [work]: "in_progress" };
  }
  return { ...state, status };
}

export function atWork(state: State, work: keyof Work): Seat[] {
  return rosterOf(state).filter(({ name }) => state.status[name]?.[work] === "in_progress");
}

/** Marks one specialist done. The phase is done when the last of them is. */
export function finish(state: State, name: string, work: keyof Work): { state: State; outcome?: "done" } {
  const own = state.status[name];
  const done: State = own
    ? { ...state, status: { ...state.status, [name]: { ...own, [work]: "complete" } } }
    : state;
  return atWork(done, work).length > 0 ? { state: done } : { state: done, outcome: "done" };
}
