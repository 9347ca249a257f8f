import { z } from "zod";
import { sumUsage } from "./budget.ts";
import { Usage } from "./model.ts";
import { Halt, type Run } from "./session.ts";

export const Spend = z.object({ role: z.string(), usage: Usage });
export type Spend = z.infer<typeof Spend>;

/** What a runner that could commit nothing leaves with the forum, for the next one to commit. */
export const Unrecorded = Halt.omit({ kind: true }).extend({ runner: z.string(), spent: z.array(Spend) });
export type Unrecorded = z.infer<typeof Unrecorded>;

export function withSpend(run: Run, spent: readonly Spend[]): Run {
  const usage = { ...run.usage };
  for (const { role, usage: more } of spent) {
    const before = usage[role];
    if (more.calls > 0) usage[role] = sumUsage(before ? [before, more] : [more]);
  }
  return { ...run, usage };
}

const idOf = ({ runner }: Unrecorded): string => `spend-${runner}`;

export function isRecorded(run: Run, unrecorded: Unrecorded): boolean {
  return run.handled.includes(idOf(unrecorded));
}

/** The run as that runner would have left it, had it been able to commit. */
export function withUnrecorded(run: Run, unrecorded: Unrecorded): Run {
  const { runner, spent, ...why } = unrecorded;
  return {
    ...withSpend(run, spent),
    handled: [...run.handled, idOf(unrecorded)],
    ...(run.lease?.runner === runner && { lease: null, halt: { kind: "failed", ...why } }),
  };
}

/** Anything that cannot be read is none: whoever can damage it could also erase it. */
export function unrecordedIn(json: string | undefined): Unrecorded[] {
  try {
    return Unrecorded.array().parse(JSON.parse(json ?? "[]"));
  } catch {
    return [];
  }
}
