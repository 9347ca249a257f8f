import { z } from "zod";
import { Drifted, type Sign } from "../engine/tip.ts";
import type { Plan } from "./schema.ts";

export const TRAILER = "Plan-Implements";

/** A step of the plan with this id. */
export interface StepRef {
  plan: string;
  step: string;
}

const STEP = String.raw`(?:#?([\p{L}\p{N}][\p{L}\p{N}_-]*)[ \t]*/[ \t]*)?\bS[-‑–]?(\d+)\b`;

/** `42/S-2`, and any `S-3` that follows it. Without a plan's id before it, a step is `plan`'s. */
export function stepsIn(text: string, plan?: string): StepRef[] {
  let current = plan;
  const named = new RegExp(STEP, "giu");
  return [...text.matchAll(named)].flatMap(([, id, number]) => {
    current = id?.replace(/^session-/, "") ?? current;
    return current === undefined ? [] : { plan: current, step: `S-${number}` };
  });
}

/** A squash moves a trailer into the middle of its message, and may indent it. A remark may follow its steps. */
export function trailersIn(message: string): StepRef[] {
  const list = String.raw`(?:(?:[ \t,;&\x60]|and\b)*${STEP})+`;
  const lines = message.matchAll(new RegExp(String.raw`^[ \t]*${TRAILER}:(${list})`, "gimu"));
  return [...lines].flatMap(([, value = ""]) => stepsIn(value));
}

/** How a message that bears on a step begins one of its lines. */
export const TELLING = [TRAILER, "This reverts"];
const REVERT = /^This reverts commit ([0-9a-f]{40,64})(?:, reversing\s+changes made to ([0-9a-f]{40,64}))?/gm;

/**
 * What these commits, newest first, say of the steps of these plans. To revert a merge undoes all that it
 * `brought` to the side that is kept.
 */
export async function signsIn(
  commits: readonly { sha: string; message: string }[],
  plans: readonly string[],
  brought: (merge: string, kept: string) => Promise<{ sha: string }[]>,
): Promise<Sign[]> {
  const reverted = new Set<string>();
  const signs: Sign[] = [];
  for (const { sha, message } of commits) {
    const done = !reverted.has(sha);
    for (const [, undone = "", kept] of done ? message.matchAll(REVERT) : [])
      for (const commit of [{ sha: undone }, ...(kept ? await brought(undone, kept) : [])])
        reverted.add(commit.sha);
    for (const { plan, step } of trailersIn(message)) if (plans.includes(plan)) signs.push({ step, done });
  }
  return signs;
}

export const StepStatus = z.object({
  id: z.string(),
  title: z.string(),
  status: z.enum(["done", "in_progress", "stale", "blocked", "ready"]),
  issue: z.int().nullable(),
  /** The open pull requests, or in a clone the unmerged branches, that say they build it. */
  pulls: z.array(z.int()),
  branches: z.array(z.string()),
  blockedBy: z.array(z.string()),
  drift: z.array(Drifted),
});
export type StepStatus = z.infer<typeof StepStatus>;

/** What is known of the work on each step, by its id. */
export type Work = (step: string) => Partial<Pick<StepStatus, "issue" | "pulls" | "branches">>;

export function statusOf(
  { steps }: Plan,
  { done, problems }: { done: readonly string[]; problems: readonly Drifted[] },
  work: Work,
): StepStatus[] {
  return steps.map(({ id, title, dependsOn }) => {
    const { issue = null, pulls = [], branches = [] } = work(id);
    const blockedBy = dependsOn.filter((other) => !done.includes(other));
    const drift = problems.filter(({ step }) => step === id);
    const candidates = [
      ["done", done.includes(id)],
      ["in_progress", pulls.length + branches.length > 0],
      ["stale", drift.length > 0],
      ["blocked", blockedBy.length > 0],
    ] as const;
    const status = candidates.find(([, holds]) => holds)?.[0] ?? "ready";
    return { id, title, status, issue, pulls, branches, blockedBy, drift };
  });
}
