import { z } from "zod";
import { onceEach, pluck, plural, Text } from "../../../engine/reply.ts";
import type { StepKind } from "../../../engine/route.ts";
import type { Step } from "../../../engine/step.ts";
import { doc, prompt } from "../../../engine/templates.ts";
import { planAfter, reviewFile } from "../files.ts";
import {
  enter,
  ledgerBefore,
  type Objection,
  ObjectionText,
  quoteProblems,
  Severity,
  standing,
  targetProblems,
  targetsOf,
} from "../ledger.ts";
import { atWork, begin, finish, partiesOf, peersOf } from "../panel.ts";
import { SPECIALIST, specialist, specialistBrief } from "../personas.ts";
import { reading } from "../reading.ts";
import { rosterOf, type Seat, type State } from "../state.ts";

const Reply = z.object({
  rationale: Text,
  plans: z.array(z.object({ strengths: z.array(Text), alignment: Text, author: z.string() })),
  objections: z.array(z.object({ ...ObjectionText.shape, severity: Severity })),
  positions: z.array(z.object({ text: Text, move: z.enum(["withdrawn", "held"]), id: z.string() })),
});
type Reply = z.infer<typeof Reply>;

export const review: StepKind<State, "done"> = {
  name: "review",
  roles: [SPECIALIST],
  writes: ({ who, number }) => [reviewFile(who, number)],
  conversations: (seats) => (seats > 1 ? seats : 0),
  enter: (state) => begin(state, "review"),
  due: (state) => atWork(state, "review").map((seat) => reviewStep(state, seat)),
};

function reviewStep(state: State, seat: Seat): Step<State, "done"> {
  const round = state.rounds.current;
  const { name } = seat;
  return {
    id: `review-${round}/${name}`,
    persona: specialist(name),
    round,
    async run(input) {
      const plans = partiesOf(state).map(
        (party) => [planAfter(input.files, party.name, round - 1), party.name] as const,
      );
      const targets = targetsOf(name, plans);
      const ledger = ledgerBefore(state.ledger, round, "review");
      const disputed = standing(ledger, "disputed");
      const own = disputed.filter(({ raiser }) => raiser === name).map(({ id }) => id);
      const peers = peersOf(state, name);

      const reply = await input.ask({
        persona: specialistBrief(seat, state.seating.custom),
        reading: reading(input, {
          files: plans.map(([file]) => file),
          objections: disputed,
          closed: ledger.filter((objection) => !disputed.includes(objection)),
        }),
        job: prompt("planning/review", {
          round,
          maxRounds: state.rounds.max,
          peers,
          own,
          targets: [...targets.keys()],
        }),
        ids: { plans: peers, positions: own },
        reply: Reply,
        must: (given) => [
          ...onceEach("plans", pluck(given.plans, "author"), peers),
          ...onceEach("positions", pluck(given.positions, "id"), own),
          ...targetProblems(given.objections, targets),
        ],
        should: (given) => quoteProblems(given.objections, input.files),
      });

      return (latest) => {
        const party = { round, raisedIn: "review" as const, raiser: name, targets };
        const { state: after, raised } = enter(latest, party, reply.positions, reply.objections);
        const review = {
          round,
          by: name,
          alignment: reply.plans.map(({ author, alignment }) => `${author}: ${alignment}`).join("\n\n"),
          strengths: reply.plans.flatMap(({ strengths }) => strengths).length,
        };
        return {
          subject: `review(${name}): ${tally(raised, reply)}`,
          rationale: reply.rationale,
          files: { [reviewFile(name, round)]: doc("planning/review", { ...reply, name, round, raised }) },
          ...finish({ ...after, reviews: inPanelOrder([...after.reviews, review], after) }, name, "review"),
        };
      };
    },
  };
}

/** A step that failed is committed after its peers, which must not show in the plan. */
function inPanelOrder(reviews: State["reviews"], state: State): State["reviews"] {
  const seat = (by: string): number => rosterOf(state).findIndex(({ name }) => name === by);
  return reviews.toSorted((a, b) => a.round - b.round || seat(a.by) - seat(b.by));
}

function tally(raised: readonly Objection[], { positions }: Reply): string {
  const counts = Severity.options.flatMap((severity) => {
    const count = raised.filter((objection) => objection.severity === severity).length;
    return count > 0 ? [plural(count, severity)] : [];
  });
  const moves = positions.map(({ id, move }) => `${move === "held" ? "holds" : "withdraws"} ${id}`);
  return [...moves, ...counts].join(", ") || "no objections";
}
