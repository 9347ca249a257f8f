import { z } from "zod";
import { Text } from "../../../engine/reply.ts";
import { solo } from "../../../engine/route.ts";
import { doc, prompt } from "../../../engine/templates.ts";
import { Headings, translate } from "../../../engine/translate.ts";
import { FACILITATOR, FACILITATOR_BRIEF } from "../advisors.ts";
import { CONTEXT, FRAME, reading } from "../files.ts";
import { Frame, type State } from "../state.ts";

/** After this many answers, the facilitator must work with what it has. */
const MOST_QUESTIONS = 2;

const Reply = z.object({ rationale: Text, ...Frame.shape, unclear: Text.nullable(), inEnglish: z.boolean() });

export const frame = solo<State, "framed" | "unclear">({
  name: "frame",
  replies: { frame: Reply, headings: Headings },
  persona: FACILITATOR,
  writes: [FRAME],
  number: (state) => state.answers.length + 1,
  async run(input, state) {
    const { answers } = state;
    const mayAsk = answers.length < MOST_QUESTIONS;
    const { rationale, unclear, inEnglish, ...frame } = await input.ask({
      persona: FACILITATOR_BRIEF,
      ...reading(input, CONTEXT),
      job: prompt("council/frame", { answers, mayAsk }),
      reply: Reply,
    });
    const words = inEnglish ? {} : await translate(input, FACILITATOR, FACILITATOR_BRIEF, frame.dilemma);
    const text = mayAsk ? unclear : null;
    return (latest) => ({
      subject: text ? "frame: a question first" : `frame: ${frame.dilemma}`,
      rationale,
      words,
      files: { [FRAME]: doc("council/frame", { frame, answers, unclear: text }) },
      outcome: text ? "unclear" : "framed",
      state: text ? { ...latest, question: { kind: "unclear", text } } : { ...latest, frame },
    });
  },
});
