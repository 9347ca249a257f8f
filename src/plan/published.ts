import { z } from "zod";
import { Text } from "../engine/reply.ts";
import { inOrder, shipment } from "./order.ts";
import { Commands, Plan, PlanStep } from "./schema.ts";

const Statement = z.object({ id: z.string(), text: z.string() });

/** plan.json. Keys are only ever added, so the optional ones are those that its first files lack. */
export const Published = z.object({
  format: z.literal(1),
  session: z.string(),
  base: z.string(),
  requirements: z.array(Statement),
  constraints: z.array(Statement),
  ...Plan.partial({
    summary: true,
    choices: true,
    behaviour: true,
    verify: true,
    notDoing: true,
    risks: true,
  }).shape,
  steps: z
    .array(
      PlanStep.partial({ traps: true, tests: true, shipsWith: true }).extend({
        doneWhen: z.string(),
        commands: Commands,
        /** The same for steps that must ship together. */
        phase: Text,
        owner: z.string(),
      }),
    )
    .min(1),
  /** Requirements and constraints that hold throughout, rather than in one step. */
  planWide: z.array(z.object({ how: Text, id: z.string() })),
});
export type Published = z.infer<typeof Published>;

type About = Pick<Published, "session" | "base" | "requirements" | "constraints">;

export function publish(plan: Plan, about: About, owner: string): Published {
  const steps = plan.steps.map((step) => ({
    ...step,
    doneWhen: step.tests.map((test) => `- ${test}`).join("\n") || `${step.title}, and the commands pass.`,
    commands: plan.verify,
    phase: shipment(step, plan.steps)[0]?.title,
    owner,
  }));
  return Published.parse({ format: 1, ...about, ...plan, steps, planWide: [] });
}

/** A person may have edited the file, so it is checked like any other input. */
export function readPublished(text: string | undefined): Published | { problem: string } {
  try {
    return Published.parse(JSON.parse(text ?? ""));
  } catch (error) {
    const why = error instanceof z.ZodError ? z.prettifyError(error) : "it is missing, or not JSON";
    return { problem: `plan.json cannot be read: ${why}` };
  }
}

/** The plan in a plan.json. `known` has the parts that an early file lacks. */
export function planIn(file: Published, known: Partial<Plan> | null): Plan {
  const commands = new Map(
    file.steps.flatMap((step) => step.commands).map((argv) => [argv.join("\0"), argv]),
  );
  const steps = file.steps.map((step) => ({
    traps: known?.steps?.find(({ id }) => id === step.id)?.traps ?? [],
    tests: step.doneWhen.trim() ? [step.doneWhen] : [],
    shipsWith: [],
    ...step,
    covers: [...new Set([...step.covers, ...file.planWide.map(({ id }) => id)])],
  }));
  return Plan.parse({
    summary: file.title,
    choices: [],
    behaviour: file.planWide.map(({ how }) => `- ${how}`).join("\n"),
    verify: [...commands.values()],
    notDoing: [],
    risks: [],
    ...known,
    ...file,
    steps: inOrder(steps),
  });
}
