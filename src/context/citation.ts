import { z } from "zod";
import type { StepInput } from "../engine/step.ts";
import { nearestPath } from "./tools.ts";

/** Models miscount lines, so they quote, and code finds the line. */
export const Citation = z.object({ quote: z.string(), path: z.string() });
export type Citation = z.infer<typeof Citation>;

export type Located<C extends Citation> = C & { line: number | null };

/** The line on which a quotation starts, however its white space was typed. */
export function lineOf(text: string, quote: string): number | null {
  const wanted = quote.replace(/\s+/g, "");
  if (wanted === "") return null;
  let offset = text.replace(/\s+/g, "").indexOf(wanted);
  if (offset === -1) return null;
  const lines = text.split("\n");
  let line = 0;
  while (offset >= 0) offset -= (lines[line++] ?? "").replace(/\s+/g, "").length;
  return line;
}

type Source = Pick<StepInput, "repo" | "scrub">;

/** Both sides are scrubbed, because a quotation that we stored has been. */
export function locate<C extends Citation>(
  { repo, scrub }: Source,
  citations: readonly C[],
): Promise<Located<C>[]> {
  return Promise.all(
    citations.map(async (citation) => ({
      ...citation,
      line: lineOf(scrub((await repo.read(citation.path)) ?? ""), scrub(citation.quote)),
    })),
  );
}

export async function citationProblems(source: Source, citations: readonly Citation[]): Promise<string[]> {
  const missing = (await locate(source, citations)).filter(({ line }) => line === null);
  const problems = missing.map(async ({ path, quote }) =>
    (await source.repo.read(path)) === undefined
      ? `The cited file ${path} does not exist. ${await nearestPath(source.repo, path)}`
      : `${path} does not contain the quoted text: ${JSON.stringify(quote)}.`,
  );
  return Promise.all(problems);
}
