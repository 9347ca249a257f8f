import { costOf } from "../adapters/models/prices.ts";
import type { Price } from "../engine/model.ts";
import type { Size } from "../plan/length.ts";
import { route } from "../protocols/planning/route.ts";
import type { Choice } from "./models.ts";

/** One conversation. Chosen so that the five runs of docs/evaluation.md come out at about their cost. */
const TYPICAL = {
  small: { evidenceTokens: 4_000, sessionFileTokens: 1_500, tokensPerToolTurn: 1_500, replyTokens: 900 },
  feature: { evidenceTokens: 6_500, sessionFileTokens: 2_500, tokensPerToolTurn: 2_000, replyTokens: 1_500 },
  large: { evidenceTokens: 9_000, sessionFileTokens: 3_500, tokensPerToolTurn: 2_500, replyTokens: 2_000 },
} satisfies Record<Size, object>;
const TOOL_TURNS = 2;
/** The tools, the system prompt and the job. */
const PROMPT_TOKENS = 6_000;

/** How much a conversation reads and writes beside the typical one. Thinking was never measured, and is a guess. */
const ENDS = {
  low: { times: 0.7, thinkingTokens: 0 },
  likely: { times: 1, thinkingTokens: 1_000 },
  high: { times: 1.5, thinkingTokens: 4_000 },
};
type End = (typeof ENDS)[keyof typeof ENDS];

/** What can be known of a session without asking a model. */
export interface Workload {
  size: Size;
  requestTokens: number;
  preambleTokens: number;
  /** Of all the ranked files, which is the most that the evidence can be. */
  relevantTokens: number;
  depth: "quick" | "full";
  /** At depth `full`. */
  seats: number;
}

interface Range {
  lowUsd: number;
  usd: number;
  highUsd: number;
}

export interface Estimate {
  /** At the depth that is assumed. */
  usd: number;
  budgetUsd: number;
  byDepth: Record<Workload["depth"], Range>;
  assumptions: Pick<Workload, "size" | "depth" | "requestTokens" | "preambleTokens"> &
    Record<"specialists" | "rounds" | "audits" | "toolTurns" | "tokensPerToolTurn", number> &
    Record<"evidenceTokens" | "sessionFileTokens" | "outputTokens", number> & { model: string };
}

/** The cost of a session in which each step has its usual outcome. */
export function estimate(
  work: Workload,
  { settings, priceOf }: Pick<Choice, "settings" | "priceOf">,
): Estimate {
  const { size, depth, seats, requestTokens, preambleTokens } = work;
  const { sessionFileTokens, tokensPerToolTurn, replyTokens } = TYPICAL[size];
  const evidenceTokens = Math.min(TYPICAL[size].evidenceTokens, work.relevantTokens);

  function sessionCost(authors: number, { times, thinkingTokens }: End): number {
    let usd = 0;
    /** By model: how much of the session's prefix an earlier phase has written. */
    const written = new Map<string, number>();
    for (const [nth, { roles, conversations }] of route.usual().entries()) {
      const [role] = roles;
      if (role === undefined) continue;
      // Only the Planner reads the preamble. The others get the passages that it names.
      const lasting = PROMPT_TOKENS + (nth === 0 ? 0 : requestTokens + evidenceTokens * times);
      const own = nth === 0 ? requestTokens + preambleTokens : sessionFileTokens * times;
      const model = settings.models[role] ?? settings.model;
      const seats = conversations?.(authors) ?? 1;
      usd += phaseCost(priceOf(model), seats, {
        prefix: lasting + own,
        cached: written.get(model) ?? 0,
        toolTurn: tokensPerToolTurn * times,
        output: replyTokens * times + thinkingTokens,
      });
      if (seats > 0) written.set(model, lasting);
    }
    return Number(usd.toFixed(2));
  }

  const range = (authors: number): Range => ({
    lowUsd: sessionCost(authors, ENDS.low),
    usd: sessionCost(authors, ENDS.likely),
    highUsd: sessionCost(authors, ENDS.high),
  });
  const byDepth = { quick: range(1), full: range(seats) };
  return {
    usd: byDepth[depth].usd,
    budgetUsd: settings.budgetUsd,
    byDepth,
    assumptions: {
      model: settings.model,
      depth,
      size,
      specialists: depth === "full" ? seats : 2,
      rounds: 1,
      audits: 1,
      requestTokens,
      preambleTokens,
      evidenceTokens,
      sessionFileTokens,
      toolTurns: TOOL_TURNS,
      tokensPerToolTurn,
      outputTokens: replyTokens + ENDS.likely.thinkingTokens,
    },
  };
}

/** The first seat writes what is not `cached` of the prefix. Every later call reads it, and all that its own conversation added. */
function phaseCost(
  price: Price | undefined,
  seats: number,
  { prefix, cached, toolTurn, output }: Record<"prefix" | "cached" | "toolTurn" | "output", number>,
): number {
  let usd = 0;
  for (let seat = 0; seat < seats; seat++) {
    for (let turn = 0; turn <= TOOL_TURNS; turn++) {
      const cacheRead = seat === 0 && turn === 0 ? cached : prefix + Math.max(0, turn - 1) * toolTurn;
      const cacheWrite = prefix + turn * toolTurn - cacheRead;
      usd += costOf(price, { input: 0, cacheWrite, cacheRead, output: turn === TOOL_TURNS ? output : 0 });
    }
  }
  return usd;
}
