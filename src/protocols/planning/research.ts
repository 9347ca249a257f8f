import { type ZodType, z } from "zod";
import type { Source } from "../../engine/model.ts";
import { Text } from "../../engine/reply.ts";
import type { Question, StepInput } from "../../engine/step.ts";
import type { Prompt } from "../../engine/templates.ts";
import { PLANNER } from "./personas.ts";

const Findings = z.array(z.object({ finding: Text, url: Text }));

/** What the Planner learned, and the page that says so. */
export type Sourced = Source & { finding: string };

/**
 * Asks for the strategy. If it flags research needs and research is on, asks once more, with web search.
 * Search is withheld from the first question, so that a request that needs none never reaches the web.
 */
export async function researched<R extends { researchNeeds: string[] }>(
  input: StepInput,
  question: Question<R>,
  job: (draft: string) => Prompt,
): Promise<R & { sources: Sourced[] }> {
  const draft = await input.ask(question);
  if (!input.research || draft.researchNeeds.length === 0) return { ...draft, sources: [] };

  const titles = new Map<string, string>();
  const Reply: ZodType<{ sources: z.infer<typeof Findings>; strategy: R }> = z.object({
    sources: Findings,
    strategy: question.reply,
  });
  const { sources, strategy } = await input.ask({
    persona: question.persona,
    grounds: question.grounds,
    reading: question.reading,
    should: async (reply, reading) => (await question.should?.(reply.strategy, reading)) ?? [],
    aside: { name: "research", persona: PLANNER },
    job: job(JSON.stringify(draft)),
    ids: question.ids,
    reply: Reply,
    onSearch: (found) => {
      for (const { url, title } of found) titles.set(url, title);
    },
    must: async (reply) => [
      ...((await question.must?.(reply.strategy)) ?? []),
      ...reply.sources
        .filter(({ url }) => !titles.has(url))
        .map(({ url }) => `No search returned ${url}. Copy a result's address exactly, or drop the finding.`),
    ],
  });
  return {
    ...strategy,
    sources: sources.map((source) => ({ ...source, title: titles.get(source.url) ?? "" })),
  };
}
