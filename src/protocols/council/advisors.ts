import { z } from "zod";
import type { Doc, Persona } from "../../engine/protocol.ts";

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
export const FACILITATOR_BRIEF: Doc = { template: "council/personas/facilitator", data: {} };

export const COUNCIL_ROLES = ["facilitator", "advisor"];

export function advisor(name: Advisor): Persona {
  return { name, tag: name, role: "advisor" };
}

export function advisorBrief(name: Advisor): Doc {
  return { template: `council/personas/${name}`, data: {} };
}
