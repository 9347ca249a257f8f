import { closest, distance } from "fastest-levenshtein";
import { z } from "zod";
import { PROVIDERS, splitName } from "../adapters/models/names.ts";
import type { Price } from "../engine/model.ts";

export const DEFAULT_MODEL = "claude-sonnet-5-6";

/** One spelling for each model. Only Claude's ids are known to be lower case; other servers mind the case. */
function respell(typed: string): string {
  const name = typed.replace(/^(\w+)\s*:\s*/, (prefix, word: string) =>
    PROVIDERS.some((provider) => provider === word.toLowerCase()) ? `${word.toLowerCase()}:` : prefix,
  );
  const { provider, id } = splitName(name);
  const tidy = /^(([a-z-]+\.)?anthropic\.)?claude-/i.test(id) ? id.toLowerCase() : id;
  return provider === "anthropic" && !tidy.includes(":") ? tidy : `${provider}:${tidy}`;
}

function nameProblem(typed: string): string | undefined {
  const [prefix = "", ...rest] = typed.split(/\s*:\s*/);
  if (rest.length > 0 && !PROVIDERS.some((provider) => provider === prefix.toLowerCase())) {
    const nearest = closest(prefix.toLowerCase(), [...PROVIDERS]);
    return distance(prefix.toLowerCase(), nearest) <= 2
      ? `names no provider. Use ${nearest}:${rest.join(":")}`
      : `must start with its provider (${PROVIDERS.join(", ")}), as in openai:${typed}`;
  }
  return /^[!-~]{1,300}$/.test(splitName(respell(typed)).id)
    ? undefined
    : `must be a model's id, such as ${DEFAULT_MODEL} or openai:gpt-5.4`;
}

export const ModelName = z
  .string("must be text, with no space after a provider's colon")
  .trim()
  .superRefine((typed, context) => {
    const message = nameProblem(typed);
    if (message) context.addIssue({ code: "custom", message });
  })
  .overwrite(respell);

const RATE = "must be a number of dollars per million tokens, such as 2.50";
const Rate = z.preprocess(
  (value) =>
    typeof value === "string" && /^\$?\d*\.?\d+$/.test(value) ? Number(value.replace("$", "")) : value,
  z.number(RATE).nonnegative(RATE),
);

const Rates = z
  .strictObject({ input: Rate, output: Rate, cache_read: Rate.optional() }, "must give input and output")
  .refine(({ input, cache_read = 0 }) => cache_read <= input, "must not have cache_read above input");
export const RATE_KEYS = Object.keys(Rates.shape);

/** By model. */
export const Prices = z.record(ModelName, Rates, {
  error: (issue) =>
    issue.code === "invalid_key" ? issue.issues[0]?.message : "must give prices for each model",
});
export type Prices = z.infer<typeof Prices>;

export function priceIn(prices: Prices, model: string): Price | undefined {
  const rates = Object.hasOwn(prices, model) ? prices[model] : undefined;
  return rates && { input: rates.input, output: rates.output, cacheRead: rates.cache_read ?? rates.input };
}
