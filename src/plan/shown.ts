import { branches } from "./order.ts";
import type { Plan, PlanStep } from "./schema.ts";

export type ShownStep = PlanStep & {
  touches: { action: string; paths: string[] }[];
  needsPermissions: boolean;
};

export function shownStep(step: PlanStep): ShownStep {
  const touches = (["create", "change", "delete"] as const)
    .map((action) => ({
      action,
      paths: step.files.flatMap((file) => (file.action === action ? file.path : [])),
    }))
    .filter(({ paths }) => paths.length > 0);
  return { ...step, touches, needsPermissions: Object.values(step.permissions).flat().length > 0 };
}

/** A plan as templates show it. */
export function shownPlan(plan: Plan): Omit<Plan, "steps"> & { steps: ShownStep[]; branches: boolean } {
  return { ...plan, steps: plan.steps.map(shownStep), branches: branches(plan.steps) };
}
