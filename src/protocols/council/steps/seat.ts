import { z } from "zod";
import { repeated, Text } from "../../../engine/reply.ts";
import { solo } from "../../../engine/route.ts";
import { doc, prompt } from "../../../engine/templates.ts";
import { Advisor, FACILITATOR, FACILITATOR_BRIEF } from "../advisors.ts";
import { FRAME, reading, SEATS } from "../files.ts";
import { isEmbedded, type State } from "../state.ts";

const SEATS_FOR = { narrow: 3, "several factors": 4, complex: 5 };

const Reply = z.object({
  rationale: Text,
  breadth: z.enum(["narrow", "several factors", "complex"]),
  seats: z.array(z.object({ reason: Text, name: Advisor })),
  unknownRoles: z.array(z.object({ asked: Text, nearest: Advisor })),
  stressTest: z.boolean(),
});
type Reply = z.infer<typeof Reply>;

export const seat = solo<State, "seated" | "unsure">({
  name: "seat",
  replies: { seat: Reply },
  persona: FACILITATOR,
  writes: [SEATS],
  number: (state) => (roleAnswer(state) ? 2 : 1),
  async run(input, state) {
    const answer = roleAnswer(state);
    const { rationale, seats, unknownRoles } = await input.ask({
      persona: FACILITATOR_BRIEF,
      ...reading(input, FRAME),
      job: prompt("council/seat", { answer }),
      reply: Reply,
      must: (given) => problemsOf(given),
    });
    if (unknownRoles.length > 0 && !answer && !isEmbedded(state)) {
      return (latest) => ({
        subject: "seat: a role to confirm",
        rationale,
        outcome: "unsure",
        state: { ...latest, question: { kind: "role", roles: unknownRoles } },
      });
    }
    return (latest) => ({
      subject: `seat: ${seats.map(({ name }) => name).join(", ")}`,
      rationale,
      files: { [SEATS]: doc("council/seats", { seats }) },
      outcome: "seated",
      state: { ...latest, seats },
    });
  },
});

function roleAnswer({ answers }: State): State["answers"][number] | null {
  return answers.find(({ question }) => question.kind === "role") ?? null;
}

function problemsOf({ breadth, seats, stressTest }: Reply): string[] {
  const names = seats.map(({ name }) => name);
  return [
    ...repeated("seats", names),
    ...(names.length === SEATS_FOR[breadth]
      ? []
      : [`"${breadth}" takes exactly ${SEATS_FOR[breadth]} advisors.`]),
    ...(stressTest && !names.includes("devils-advocate") ? ["A stress test needs devils-advocate."] : []),
  ];
}
