import { z } from "zod";
import { onceEach, pluck, Text } from "../../../engine/reply.ts";
import { solo } from "../../../engine/route.ts";
import { doc, prompt } from "../../../engine/templates.ts";
import { FACILITATOR, FACILITATOR_BRIEF } from "../advisors.ts";
import { POSITIONS, reading } from "../files.ts";
import { present, Shift, type State } from "../state.ts";

const Reply = z.object({ rationale: Text, shifts: z.array(Shift) });

export const positions = solo<State>({
  name: "positions",
  replies: { positions: Reply },
  persona: FACILITATOR,
  writes: [POSITIONS],
  round: () => 2,
  async run(input, state) {
    const advisors = present(state);
    const { rationale, shifts } = await input.ask({
      persona: FACILITATOR_BRIEF,
      ...reading(input, "rebuttal-"),
      job: prompt("council/positions", { advisors }),
      ids: { shifts: advisors },
      reply: Reply,
      must: (given) => onceEach("shifts", pluck(given.shifts, "advisor"), advisors),
    });
    return (latest) => ({
      subject: `positions: ${shifts.filter(({ kind }) => kind !== "unchanged").length} of ${shifts.length} moved`,
      rationale,
      files: { [POSITIONS]: doc("council/positions", { shifts, level: "#" }) },
      outcome: "done",
      state: { ...latest, shifts },
    });
  },
});
