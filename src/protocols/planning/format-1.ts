import { type ZodType, z } from "zod";
import { Citation } from "../../context/citation.ts";
import type { Files } from "../../engine/branch.ts";
import { planIn, readPublished } from "../../plan/published.ts";
import { Choice, type Plan } from "../../plan/schema.ts";
import { MASTER_PLAN, PLAN_JSON } from "./files.ts";
import { marksOf } from "./revision.ts";
import { State, StepMark, Strategy } from "./state.ts";

const { title, intent, questions, roster } = Strategy.shape;

const Format1 = State.omit({
  plans: true,
  refined: true,
  yields: true,
  plan: true,
  chosen: true,
  instructed: true,
}).extend({
  seating: State.shape.seating.omit({ depth: true }),
  strategy: z
    .object({
      title,
      intent,
      questions,
      roster,
      requirements: z.array(Strategy.shape.requirements.element.omit({ quote: true })),
      outOfScope: z.array(z.string()),
      choices: z.array(Choice),
    })
    .nullable(),
  accepted: State.shape.accepted.default([]),
  steps: z.array(StepMark),
  overview: z
    .object({
      summary: z.string(),
      traps: z.array(z.object({ fact: z.string(), path: z.string(), line: z.int().nullable() })),
    })
    .nullable(),
  citations: z.record(z.string(), z.array(Citation)),
});
type Format1 = z.infer<typeof Format1>;

/**
 * A session of format 1 goes on as a full one, in the phase that it is in. Its drafts were never values, so
 * whoever next works on one writes it whole. Once there is a plan.json, that is the plan.
 */
export function migrate(files: Files): ZodType<State> {
  return Format1.transform((old) => {
    const plan = planOf(old, files);
    // The steps had yet to follow the architecture, or cannot be read: the Architect takes it from there.
    const lagging = old.phase === "specs" || (!plan && ["master", "audit"].includes(old.phase));
    const asked = old.strategy?.choices ?? [];
    const now = marksOf(plan?.steps);
    return State.parse({
      ...old,
      phase: lagging ? "architecture" : old.phase,
      seating: { ...old.seating, depth: "auto" },
      strategy: old.strategy && {
        ...old.strategy,
        requirements: old.strategy.requirements.map((one) => ({ ...one, quote: "" })),
        evidence: [],
        boundary: null,
        size: "large",
        depth: "full",
      },
      plans: {},
      refined: {},
      yields: {},
      plan,
      chosen: null,
      instructed: [],
      // With no plan to hold the choices, the next one numbers its own.
      ...(!plan && { decided: [], accepted: [] }),
      instructions: old.instructions.map((one) => ({
        ...(!plan && { earlier: asked.filter(({ id }) => one.text.includes(id)) }),
        ...one,
        change: lagging ? null : one.change,
      })),
      revised:
        old.revised?.map((mark) => {
          const kept = old.steps.some(({ id, digest }) => id === mark.id && digest === mark.digest);
          return (kept && now.find(({ id }) => id === mark.id)) || mark;
        }) ?? null,
    });
  });
}

function planOf({ strategy, overview, citations }: Format1, files: Files): Plan | null {
  const file = readPublished(files.get(PLAN_JSON));
  if (!strategy || "problem" in file) return null;
  const summary = overview?.summary ?? strategy.intent;
  const plan = planIn(file, { summary, choices: strategy.choices, notDoing: strategy.outOfScope });
  // A trap was the whole plan's. It goes to the first step that touches its file, or else to the first of all.
  for (const [at, trap] of (overview?.traps ?? []).entries()) {
    const step =
      plan.steps.find(({ files }) => files.some(({ path }) => path === trap.path)) ?? plan.steps[0];
    step?.traps.push({ ...trap, quote: citations[MASTER_PLAN]?.[at]?.quote ?? "" });
  }
  return plan;
}
