import { z } from "zod";
import { Problem } from "./errors.ts";
import { Text } from "./reply.ts";
import type { Persona, StepInput } from "./step.ts";
import { type Prompt, prompt, type Words } from "./templates.ts";

export const Headings = z.object({ phrases: z.array(z.object({ translation: Text, number: z.int() })) });

/** Translates our headings once, for the whole session, into the language of `sample`. */
export async function translate(
  input: StepInput,
  persona: Persona,
  brief: Prompt,
  sample: string,
): Promise<Words> {
  try {
    const { phrases } = await input.ask({
      aside: { name: "headings", persona },
      persona: brief,
      job: prompt("headings", { phrases: input.phrases, sample }),
      reply: Headings,
    });
    return Object.fromEntries(
      input.phrases.map((phrase, index) => [
        phrase,
        phrases.find(({ number }) => number === index + 1)?.translation ?? phrase,
      ]),
    );
  } catch (error) {
    // English headings are no reason to lose the step.
    if (error instanceof Problem) return {};
    throw error;
  }
}
