import { z } from "zod";
import { sumUsage } from "./budget.ts";
import { Usage } from "./model.ts";
import type { Run } from "./session.ts";

export const Cost = z.object({
  usd: z.number(),
  budgetUsd: z.number(),
  /** By prompt caching. Negative when more was written to the cache than reading it paid back. */
  savedUsd: z.number(),
  byRole: z.array(z.object({ role: z.string(), ...Usage.shape })),
});
export type Cost = z.infer<typeof Cost>;

export function costOf({ usage, budgetUsd }: Run): Cost {
  const { usd, uncachedUsd } = sumUsage(Object.values(usage));
  return {
    usd,
    budgetUsd,
    savedUsd: Number((uncachedUsd - usd).toFixed(6)),
    byRole: Object.entries(usage).map(([role, spent]) => ({ role, ...spent })),
  };
}
