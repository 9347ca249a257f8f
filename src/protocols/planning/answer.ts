import { z } from "zod";
import { Citation, citationProblems } from "../../context/citation.ts";
import { Text } from "../../engine/reply.ts";
import type { Session } from "../../engine/session.ts";
import type { Question, StepInput } from "../../engine/step.ts";
import { prompt } from "../../engine/templates.ts";
import { ARCHITECTURE, AUDIT } from "./files.ts";
import { authorsOf } from "./panel.ts";
import { ARCHITECT, officerBrief } from "./personas.ts";
import { reading } from "./reading.ts";
import { LineComment, type State } from "./state.ts";

export const Answer = LineComment.pick({ answer: true, citations: true }).extend({
  session: z.string(),
  costUsd: z.number(),
});
export type Answer = z.infer<typeof Answer>;

const Reply = z.object({ rationale: Text, answer: Text, citations: z.array(Citation) });

export async function answerQuestion(
  { state, files }: Session<State>,
  question: string,
  source: Pick<StepInput, "repo" | "scrub">,
): Promise<Question<z.infer<typeof Reply>>> {
  return {
    ...(await reading({ ...source, files }, state, {
      plans: { of: state.plan ? [] : authorsOf(state), round: state.rounds.current },
      files: [ARCHITECTURE, AUDIT],
      objections: state.ledger,
      instructions: state.instructions,
    })),
    persona: officerBrief(ARCHITECT),
    job: prompt("planning/answer", { question, moved: source.repo.commit !== state.base.commit }),
    reply: Reply,
    should: ({ citations }) => citationProblems(source, citations),
  };
}
