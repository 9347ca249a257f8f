import type { Price, Usage } from "../../engine/model.ts";
import { baseName } from "./catalog.ts";
import { splitName } from "./names.ts";

export type Tokens = Pick<Usage, "input" | "cacheWrite" | "cacheRead" | "output"> & {
  /** The part of `cacheWrite` that is kept for an hour. */
  hourWrite?: number;
  searches?: number;
};

export const NO_TOKENS: Tokens = { input: 0, cacheWrite: 0, cacheRead: 0, output: 0 };

/** Writing to the cache for five minutes and for an hour, as multiples of the input price. */
const CACHE_WRITE = 1.25;
const HOUR_WRITE = 2;
const SEARCH_USD = 0.01;

// A cache-read price that we could not find is taken as a tenth of the input price, the most any model asks.
const PRICES = new Map<string, Price>([
  ["claude-fable-5-2", { input: 8, output: 40, cacheRead: 0.8 }],
  ["claude-fable-5-1", { input: 10, output: 50, cacheRead: 0.25 }],
  ["claude-fable-5", { input: 10, output: 50, cacheRead: 1 }],
  ["claude-opus-5-6", { input: 4, output: 20, cacheRead: 0.2 }],
  ["claude-opus-5-5", { input: 4, output: 20, cacheRead: 0.2 }],
  ["claude-opus-5", { input: 5, output: 25, cacheRead: 0.5 }],
  ["claude-opus-4-8", { input: 5, output: 25, cacheRead: 0.5 }],
  ["claude-opus-4-7", { input: 5, output: 25, cacheRead: 0.5 }],
  ["claude-opus-4-6", { input: 5, output: 25, cacheRead: 0.5 }],
  ["claude-sonnet-5-6", { input: 2, output: 10, cacheRead: 0.1 }],
  ["claude-sonnet-5-5", { input: 2, output: 10, cacheRead: 0.2 }],
  ["claude-sonnet-5", { input: 2, output: 10, cacheRead: 0.2 }],
  ["claude-sonnet-4-6", { input: 3, output: 15, cacheRead: 0.3 }],
  [
    "claude-haiku-5-5",
    { input: 0.1, output: 0.5, cacheRead: 0.01, longPrompt: { above: 100_000, times: 5 } },
  ],
  ["claude-haiku-4-5", { input: 1, output: 5, cacheRead: 0.1 }],
]);

/** Anthropic has retired these or is about to, but the clouds keep a model for longer. */
const OLDER = new Map<string, Price>([
  ["claude-opus-4-5", { input: 5, output: 25, cacheRead: 0.5 }],
  ["claude-opus-4-1", { input: 15, output: 75, cacheRead: 1.5 }],
  ["claude-opus-4", { input: 15, output: 75, cacheRead: 1.5 }],
  ["claude-sonnet-4-5", { input: 3, output: 15, cacheRead: 0.3 }],
  ["claude-sonnet-4", { input: 3, output: 15, cacheRead: 0.3 }],
]);

const dearest = (kind: "input" | "output" | "cacheRead") =>
  Math.max(...[...PRICES.values()].map((price) => price[kind] * (price.longPrompt?.times ?? 1)));

/** Guessing high for a model that we do not know keeps the budget a real limit. */
const DEAREST: Price = {
  input: dearest("input"),
  output: dearest("output"),
  cacheRead: dearest("cacheRead"),
};

/** Anthropic's list price. An OpenAI-compatible server may put any model behind any name, so it has none. */
export function listPrice(name: string): Price | undefined {
  const { provider, id } = splitName(name);
  return provider === "openai" ? undefined : (PRICES.get(baseName(id)) ?? OLDER.get(baseName(id)));
}

export function promptTokens(tokens: Tokens): number {
  return tokens.input + tokens.cacheWrite + tokens.cacheRead;
}

export function costOf(price: Price | undefined, tokens: Tokens): number {
  const { input, output, cacheRead, longPrompt } = price ?? DEAREST;
  const times = longPrompt && promptTokens(tokens) > longPrompt.above ? longPrompt.times : 1;
  const { cacheWrite, hourWrite = 0 } = tokens;
  const fresh = tokens.input + (cacheWrite - hourWrite) * CACHE_WRITE + hourWrite * HOUR_WRITE;
  const perMillion = fresh * input + tokens.cacheRead * cacheRead + tokens.output * output;
  return (times * perMillion) / 1e6 + (tokens.searches ?? 0) * SEARCH_USD;
}

/** The usage of one call. */
export function usageOf(price: Price | undefined, tokens: Tokens): Usage {
  const { input, cacheWrite, cacheRead, output } = tokens;
  const usd = costOf(price, tokens);
  const { searches } = tokens;
  const uncachedUsd = costOf(price, { ...NO_TOKENS, input: promptTokens(tokens), output, searches });
  return { calls: 1, input, cacheWrite, cacheRead, output, usd, uncachedUsd };
}
