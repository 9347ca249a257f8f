import { z } from "zod";
import { plural, Text } from "../../../engine/reply.ts";
import type { StepKind } from "../../../engine/route.ts";
import type { Step } from "../../../engine/step.ts";
import { doc, prompt } from "../../../engine/templates.ts";
import { shownPlan } from "../../../plan/shown.ts";
import { draftFile } from "../files.ts";
import { atWork, authorsOf, begin, finish } from "../panel.ts";
import { SPECIALIST, specialist, specialistBrief } from "../personas.ts";
import { reading } from "../reading.ts";
import { askForPlan, limitsOf, WHOLE } from "../rework.ts";
import { rosterOf, type Seat, type State } from "../state.ts";

const Reply = z.object({ rationale: Text, ...WHOLE });

type Outcome = "done" | "alone";

export const draft: StepKind<State, Outcome> = {
  name: "draft",
  replies: { draft: Reply },
  roles: [SPECIALIST],
  writes: ({ who }) => [draftFile(who)],
  conversations: (authors) => authors,
  enter: (state) => begin(state, "draft"),
  due: (state) => atWork(state, "draft").map((seat) => draftStep(state, seat)),
};

function draftStep(state: State, seat: Seat): Step<State, Outcome> {
  const { name } = seat;
  const covers = [...(state.strategy?.requirements ?? []), ...(state.security?.constraints ?? [])];
  return {
    id: `draft/${name}`,
    persona: specialist(name),
    round: 1,
    async run(input) {
      const { reply, plan } = await askForPlan(input, state, {
        ...(await reading(input, state, { instructions: state.instructions })),
        persona: specialistBrief(seat, state.seating.custom),
        job: prompt("planning/draft", {
          rivals: authorsOf(state).length > 1,
          ...limitsOf(state),
        }),
        ids: { covers: covers.map(({ id }) => id) },
        reply: Reply,
        before: () => undefined,
      });
      return (latest) => ({
        subject: `draft(${name}): ${plural(plan.steps.length, "step")}; ${plan.title}`,
        rationale: reply.rationale,
        files: { [draftFile(name)]: doc("planning/draft", { name, plan: shownPlan(plan) }) },
        ...finish({ ...latest, plans: { ...latest.plans, [name]: plan } }, name, "draft"),
        // A lone specialist has nobody to review it.
        ...(rosterOf(latest).length === 1 && { outcome: "alone" }),
      });
    },
  };
}
