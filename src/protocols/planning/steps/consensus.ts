import { plural } from "../../../engine/reply.ts";
import type { StepKind } from "../../../engine/route.ts";
import { type Change, ORCHESTRATOR } from "../../../engine/step.ts";
import { doc } from "../../../engine/templates.ts";
import { measure, outcomeOf } from "../consensus.ts";
import { convene, DISPUTE } from "../deadlock.ts";
import { consensusFile } from "../files.ts";
import { described, openBlockers, standing } from "../ledger.ts";
import { reviewersOf } from "../panel.ts";
import { rosterOf, type State } from "../state.ts";

type Outcome = ReturnType<typeof outcomeOf>;

export const consensus: StepKind<State, Outcome> = {
  name: "consensus",
  roles: [],
  writes: ({ number }) => [consensusFile(number), DISPUTE],
  due: ({ rounds: { current: round } }) => [
    { id: `consensus-${round}`, persona: ORCHESTRATOR, round, run: async () => count },
  ],
};

function count(state: State): Change<State, Outcome> {
  const open = openBlockers(state.ledger);
  const signals = rosterOf(state).map(({ name }) => ({
    name,
    adopted: standing(state.ledger, "adopted").filter(({ author }) => author === name).length,
    strengths: state.reviews
      .filter(({ by }) => by === name)
      .reduce((sum, { strengths }) => sum + strengths, 0),
    yieldsTo: state.yields[name] ?? null,
    blockers: open.filter(({ raiser }) => raiser === name).length,
  }));
  const now = measure(
    open.map(({ id }) => id),
    signals
      .filter(({ name }) => reviewersOf(state).includes(name))
      .map(({ adopted, strengths, yieldsTo }) => adopted + strengths + (yieldsTo ? 2 : 0)),
    state.consensus,
  );
  const plans = { ...state.plans, ...state.refined };
  const counted = { ...state, plans, refined: {}, consensus: [...state.consensus, now] };
  const outcome = outcomeOf(counted.consensus, state.rounds.max);
  const rounds = outcome === "again" ? { ...state.rounds, current: now.round + 1 } : state.rounds;
  const after = outcome === "deadlock" ? convene(counted) : { files: {}, state: { ...counted, rounds } };
  const closed = state.ledger.filter((objection) => !open.includes(objection)).map(described);
  const page = doc("planning/consensus", { ...now, outcome, signals, closed, blockers: open.map(described) });
  return {
    subject: `consensus: ${now.level} in round ${now.round}, ${plural(open.length, "open blocker")}`,
    rationale: "",
    files: { ...after.files, [consensusFile(now.round)]: page },
    outcome,
    state: after.state,
  };
}
