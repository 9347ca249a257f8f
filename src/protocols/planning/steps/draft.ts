import { z } from "zod";
import { Citation, citationProblems, locate } from "../../../context/citation.ts";
import { plural, Text } from "../../../engine/reply.ts";
import type { StepKind } from "../../../engine/route.ts";
import type { Step } from "../../../engine/step.ts";
import { doc, prompt } from "../../../engine/templates.ts";
import { draftFile } from "../files.ts";
import { atWork, begin, finish } from "../panel.ts";
import { SPECIALIST, specialist, specialistBrief } from "../personas.ts";
import { reading } from "../reading.ts";
import { rosterOf, type Seat, type State } from "../state.ts";

/** Something true of today's code, with the passage that shows it. */
export const Fact = z.object({ fact: Text, ...Citation.shape });
export type Fact = z.infer<typeof Fact>;

/** One specialist's plan, drafted or refined. */
export const Proposal = z.object({
  summary: Text,
  facts: z.array(Fact),
  approach: Text,
  steps: z.array(z.object({ text: Text, phase: Text })).min(1),
  dependencies: z.array(Text),
  risks: z.array(Text),
  alternatives: z.array(Text),
});
export type Proposal = z.infer<typeof Proposal>;

const Reply = z.object({ rationale: Text, plan: Proposal });

type Outcome = "done" | "alone";

export const draft: StepKind<State, Outcome> = {
  name: "draft",
  roles: [SPECIALIST],
  writes: ({ who }) => [draftFile(who)],
  conversations: (seats) => seats,
  enter: (state) => begin(state, "draft"),
  due: (state) => atWork(state, "draft").map((seat) => draftStep(state, seat)),
};

function draftStep(state: State, seat: Seat): Step<State, Outcome> {
  return {
    id: `draft/${seat.name}`,
    persona: specialist(seat.name),
    round: 1,
    async run(input) {
      const { rationale, plan } = await input.ask({
        persona: specialistBrief(seat, state.seating.custom),
        reading: reading(input),
        job: prompt("planning/draft"),
        reply: Reply,
        should: (given) => citationProblems(input, given.plan.facts),
      });
      const facts = await locate(input, plan.facts);
      return (latest) => ({
        subject: `draft(${seat.name}): ${plural(plan.steps.length, "step")}, ${plural(plan.risks.length, "risk")}`,
        rationale,
        files: {
          [draftFile(seat.name)]: doc("planning/draft", { seat, plan: { ...plan, facts } }),
        },
        ...finish(latest, seat.name, "draft"),
        // A lone specialist has nobody to review it.
        ...(rosterOf(latest).length === 1 && { outcome: "alone" }),
      });
    },
  };
}
