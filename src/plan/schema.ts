import { type ZodType, z } from "zod";
import { Citation } from "../context/citation.ts";
import { Text } from "../engine/reply.ts";

// In every list that a model writes, the item ends on a short field: after long prose, lists get cut short.

export const idLike = (letters: string): z.ZodString =>
  z.string().regex(new RegExp(`^${letters}-[1-9]\\d*$`), `must look like ${letters}-1`);

export const Ids = z.array(z.string());
export const Touched = z.array(
  z.object({ path: z.string(), action: z.enum(["create", "change", "delete"]) }),
);
export const Permissions = z.object({
  network: z.array(Text),
  secrets: z.array(Text),
  writesOutside: z.array(Text),
});
/** Argument lists, never shell strings. */
export const Commands = z.array(z.array(z.string()));

/** The first option is the recommendation, and the steps assume it. */
export const Choice = z.object({ question: Text, options: z.array(Text).min(2).max(3), id: idLike("Q") });
export type Choice = z.infer<typeof Choice>;

/** Something in today's code that would mislead an implementer, with the passage that shows it. */
export const Trap = z.object({ fact: Text, ...Citation.shape });
const LocatedTrap = Trap.extend({ line: z.int().nullable().optional() });

const stepWith = <T extends ZodType>(trap: T) =>
  z.object({
    title: Text,
    files: Touched,
    details: Text,
    traps: z.array(trap),
    /** Each is a case with its expected result. */
    tests: z.array(Text),
    dependsOn: Ids,
    /** The steps without which it would leave the project broken. */
    shipsWith: Ids,
    covers: Ids,
    permissions: Permissions,
    id: idLike("S"),
  });

const planWith = <S extends ZodType>(step: S) =>
  z.object({
    title: Text,
    summary: Text,
    choices: z.array(Choice),
    behaviour: z.string(),
    steps: z.array(step).min(1),
    verify: Commands,
    notDoing: z.array(Text),
    risks: z.array(Text),
    breaking: z.boolean(),
  });

/** A plan as a model writes it. Code finds each trap's line. */
export const DraftStep = stepWith(Trap);
export const Draft = planWith(DraftStep);

/** A draft, a refined plan, the chosen one, and all that is rendered from them. */
export const PlanStep = stepWith(LocatedTrap);
export type PlanStep = z.infer<typeof PlanStep>;
export const Plan = planWith(PlanStep);
export type Plan = z.infer<typeof Plan>;
