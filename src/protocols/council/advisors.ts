import { z } from "zod";
import type { Persona } from "../../engine/step.ts";
import { type Prompt, prompt } from "../../engine/templates.ts";

export const Advisor = z.enum([
  "pragmatic-engineer",
  "architect-advisor",
  "security-advocate",
  "product-mind",
  "devils-advocate",
  "the-thinker",
]);
export type Advisor = z.infer<typeof Advisor>;

export const FACILITATOR: Persona = { name: "facilitator", tag: "facilitator", role: "facilitator" };
export const FACILITATOR_BRIEF: Prompt = prompt("council/personas/facilitator");

/** The role of every seat on a council. */
export const ADVISOR = "advisor";

export function advisor(name: Advisor): Persona {
  return { name, tag: name, role: ADVISOR };
}

export function advisorBrief(name: Advisor): Prompt {
  return prompt(`council/personas/${name}`);
}
