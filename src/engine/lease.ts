import { z } from "zod";

/** The longest that one step may take, its tool turns, repairs and retries included. */
export const STEP_DEADLINE_MS = 15 * 60_000;

/** Time for a step to get going, and to be committed if it ends right on its deadline. */
const GRACE_MS = 60_000;

export const Lease = z.object({ runner: z.string(), expires: z.iso.datetime() });
export type Lease = z.infer<typeof Lease>;

export function leaseFor(runner: string, now: Date): Lease {
  return { runner, expires: new Date(now.getTime() + STEP_DEADLINE_MS + GRACE_MS).toISOString() };
}

export function isLive(lease: Lease | null, now: Date): boolean {
  return lease !== null && new Date(lease.expires) > now;
}

/** Whether it outlives a step that starts now. Each commit renews it, but a fetch or a rate limit can take minutes. */
export function coversStep(lease: Lease | null, now: Date): boolean {
  return isLive(lease, new Date(now.getTime() + STEP_DEADLINE_MS + GRACE_MS / 2));
}
