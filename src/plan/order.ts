import type { PlanStep } from "./schema.ts";

type Ordered = Pick<PlanStep, "id" | "dependsOn">;

/** Every step that must be done before this one. In a cycle, that includes itself. */
export function prerequisites<S extends Ordered>(step: S, steps: readonly S[]): Set<S> {
  const direct = (of: S): S[] => steps.filter(({ id }) => of.dependsOn.includes(id));
  const found = new Set(direct(step));
  for (const earlier of found) for (const next of direct(earlier)) found.add(next);
  return found;
}

/** As they are listed, but with each step after those it depends on. */
export function inOrder<S extends Ordered>(steps: readonly S[]): S[] {
  const depth = (step: S): number => prerequisites(step, steps).size;
  const after = (step: S): S[] => [...prerequisites(step, steps)].sort((a, b) => depth(a) - depth(b));
  return [...new Set(steps.flatMap((step) => [...after(step), step]))];
}

/** This step and all that must ship with it, directly or through another, as they are listed. */
export function shipment(step: PlanStep, steps: readonly PlanStep[]): PlanStep[] {
  const found = new Set([step]);
  for (const one of found)
    for (const other of steps)
      if (one.shipsWith.includes(other.id) || other.shipsWith.includes(one.id)) found.add(other);
  return steps.filter((other) => found.has(other));
}

/** Whether a list would hide that two steps with something in common can be done side by side. */
export function branches(steps: readonly Ordered[]): boolean {
  const before = (a: Ordered, b: Ordered): boolean => prerequisites(b, steps).has(a);
  const meet = (a: Ordered, b: Ordered): boolean =>
    steps.some((c) => (before(c, a) && before(c, b)) || (before(a, c) && before(b, c)));
  return steps.some((a) => steps.some((b) => a !== b && !before(a, b) && !before(b, a) && meet(a, b)));
}
