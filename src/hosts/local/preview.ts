import { costOf } from "../../adapters/models/prices.ts";
import { modelDoor } from "../../context/door.ts";
import type { Price } from "../../engine/model.ts";
import { openCodebase } from "../codebase.ts";
import { type Caps, choose } from "../models.ts";
import type { Runtime } from "../ports.ts";
import type { Start } from "./contract.ts";
import { readStart } from "./request.ts";

/** Guesses at a typical conversation. They have not been measured against a real model. */
const ASSUMED = {
  toolTurns: 3,
  tokensPerToolTurn: 3_000,
  evidenceTokens: 6_000,
  sessionFileTokens: 6_000,
  outputTokens: 4_000,
};
const BYTES_PER_TOKEN = 3.5;

export interface Preview {
  base: { ref: string; commit: string };
  /** Best first. */
  relevantFiles: string[];
  rankedBy: "content" | "path";
  warnings: string[];
  estimate: {
    usd: number;
    budgetUsd: number;
    assumptions: typeof ASSUMED &
      Record<"specialists" | "rounds" | "audits" | "preambleTokens", number> & {
        model: string;
        depth: string;
      };
  };
}

/** What a session would start from and roughly cost. It calls no model and writes nothing. */
export async function preview(
  dir: string,
  input: Start,
  runtime: Pick<Runtime, "report">,
  caps?: Caps,
): Promise<Preview> {
  const { protocol, git, config, text, base } = await readStart(dir, input, runtime);
  const { settings, priceOf } = choose(config, caps);
  const codebase = await openCodebase(modelDoor(config.exclude, []), git, {
    commit: base.commit,
    request: text,
  });
  const ranking = await codebase.ranking();
  const preambleTokens = Math.round(Buffer.byteLength(await codebase.preamble()) / BYTES_PER_TOKEN);
  const full = config.depth === "full" || (config.depth === "auto" && config.specialists.length > 0);
  const depth = full ? "full" : "quick";
  const specialists = (full && config.specialists.length) || 2;
  const authors = full ? specialists : 1;

  let usd = 0;
  for (const [nth, { roles, conversations }] of protocol.route.usual().entries()) {
    const [role] = roles;
    if (role === undefined) continue;
    const price = priceOf(settings.models[role] ?? settings.model);
    // Only the Planner reads the preamble. The others get the passages that it names.
    const code = nth === 0 ? preambleTokens : ASSUMED.evidenceTokens;
    usd += phaseCost(price, conversations?.(authors) ?? 1, code + ASSUMED.sessionFileTokens);
  }
  return {
    base,
    relevantFiles: ranking.paths,
    rankedBy: ranking.by,
    warnings: codebase.warnings,
    estimate: {
      usd: Number(usd.toFixed(2)),
      budgetUsd: settings.budgetUsd,
      assumptions: {
        model: settings.model,
        depth,
        specialists,
        rounds: 1,
        audits: 1,
        preambleTokens,
        ...ASSUMED,
      },
    },
  };
}

/** The first seat writes the shared prefix to the cache. Every later call reads it, and all that its own conversation added. */
function phaseCost(price: Price | undefined, seats: number, prefix: number): number {
  const { toolTurns, tokensPerToolTurn, outputTokens } = ASSUMED;
  let usd = 0;
  for (let seat = 0; seat < seats; seat++) {
    for (let turn = 0; turn <= toolTurns; turn++) {
      const cached = seat === 0 && turn === 0 ? 0 : prefix + Math.max(0, turn - 1) * tokensPerToolTurn;
      const cacheWrite = prefix + turn * tokensPerToolTurn - cached;
      usd += costOf(price, {
        input: 0,
        cacheWrite,
        cacheRead: cached,
        output: turn === toolTurns ? outputTokens : 0,
      });
    }
  }
  return usd;
}
