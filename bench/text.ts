// The slowest that each text function gets on 100,000 awkward characters: npx tsx bench/text.ts
import * as text from "../src/text/index.ts";

const SIZE = 100_000;
const TARGET_MS = 3_000;

const UNITS = [
  ...[
    "`a",
    "[",
    "]",
    "[a]",
    "[a](",
    "[a](b) ",
    "![",
    "[^a]",
    "<",
    "<a ",
    "<!--",
    "&a",
    "*a",
    "\\",
    "|a",
    " ",
  ],
  ...["\n", "a\n", "> ", "> a\n", "- a\n", "1. a\n   - b\n", "# a\n", "```\n", "a|b\n-|-\n", "[a]: b\n"],
  ...["@a ", "fixes ", "www.a", "http://a ", "[skip ", "\x1b]", "/home/a", "-----BEGIN PRIVATE KEY-----"],
];

const { block, inline, commitBody, mermaidLabel, visible } = text;
const subjects = {
  ...{ block, inline, commitBody, mermaidLabel, visible },
  shorten: (markdown: string) => text.shorten(markdown, 60_000, "Cut."),
  scrub: text.scrubber({ secrets: [], roots: [] }),
};

for (const [name, subject] of Object.entries(subjects)) {
  let worst = { ms: 0, unit: "" };
  for (const unit of UNITS) {
    const input = `${unit.repeat(SIZE / unit.length)}x] @a <b`;
    const start = process.cpuUsage();
    subject(input);
    const ms = Math.round(process.cpuUsage(start).user / 1_000);
    if (ms > worst.ms) worst = { ms, unit };
  }
  console.log(`${name.padEnd(14)}${String(worst.ms).padStart(6)} ms of CPU on ${JSON.stringify(worst.unit)}`);
  if (worst.ms > TARGET_MS) process.exitCode = 1;
}
