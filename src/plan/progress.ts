import { z } from "zod";
import { Drifted } from "../engine/tip.ts";
import type { Plan } from "./schema.ts";

export const TRAILER = "Plan-Implements";

/** A step of the plan with this id. */
export interface StepRef {
  plan: string;
  step: string;
}

/** `42/S-2`, and any `S-3` that follows it. Without a plan's id before it, a step is `plan`'s. */
export function stepsIn(text: string, plan?: string): StepRef[] {
  let current = plan;
  const named = /(?:#?([\p{L}\p{N}][\p{L}\p{N}_-]*)\s*\/\s*)?\bS[-‑–]?(\d+)\b/giu;
  return [...text.matchAll(named)].flatMap(([, id, number]) => {
    current = id?.replace(/^session-/, "") ?? current;
    return current === undefined ? [] : { plan: current, step: `S-${number}` };
  });
}

/** A squash moves a trailer into the middle of its message, and may indent it. */
export function trailersIn(message: string): StepRef[] {
  const lines = message.matchAll(new RegExp(String.raw`^[ \t]*${TRAILER}:(.*)$`, "gim"));
  return [...lines].flatMap(([, value = ""]) => stepsIn(value));
}

/** The steps that these commits, newest first, say they build. One that has been reverted says nothing. */
export function builtBy(commits: readonly { sha: string; message: string }[]): StepRef[] {
  const reverted = new Set<string>();
  return commits.flatMap(({ sha, message }) => {
    if (reverted.has(sha)) return [];
    for (const [, undone = ""] of message.matchAll(/^This reverts commit ([0-9a-f]{40,64})/gm))
      reverted.add(undone);
    return trailersIn(message);
  });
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
