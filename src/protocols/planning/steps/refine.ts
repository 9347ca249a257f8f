import { z } from "zod";
import { citationProblems, locate } from "../../../context/citation.ts";
import { onceEach, pluck, Text } from "../../../engine/reply.ts";
import type { StepKind } from "../../../engine/route.ts";
import type { Step } from "../../../engine/step.ts";
import { doc, prompt } from "../../../engine/templates.ts";
import { planAfter, refinedFile, reviewFile } from "../files.ts";
import {
  enter,
  ledgerBefore,
  ObjectionText,
  quoteProblems,
  standing,
  targetProblems,
  targetsOf,
} from "../ledger.ts";
import { atWork, begin, finish, partiesOf } from "../panel.ts";
import { SPECIALIST, specialist, specialistBrief } from "../personas.ts";
import { reading } from "../reading.ts";
import type { Seat, State } from "../state.ts";
import { Proposal } from "./draft.ts";

const Move = z.enum(["adopted", "declined"]);

const Reply = z.object({
  rationale: Text,
  answers: z.array(z.object({ text: Text, move: Move, id: z.string() })),
  plan: Proposal,
  changes: z.array(Text),
  agreements: z.array(z.object({ point: Text, peer: z.string() })),
  concerns: z.array(ObjectionText),
});
type Reply = z.infer<typeof Reply>;

export const refine: StepKind<State, "done"> = {
  name: "refine",
  roles: [SPECIALIST],
  writes: ({ who, number }) => [refinedFile(who, number)],
  conversations: (seats) => (seats > 1 ? seats : 0),
  enter: (state) => begin(state, "refine"),
  due: (state) => atWork(state, "refine").map((seat) => refineStep(state, seat)),
};

function refineStep(state: State, seat: Seat): Step<State, "done"> {
  const round = state.rounds.current;
  const { name } = seat;
  return {
    id: `refine-${round}/${name}`,
    persona: specialist(name),
    round,
    async run(input) {
      const parties = partiesOf(state).map((party) => party.name);
      const plans = parties.map((party) => [planAfter(input.files, party, round - 1), party] as const);
      const targets = targetsOf(name, plans);
      const ledger = ledgerBefore(state.ledger, round, "refine");
      const unanswered = standing(ledger, "unanswered");
      const owed = unanswered.filter(({ author }) => author === name).map(({ id }) => id);

      const reply = await input.ask({
        persona: specialistBrief(seat, state.seating.custom),
        reading: reading(input, {
          files: [...plans.map(([file]) => file), ...parties.map((party) => reviewFile(party, round))],
          // This round's objections are in the reviews already.
          objections: unanswered.filter((objection) => objection.round < round),
          closed: ledger.filter((objection) => objection.round < round && !unanswered.includes(objection)),
        }),
        job: prompt("planning/refine", {
          round,
          owed,
          own: planAfter(input.files, name, round - 1),
          targets: [...targets.keys()],
        }),
        ids: { answers: owed },
        reply: Reply,
        must: (given) => [
          ...onceEach("answers", pluck(given.answers, "id"), owed),
          ...targetProblems(given.concerns, targets),
          ...given.agreements
            .filter(({ peer }) => peer === name || !parties.includes(peer))
            .map(({ peer }) => `agreements names "${peer}", who is not one of your peers in this round.`),
        ],
        should: async (given) => [
          ...(await citationProblems(input, given.plan.facts)),
          ...quoteProblems(given.concerns, input.files),
        ],
      });
      const plan = { ...reply.plan, facts: await locate(input, reply.plan.facts) };

      return (latest) => {
        const concerns = reply.concerns.map((concern) => ({ ...concern, severity: "concern" as const }));
        const party = { round, raisedIn: "refine" as const, raiser: name, targets };
        const { state: after, raised } = enter(latest, party, reply.answers, concerns);
        const agreed = (after.agreements[name] ?? 0) + reply.agreements.length;
        return {
          subject: `refine(${name}): ${tally(reply)}`,
          rationale: reply.rationale,
          files: {
            [refinedFile(name, round)]: doc("planning/refined", { ...reply, seat, round, plan, raised }),
          },
          ...finish({ ...after, agreements: { ...after.agreements, [name]: agreed } }, name, "refine"),
        };
      };
    },
  };
}

function tally({ answers }: Reply): string {
  const parts = Move.options.flatMap((move) => {
    const ids = answers.filter((answer) => answer.move === move).map(({ id }) => id);
    return ids.length > 0 ? [`${move} ${ids.join(", ")}`] : [];
  });
  return parts.join("; ") || "nothing to answer";
}
