import { type Figures, TARGETS } from "./figures.ts";

const whole = (value: number): string => Math.round(value).toLocaleString("en");

const ROWS: [label: string, cell: (figures: Figures) => string, target?: string][] = [
  ["`usd`", (f) => `$${f.usd.toFixed(2)}`, `$${TARGETS.usd.toFixed(2)}`],
  ["`inputCostRatio`", (f) => f.inputCostRatio.toFixed(3), TARGETS.inputCostRatio.toFixed(2)],
  [
    "`wallOverCriticalPath`",
    (f) => f.wallOverCriticalPath.toFixed(3),
    TARGETS.wallOverCriticalPath.toFixed(2),
  ],
  ["`githubWrites`", (f) => whole(f.githubWrites), whole(TARGETS.githubWrites)],
  ["`githubRequests`", (f) => whole(f.githubRequests), whole(TARGETS.githubRequests)],
  ["Wall time", (f) => `${whole(f.wallSeconds)} s`],
  ["Critical path", (f) => `${whole(f.criticalPathSeconds)} s`],
  ["Conversations", (f) => whole(f.conversations)],
  ["Input tokens", (f) => whole(f.inputTokens)],
  ["Written to the cache", (f) => whole(f.writtenTokens)],
  ["Returned by tools", (f) => whole(f.toolTokens)],
  ["Preamble, tokens", (f) => whole(f.preambleTokens)],
  ["Longest reading, tokens", (f) => whole(Math.max(...Object.values(f.readingTokens)))],
  ["Clock speed", (f) => `${f.scale}×`],
];

/** The Markdown table that docs/performance.md holds. */
export function table(columns: readonly (readonly [title: string, figures: Figures])[]): string {
  const line = (cells: string[]): string => `| ${cells.join(" | ")} |`;
  return [
    line(["Figure", "Target", ...columns.map(([title]) => title)]),
    `|---|${"--:|".repeat(columns.length + 1)}`,
    ...ROWS.map(([label, cell, target]) =>
      line([label, target ? `≤ ${target}` : "", ...columns.map(([, figures]) => cell(figures))]),
    ),
  ].join("\n");
}
