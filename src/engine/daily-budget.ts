import { parse } from "yaml";
import { z } from "zod";
import { UsageProblem } from "./errors.ts";

const DAY_MS = 24 * 60 * 60_000;
const MINUTE_MS = 60_000;

/** A copy of a session's status.yaml. One session may have several: a branch, its remote, a merged folder. */
export interface StatusCopy {
  session: string;
  text: string;
}

/** The statuses that were written since a time. Older ones among them do no harm. */
export type StatusesSince = (since: Date) => Promise<StatusCopy[]>;

export interface DailyBudget {
  usd: number;
  /** It is the operator's cap, which the config cannot raise. */
  capped: boolean;
}

/** Throws, with the time to come back, once the sessions that began in the last 24 hours have spent the budget. */
export async function refuseIfDaySpent(
  budget: DailyBudget,
  now: Date,
  read: StatusesSince,
  consulted: readonly Spent[] = [],
): Promise<void> {
  const since = now.getTime() - DAY_MS;
  const bySession = new Map<string, Spent>();
  for (const { session, text } of await read(new Date(since))) {
    const spent = spentIn(text);
    if (!spent || spent.at <= since) continue;
    // An id may be used again once its branch is gone. Of one run's copies, the latest has spent the most.
    const key = `${session} ${spent.at}`;
    if (spent.usd >= (bySession.get(key)?.usd ?? 0)) bySession.set(key, spent);
  }

  let usd = 0;
  let tipping: Spent | undefined;
  for (const spent of [...bySession.values(), ...consulted.filter(({ at }) => at > since)].sort(
    (a, b) => b.at - a.at,
  )) {
    usd += spent.usd;
    if (usd >= budget.usd) tipping ??= spent;
  }
  if (!tipping) return;
  const until = new Date(Math.ceil((tipping.at + DAY_MS) / MINUTE_MS) * MINUTE_MS);
  const time = `${until.toISOString().slice(0, 16).replace("T", " ")} UTC`;
  const raise = budget.capped
    ? "ask the operator to raise PLAN_COUNCIL_MAX_DAILY_BUDGET_USD"
    : "raise daily_budget_usd in the config";
  throw new UsageProblem(
    `The sessions and councils of the last 24 hours have spent $${usd.toFixed(2)}, and the daily budget is $${budget.usd.toFixed(2)}. Wait until ${time}, or ${raise}.`,
  );
}

const Spent = z
  .object({
    since: z.iso.datetime({ offset: true }),
    usage: z.record(z.string(), z.object({ usd: z.number().nonnegative() })),
  })
  .transform(({ since, usage }) => ({
    at: Date.parse(since),
    usd: Object.values(usage).reduce((sum, { usd }) => sum + usd, 0),
  }));
export type Spent = z.infer<typeof Spent>;

/** A status that cannot be read counts for nothing: whoever can damage it could also erase it. */
function spentIn(status: string): Spent | undefined {
  try {
    // The state is nearly all of the file, and slow to parse. Format 1 has the run's keys at the top.
    const run = status.slice(status.lastIndexOf("\nrun:") + 1);
    const stored = parse(run, { maxAliasCount: 0, logLevel: "error" });
    return Spent.parse(stored.run ?? stored);
  } catch {
    return undefined;
  }
}
