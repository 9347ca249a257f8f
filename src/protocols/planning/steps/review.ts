import { z } from "zod";
import { onceEach, pluck, plural, Text } from "../../../engine/reply.ts";
import type { StepKind } from "../../../engine/route.ts";
import type { Step } from "../../../engine/step.ts";
import { doc, prompt } from "../../../engine/templates.ts";
import { planAfter, reviewFile } from "../files.ts";
import {
  ledgerBefore,
  type Objection,
  ObjectionText,
  quoteProblems,
  raise,
  Severity,
  standing,
  targetProblems,
  targetsOf,
  withPosts,
} from "../ledger.ts";
import { atWork, begin, contendersOf, finish, peersOf } from "../panel.ts";
import { SPECIALIST, specialist, specialistBrief } from "../personas.ts";
import { reading } from "../reading.ts";
import { rosterOf, type Seat, type State } from "../state.ts";

const Reply = z.object({
  rationale: Text,
  plans: z.array(z.object({ strengths: z.array(Text), author: z.string() })),
  objections: z.array(z.object({ ...ObjectionText.shape, severity: Severity })),
  positions: z.array(z.object({ text: Text, move: z.enum(["withdrawn", "held"]), id: z.string() })),
});
type Reply = z.infer<typeof Reply>;

export const review: StepKind<State, "done"> = {
  name: "review",
  replies: { review: Reply },
  roles: [SPECIALIST],
  writes: ({ who, number }) => [reviewFile(who, number)],
  conversations: (authors) => authors,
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
      const peers = peersOf(state, name);
      const targets = targetsOf(peers.map((peer) => [planAfter(input.files, peer, round - 1), peer]));
      const ledger = ledgerBefore(state.ledger, round, "review");
      const disputed = standing(ledger, "disputed");
      const own = disputed.flatMap(({ id, raiser }) => (raiser === name ? id : []));
      const files = [...targets.keys()];
      const reply = await input.ask({
        ...(await reading(input, state, {
          plans: { of: contendersOf(state), round: round - 1 },
          objections: disputed,
          closed: ledger.filter((objection) => !disputed.includes(objection)),
          instructions: state.instructions,
        })),
        persona: specialistBrief(seat, state.seating.custom),
        job: prompt("planning/review", { round, maxRounds: state.rounds.max, peers, own }),
        ids: { plans: peers, positions: own, file: files },
        reply: Reply,
        must: (given) => [
          ...onceEach("plans", pluck(given.plans, "author"), peers),
          ...onceEach("positions", pluck(given.positions, "id"), own),
          ...targetProblems(given.objections, targets),
        ],
        should: (given, [plans = ""]) => quoteProblems(given.objections, input.files, plans),
      });

      return (latest) => {
        const raised = raise(reply.objections, { round, raiser: name }, targets, latest.objectionsRaised);
        const posts = reply.positions.map((position) => ({ ...position, round, by: name }));
        const strengths = pluck(reply.plans, "strengths").flat().length;
        const reviews = [...latest.reviews, { round, by: name, alignment: reply.rationale, strengths }];
        const after = {
          ...latest,
          objectionsRaised: latest.objectionsRaised + raised.length,
          ledger: [...withPosts(latest.ledger, posts), ...raised],
          reviews: inPanelOrder(reviews, latest),
        };
        return {
          subject: `review(${name}): ${tally(raised, reply)}`,
          rationale: reply.rationale,
          files: { [reviewFile(name, round)]: doc("planning/review", { ...reply, name, round, raised }) },
          ...finish(after, name, "review"),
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
