import { z } from "zod";
import type { Plan } from "./schema.ts";

export const Size = z.enum(["small", "feature", "large"]);
export type Size = z.infer<typeof Size>;

/** How long a master plan should be. */
export const WORDS: Record<Size, number> = { small: 500, feature: 900, large: 1_500 };

/** About what code adds to a plan, and to each step: headings, labels and list marks. */
const FRAME = { plan: 45, step: 8, item: 2 };

/** Scripts that put no space between words take about two characters for one. */
const WORD =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]{1,2}|[^\s\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]+/gu;

function wordsIn(plan: Plan): number {
  const items = [
    ...plan.choices.flatMap(({ question, options }) => [question, ...options]),
    ...plan.steps.flatMap(({ traps, tests }) => [...traps.map(({ fact }) => fact), ...tests]),
    ...plan.notDoing,
    ...plan.risks,
  ];
  const steps = plan.steps.flatMap(({ title, details, files }) => [
    title,
    details,
    ...files.map((f) => f.path),
  ]);
  const text = [plan.title, plan.summary, plan.behaviour, ...steps, ...items, ...plan.verify.flat()].join(
    " ",
  );
  const frame = FRAME.plan + FRAME.step * plan.steps.length + FRAME.item * items.length;
  return (text.match(WORD)?.length ?? 0) + frame;
}

/** A plan may run a third over. One that did already is only kept from growing. */
export function lengthProblems(plan: Plan, size: Size, before?: Plan): string[] {
  const words = wordsIn(plan);
  const most = Math.max(Math.floor((WORDS[size] * 4) / 3), before ? wordsIn(before) : 0);
  return words > most
    ? [
        `The plan comes to ${words} words, and the most is ${most}. Cut at least ${words - most + 30}: what it says twice, and what any good engineer knows. Keep the traps and the test cases that matter.`,
      ]
    : [];
}
