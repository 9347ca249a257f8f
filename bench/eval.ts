// Compares the product with one agent and a checker, before blind judges. docs/evaluation.md has the method.
import { mkdir, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { messageOf } from "../src/engine/errors.ts";
import { AskedDepth } from "../src/protocols/planning/state.ts";
import { agentOn } from "./eval/agent.ts";
import { baselinePlan, type Entry, productPlan } from "./eval/arms.ts";
import { type Case, casesIn, fetchCase } from "./eval/case.ts";
import { judged, type Marks } from "./eval/judge.ts";

const COLUMNS = ["Case", "Plan", "Overall marks", "Major faults", "Words", "Cost"];
const row = (cells: unknown[]): void => console.log(`| ${cells.join(" | ")} |`);

function show(id: string, { name, text, usd }: Entry, marks: Marks[]): void {
  const each = (of: (mark: Marks) => number): string => marks.map(of).join(", ");
  const words = text.split(/\s+/).filter(Boolean).length;
  row([id, name, each((m) => m.overall), each((m) => m.majorFaults.length), words, `$${usd.toFixed(2)}`]);
}

async function compare(one: Case, options: { depth: string; out: string | undefined }): Promise<void> {
  const dir = await mkdtemp(join(tmpdir(), "plan-council-eval-"));
  try {
    const { git, request } = await fetchCase(one, dir, process.env);
    const agent = await agentOn(git, one.base, process.env);
    const entries = await Promise.all([
      productPlan(git, request, AskedDepth.parse(options.depth)),
      baselinePlan(agent, request),
    ]);
    const marks = await judged(agent, request, entries);
    for (const [at, entry] of entries.entries()) show(one.id, entry, marks[at] ?? []);
    if (!options.out) return;
    await mkdir(options.out, { recursive: true });
    const kept = entries.map((entry, at) => ({ ...entry, marks: marks[at] }));
    await writeFile(join(options.out, `${one.id}.json`), JSON.stringify(kept, null, 2));
  } finally {
    await rm(dir, { recursive: true, force: true });
  }
}

async function main(): Promise<void> {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      cases: { type: "string" },
      depth: { type: "string", default: "auto" },
      out: { type: "string" },
    },
  });
  const all = casesIn(await readFile(values.cases ?? new URL("eval/cases.jsonl", import.meta.url), "utf8"));
  const unknown = positionals.find((name) => !all.some(({ id }) => id === name));
  if (unknown)
    throw new Error(`There is no case ${unknown}. Choose from: ${all.map(({ id }) => id).join(", ")}.`);
  row(COLUMNS);
  row(COLUMNS.map(() => "---"));
  for (const one of all.filter(({ id }) => positionals.length === 0 || positionals.includes(id))) {
    // A case that fails is a result too, and the others have been paid for.
    await compare(one, { depth: values.depth, out: values.out }).catch((error: unknown) => {
      row([one.id, `failed: ${messageOf(error)}`, "", "", "", ""]);
      process.exitCode = 1;
    });
  }
  console.log("\nThe marks are model-labelled, from 1 to 10, one for each judge.");
}

await main().catch((error: unknown) => {
  console.error(messageOf(error));
  process.exitCode = 2;
});
