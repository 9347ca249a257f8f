import { z } from "zod";
import { Text } from "../engine/reply.ts";

export const idLike = (letters: string): z.ZodString =>
  z.string().regex(new RegExp(`^${letters}-[1-9]\\d*$`), `must look like ${letters}-1`);

export const PlanStep = z.object({
  id: idLike("S"),
  title: Text,
  details: Text,
  files: z.array(z.object({ path: z.string(), action: z.enum(["create", "change", "delete"]) })),
  dependsOn: z.array(z.string()),
  covers: z.array(z.string()),
  doneWhen: z.string(),
  /** Argument lists, never shell strings. */
  commands: z.array(z.array(z.string())),
  permissions: z.object({ network: z.array(Text), secrets: z.array(Text), writesOutside: z.array(Text) }),
  phase: Text,
  owner: z.string(),
});
export type PlanStep = z.infer<typeof PlanStep>;

/** The part of the plan that the Implementation Engineer writes. */
export const Specs = z.object({
  steps: z.array(PlanStep).min(1),
  /** Requirements and constraints that hold throughout, rather than in one step. */
  planWide: z.array(z.object({ how: Text, id: z.string() })),
  breaking: z.boolean(),
});
export type Specs = z.infer<typeof Specs>;

const Statement = z.object({ id: z.string(), text: z.string() });

/** plan.json */
export const Plan = z.object({
  format: z.literal(1),
  session: z.string(),
  title: z.string(),
  base: z.string(),
  requirements: z.array(Statement),
  constraints: z.array(Statement),
  ...Specs.shape,
});
export type Plan = z.infer<typeof Plan>;

/** A person may have edited the file, so it is checked like any other input. */
export function readPlan(text: string | undefined): Plan | { problem: string } {
  try {
    return Plan.parse(JSON.parse(text ?? ""));
  } catch (error) {
    const why = error instanceof z.ZodError ? z.prettifyError(error) : "it is missing, or not JSON";
    return { problem: `plan.json cannot be read: ${why}` };
  }
}

type Described = PlanStep & { touches: { action: string; paths: string[] }[]; needsPermissions: boolean };

/** A step as templates show it. */
export function describedStep(step: PlanStep): Described {
  return {
    ...step,
    touches: (["create", "change", "delete"] as const)
      .map((action) => ({
        action,
        paths: step.files.filter((file) => file.action === action).map(({ path }) => path),
      }))
      .filter(({ paths }) => paths.length > 0),
    needsPermissions: Object.values(step.permissions).some((needs) => needs.length > 0),
  };
}
