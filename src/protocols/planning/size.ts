import type { Size } from "../../plan/length.ts";

const FIX = /\b(fix\w*|typos?|bugs?|crash\w*|regress\w*|broken|fails?|wrong\w*|incorrect\w*|bump)\b/i;
const SWEEPING =
  /\b(migrat\w+|rewrit\w+|redesign\w*|overhaul\w*|monorepo|codebase|everywhere|across|throughout)\b/i;
const BUG_REPORT = /\b(bug|traceback|stack trace|to reproduce|actual (behaviou?r|result|output))\b/i;

/** New behaviour in files of more than this has many cases to get right. */
const HEAVY_TOKENS = 12_000;

/** What the Planner would say, guessed with no model. The words are English; other requests go by the code alone. */
export function likelySize({ title, text }: { title: string; text: string }, leadingTokens: number): Size {
  if (FIX.test(title)) return "small";
  if (SWEEPING.test(title)) return "large";
  if (BUG_REPORT.test(text)) return "small";
  return leadingTokens > HEAVY_TOKENS ? "large" : "feature";
}
