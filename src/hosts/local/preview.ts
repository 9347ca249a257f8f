import { costOf } from "../../adapters/models/prices.ts";
import { modelDoor } from "../../context/door.ts";
import { preamble } from "../../context/preamble.ts";
import { rankFiles } from "../../context/ranking/index.ts";
import type { Price } from "../../engine/model.ts";
import { OFFICERS } from "../../protocols/planning/personas.ts";
import { type Caps, choose } from "../models.ts";
import { templates } from "../ports.ts";
import { baseOf, configAt, type Local } from "./host.ts";
import { type PlanRequest, withRoster } from "./local-plan.ts";

/** Guesses at a typical conversation. They have not been measured against a real model. */
const ASSUMED = { toolTurns: 3, tokensPerToolTurn: 3_000, sessionFileTokens: 6_000, outputTokens: 4_000 };
const TYPICAL_SEATS = 3;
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
      Record<"specialists" | "rounds" | "audits" | "preambleTokens", number> & { model: string };
  };
}

/** What a session would start from and roughly cost. It calls no model and writes nothing. */
export async function preview(local: Local, request: PlanRequest, caps?: Caps): Promise<Preview> {
  const base = await baseOf(local, request.base);
  const config = withRoster(await configAt(local, base.commit), request.specialists);
  const { settings, priceOf } = choose(config, caps);
  const { repo, warnings } = await modelDoor(config, []).open(local.git, base.commit);
  const ranking = await rankFiles(repo, request.brief);
  const text = templates.prompt(await preamble(repo, ranking));
  const preambleTokens = Math.round(Buffer.byteLength(text) / BYTES_PER_TOKEN);
  const specialists = config.specialists.length || TYPICAL_SEATS;

  const phase = (role: string, seats: number): number =>
    phaseCost(
      priceOf(settings.models[role] ?? settings.model),
      seats,
      preambleTokens + ASSUMED.sessionFileTokens,
    );
  const usd =
    OFFICERS.reduce((sum, { role }) => sum + phase(role, 1), 0) +
    (specialists > 1 ? 3 : 1) * phase("specialist", specialists);
  return {
    base,
    relevantFiles: ranking.paths,
    rankedBy: ranking.by,
    warnings,
    estimate: {
      usd: Number(usd.toFixed(2)),
      budgetUsd: settings.budgetUsd,
      assumptions: { model: settings.model, specialists, rounds: 1, audits: 1, preambleTokens, ...ASSUMED },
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
