import { z } from "zod";
import { Citation, locate } from "../../context/citation.ts";
import { Coverage, type Diff } from "../../context/diff.ts";
import { onceEach, pluck, Text } from "../../engine/reply.ts";
import type { Question, StepInput } from "../../engine/step.ts";
import { prompt } from "../../engine/templates.ts";
import { type Claim, Marked, Verdict } from "../../plan/claims.ts";
import type { PlanStep } from "../../plan/schema.ts";
import { decidedChoices } from "./choices.ts";
import { AUDITOR, officerBrief } from "./personas.ts";
import type { Planned } from "./planned.ts";

/** A bracket is found in any file, and shows nothing. */
const SHORTEST_QUOTE = 6;

/** A change held against the steps that it says it builds. `--json`, the comment and the status all show this. */
export const Check = z.object({
  /** `passed` needs every claim to be met. With `filesOnly`, `failed` says that a planned file is untouched. */
  result: z.enum(["passed", "failed", "unknown", "error"]),
  filesOnly: z.boolean(),
  head: z.string(),
  steps: z.array(
    z.object({ id: z.string(), plan: z.string(), title: z.string(), missing: z.array(z.string()) }),
  ),
  unplanned: z.array(z.string()),
  claims: z.array(Marked.extend({ plan: z.string() })),
  /** Where the change reaches the plan's end by another sound way. */
  deviations: z.array(z.string()),
  unread: Coverage.shape.unread,
  /** Steps that it names, and that cannot be checked. */
  unchecked: z.array(
    z.object({
      plan: z.string(),
      step: z.string(),
      why: z.enum(["no-plan", "no-step", "superseded", "hidden"]),
    }),
  ),
  error: z.string().nullable(),
  costUsd: z.number(),
});
export type Check = z.infer<typeof Check>;

export function resultOf(check: Omit<Check, "result">): Check["result"] {
  const { filesOnly, steps, claims, unchecked, error } = check;
  const any = (verdict: Marked["verdict"]): boolean => claims.some((claim) => claim.verdict === verdict);
  if (filesOnly ? steps.some(({ missing }) => missing.length > 0) : any("unmet")) return "failed";
  if (error !== null) return "error";
  return any("unknown") || unchecked.length > 0 || steps.length === 0 ? "unknown" : "passed";
}

/** Where traps were the whole plan's, a step answers for every one that is in its files. */
export function withItsTraps({ plan, looseTraps }: Planned, step: PlanStep): PlanStep {
  const others = looseTraps ? plan.steps.flatMap((other) => (other.id === step.id ? [] : other.traps)) : [];
  const its = others.filter((trap) => step.files.some(({ path }) => path === trap.path));
  return { ...step, traps: [...step.traps, ...its] };
}

const Reply = z.object({
  rationale: Text,
  claims: z.array(z.object({ reason: Text, ...Citation.shape, verdict: Verdict, id: z.string() })),
  deviations: z.array(Text),
});
type Reply = z.infer<typeof Reply>;

type Source = Pick<StepInput, "repo" | "scrub">;

/** Each mark with the line of its quotation at the head. */
export async function evidenced(
  source: Source,
  marks: Reply["claims"],
): Promise<(Reply["claims"][number] & { line: number | null })[]> {
  const telling = (quote: string): boolean => quote.replace(/\s/g, "").length >= SHORTEST_QUOTE;
  return (await locate(source, marks)).map((mark) => (telling(mark.quote) ? mark : { ...mark, line: null }));
}

/** The checker gets the plan and the code. What the change's author says of it is no evidence, so it is left out. */
export function checkQuestion(
  { plan, session }: Planned,
  {
    steps,
    claims,
    diff,
  }: { steps: readonly PlanStep[]; claims: readonly Claim[]; diff: Pick<Diff, "read" | "unread"> },
  source: Source,
): Question<Reply> {
  const ids = pluck(claims, "id");
  return {
    persona: officerBrief(AUDITOR),
    preamble: false,
    reading: prompt("planning/change", {
      plan,
      decided: decidedChoices(session.state),
      read: diff.read,
      // Models are told how many files are hidden, and never which.
      unread: diff.unread.map((group) => (group.why === "excluded" ? { ...group, paths: [] } : group)),
    }),
    job: prompt("planning/check", {
      steps: pluck(steps, "id"),
      whole: steps.length === plan.steps.length,
      claims,
    }),
    ids: { claims: ids },
    reply: Reply,
    must: (given) => onceEach("claims", pluck(given.claims, "id"), ids),
    should: async (given) =>
      (await evidenced(source, given.claims))
        .filter(({ verdict, line }) => verdict === "met" && line === null)
        .map(
          ({ id, path, quote }) =>
            `${id}: ${JSON.stringify(quote)} is not in ${path} after the change, or is too short to show anything.`,
        ),
  };
}
