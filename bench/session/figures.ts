import { costOf, listPrice } from "../../src/adapters/models/prices.ts";
import type { Preview } from "../../src/hosts/preview.ts";
import type { LoggedRequest } from "../../test/support/github/index.ts";
import type { LoggedCall } from "../../test/support/model/index.ts";
import { tokensIn } from "../../test/support/model/models.ts";

export const TOOL_TURNS = 3;
const OUTPUT_TOKENS = 4_000;
const CONVERSATION_MS = 30_000;
export const TURN_MS = CONVERSATION_MS / (TOOL_TURNS + 1);

/** As multiples of the price of an uncached token. */
const CACHE_WRITE = 1.25;
const HOUR_WRITE = 2;
const CACHE_READ = 0.1;

export const TARGETS = {
  usd: 1.15,
  inputCostRatio: 0.27,
  wallOverCriticalPath: 1.08,
  githubWrites: 47,
  githubRequests: 85,
};

interface Seen {
  scale: number;
  wallMs: number;
  calls: readonly LoggedCall[];
  requests: readonly LoggedRequest[];
  /** False bills every input token at the full price. */
  cached: boolean;
  estimate: Preview["estimate"];
}

export type Figures = ReturnType<typeof figuresOf>;

export function figuresOf({ scale, wallMs, calls, requests, cached, estimate }: Seen) {
  const conversations = calls.filter(({ turn }) => turn === 0);
  const sum = (kind: keyof LoggedCall["usage"]): number =>
    calls.reduce((total, { usage }) => total + usage[kind], 0);
  const inputTokens = sum("input") + sum("cacheWrite") + sum("cacheRead");
  const hourWrite = calls.reduce((total, call) => total + call.hourWrite, 0);
  const billed = cached
    ? { input: sum("input"), cacheWrite: sum("cacheWrite"), hourWrite, cacheRead: sum("cacheRead") }
    : { input: inputTokens, cacheWrite: 0, hourWrite: 0, cacheRead: 0 };
  const written = (billed.cacheWrite - billed.hourWrite) * CACHE_WRITE + billed.hourWrite * HOUR_WRITE;
  const criticalPathMs = longestChain(conversations.map(({ step }) => step)) * CONVERSATION_MS;
  // Scripted replies do no thinking, so each is priced at a fixed length.
  const output = conversations.length * OUTPUT_TOKENS;
  // The first conversation always has it. Most later ones of a plan do not.
  const preamble = conversations[0]?.shared[0] ?? "";
  const toolResults = calls.flatMap((call) => call.toolResults.map((result) => tokensIn(result.output)));
  const toolTokens = toolResults.reduce((total, one) => total + one);
  return {
    wallOverCriticalPath: wallMs / criticalPathMs,
    inputCostRatio: (billed.input + written + billed.cacheRead * CACHE_READ) / inputTokens,
    githubWrites: requests.filter(({ write }) => write).length,
    githubRequests: requests.length,
    wallSeconds: wallMs / 1_000,
    criticalPathSeconds: criticalPathMs / 1_000,
    conversations: conversations.length,
    inputTokens,
    writtenTokens: billed.cacheWrite,
    /** What the tools returned, which is new to the cache however a prompt is laid out. */
    toolTokens,
    usd: costOf(listPrice(estimate.assumptions.model), { ...billed, output }),
    estimateUsd: estimate.usd,
    preambleTokens: tokensIn(preamble),
    tokensPerToolTurn: Math.round(toolTokens / toolResults.length),
    /** Of the evidence and the session's own files and ledger, by phase. */
    readingTokens: Object.fromEntries(
      conversations.map(({ step, shared }) => [
        phaseOf(step),
        tokensIn(shared.filter((part) => part !== preamble).join("")),
      ]),
    ),
    scale,
  };
}

const phaseOf = (step: string): string => step.replace(/\/.*/, "");

/** Phases follow each other and their steps run side by side. A step's aside (`step:name`) follows its reply. */
function longestChain(conversations: readonly string[]): number {
  const steps = conversations.map((id) => id.replace(/:.*/, ""));
  const phases = new Map<string, number>();
  for (const step of steps) {
    const length = steps.filter((other) => other === step).length;
    phases.set(phaseOf(step), Math.max(length, phases.get(phaseOf(step)) ?? 0));
  }
  return [...phases.values()].reduce((total, length) => total + length, 0);
}
