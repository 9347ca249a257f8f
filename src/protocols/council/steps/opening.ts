import { z } from "zod";
import { Text } from "../../../engine/reply.ts";
import type { StepKind } from "../../../engine/route.ts";
import type { Step } from "../../../engine/step.ts";
import { doc, prompt } from "../../../engine/templates.ts";
import { ADVISOR, type Advisor, advisor, FACILITATOR } from "../advisors.ts";
import { openingFile, reading, SEATS } from "../files.ts";
import { Opening, present, type State } from "../state.ts";
import { hear, Judgement, type Outcome } from "../statement.ts";

const Reply = z.object({ rationale: Text, ...Opening.shape });

function yetToOpen(state: State): Advisor[] {
  return present(state).filter((name) => !state.openings.some((opening) => opening.name === name));
}

export const opening: StepKind<State, Outcome> = {
  name: "opening",
  replies: { opening: Reply, character: Judgement },
  roles: [ADVISOR, FACILITATOR.role],
  writes: ({ who }) => [openingFile(who)],
  due: (state) => yetToOpen(state).map((name) => openingStep(state, name)),
};

function openingStep(state: State, name: Advisor): Step<State, Outcome> {
  return {
    id: `opening/${name}`,
    persona: advisor(name),
    round: 1,
    run: (input) =>
      hear(input, state, name, {
        stage: "opening",
        // Only an advisor who is seated to challenge the others hears them first.
        ...reading(input, state.lateSeat ? "opening-" : SEATS),
        job: prompt("council/opening", { late: state.lateSeat }),
        reply: Reply,
        waiting: yetToOpen,
        record(latest, { rationale, ...said }) {
          const opening = { name, ...said };
          // A step that failed is committed after its peers, and still takes its own place.
          const openings = latest.seats.flatMap((seat) =>
            [...latest.openings, opening].filter((one) => one.name === seat.name),
          );
          return {
            subject: `opening(${name}): ${said.keyPoint}`,
            rationale,
            files: { [openingFile(name)]: doc("council/opening", { opening, level: "#" }) },
            state: { ...latest, openings },
          };
        },
      }),
  };
}
