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
  const lines = text.split("\n").map((line) => line.replace(/\s+/g, ""));
  let offset = lines.join("").indexOf(wanted);
  if (offset === -1) return null;
  return (
    1 +
    lines.findIndex((line) => {
      offset -= line.length;
      return offset < 0;
    })
  );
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
  const problems: string[] = [];
  for (const { path, quote, line } of await locate(source, citations)) {
    if (line !== null) continue;
    const exists = (await source.repo.read(path)) !== undefined;
    problems.push(
      exists
        ? `${path} does not contain the quoted text: ${JSON.stringify(quote)}.`
        : `The cited file ${path} does not exist. ${await nearestPath(source.repo, path)}`,
    );
  }
  return problems;
}
