import { z } from "zod";
import { onceEach, Text } from "../../../engine/reply.ts";
import type { StepKind } from "../../../engine/route.ts";
import type { Step } from "../../../engine/step.ts";
import { doc, prompt } from "../../../engine/templates.ts";
import { FACILITATOR, FACILITATOR_BRIEF } from "../advisors.ts";
import { POSITIONS, reading } from "../files.ts";
import { present, Shift, type State } from "../state.ts";

const Reply = z.object({ rationale: Text, shifts: z.array(Shift) });

export const positions: StepKind<State, "done"> = {
  name: "positions",
  roles: [FACILITATOR.role],
  writes: () => [POSITIONS],
  due: (state) => [positionsStep(state)],
};

function positionsStep(state: State): Step<State, "done"> {
  return {
    id: "positions",
    persona: FACILITATOR,
    round: 2,
    async run(input) {
      const advisors = present(state);
      const { rationale, shifts } = await input.ask({
        persona: FACILITATOR_BRIEF,
        reading: reading(input, "rebuttal-"),
        job: prompt("council/positions", { advisors }),
        ids: { shifts: advisors },
        reply: Reply,
        must: (given) =>
          onceEach(
            "shifts",
            given.shifts.map(({ advisor }) => advisor),
            advisors,
          ),
      });
      return (latest) => ({
        subject: `positions: ${shifts.filter(({ kind }) => kind !== "unchanged").length} of ${shifts.length} moved`,
        rationale,
        files: { [POSITIONS]: doc("council/positions", { shifts, level: "#" }) },
        outcome: "done",
        state: { ...latest, shifts },
      });
    },
  };
}
