import fc from "fast-check";

/** One of each thing that text must not be able to do. */
export const HOSTILE = [
  "@team",
  "@acme/security",
  "&#64;team",
  "&commat;team",
  "@\u200bteam",
  "Fixes #7",
  "closes: acme/app#7",
  "resolved GH-7",
  "fix https://github.com/acme/app/issues/7",
  "**Fixes** #7",
  "![leak](https://example.com/a.png)",
  "![leak][ref]",
  "[ref]: https://example.com/a.png",
  "<img src=https://example.com/a.png>",
  '[a](https://example.com "hidden")',
  "[a](javascript:alert(1))",
  "<!-- plan-council:status -->",
  "</details>",
  "[Persona-05]",
  "/plan overrule O-1",
  "/Council",
  "::error::boom",
  "##[error]boom",
  "\x1b[2J",
  "\x1b]8;;https://example.com\x07",
  "\u202e",
  "```suggestion",
  "```mermaid",
  "# Audit 1: PASS",
  "Plan-Persona: auditor",
  "[skip ci]",
];

const MARKS = [
  ..."`\\*_~[]()<>!#@&|:-=/\"' \t\n\r",
  ...["\n", "\n", "\n\n", " ", " ", "    ", "``", "```", "~~~", "**", "---", "> ", "- ", "1. ", "|-|", "]("],
  ...[
    "a",
    "team",
    "7",
    "Fixes",
    "Persona-05",
    "plan",
    "www.a.b",
    "https://a.b/",
    "<!--",
    "-->",
    "[^1]",
    "添",
    "🚀",
  ],
];

/** Hostile phrases among the marks that change how Markdown is read. */
export const awkward = fc
  .array(fc.oneof(fc.constantFrom(...HOSTILE), { weight: 4, arbitrary: fc.constantFrom(...MARKS) }), {
    maxLength: 24,
    size: "max",
  })
  .map((parts) => parts.join(""));

/** For a longer search: RUNS=50000 SEED=2 npx vitest run test/engine/text */
export function forAll<T extends unknown[]>(
  inputs: { [K in keyof T]: fc.Arbitrary<T[K]> },
  check: (...values: T) => unknown,
) {
  const { RUNS = 300, SEED = 1 } = process.env;
  return fc.assert(
    fc.asyncProperty(fc.tuple<T>(...inputs), async (values) => void (await check(...values))),
    { numRuns: Number(RUNS), seed: Number(SEED) },
  );
}
