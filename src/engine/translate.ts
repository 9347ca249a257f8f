import { z } from "zod";
import { Problem } from "./errors.ts";
import type { Desk, Doc, Persona } from "./protocol.ts";
import { Text } from "./reply.ts";
import type { Words } from "./session.ts";

const Reply = z.object({ phrases: z.array(z.object({ translation: Text, number: z.int() })) });

/** Translates our headings once, for the whole session, into the language of `sample`. */
export async function translate(desk: Desk, persona: Persona, brief: Doc, sample: string): Promise<Words> {
  try {
    const { phrases } = await desk.ask({
      aside: { name: "headings", persona },
      persona: brief,
      job: { template: "headings", data: { phrases: desk.phrases, sample } },
      reply: Reply,
    });
    return Object.fromEntries(
      desk.phrases.map((phrase, index) => [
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
