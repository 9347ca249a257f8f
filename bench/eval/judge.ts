import { z } from "zod";
import type { Agent } from "./agent.ts";
import type { Entry } from "./arms.ts";

const Mark = z.int().min(1).max(10);
const Marks = z.object({
  reasons: z.string(),
  majorFaults: z.array(z.string()),
  correct: Mark,
  quickToApprove: Mark,
  overall: Mark,
});
export type Marks = z.infer<typeof Marks>;

/** Takes out what only the product writes: its header line, the link to its record, and who dissented. */
function blinded(plan: string): string {
  return plan
    .replace(/^(Base `\w+` · |The record: ).*\n*/gm, "")
    .replace(/\*\*Dissent \(.*?\):\*\* |(?<=\*\w+) by [^*]+(?=:\*)/g, "")
    .replace(/\bS-(\d+)/g, "Step $1");
}

/** For each plan, the marks of two fresh judges, who are shown the plans in opposite orders. */
export async function judged(
  agent: Agent,
  request: string,
  [one, other]: [Entry, Entry],
): Promise<Marks[][]> {
  const judge = async (first: Entry, second: Entry): Promise<Record<"first" | "second", Marks>> => {
    const plans = Object.entries({ first, second }).map(
      ([name, { text }]) => `<plan name="${name}">\n${blinded(text)}\n</plan>`,
    );
    const reply = z.object({ first: Marks, second: Marks });
    return (await agent("judge", [`<request>\n${request}\n</request>`, ...plans], reply)).reply;
  };
  const [a, b] = await Promise.all([judge(one, other), judge(other, one)]);
  return [
    [a.first, b.second],
    [a.second, b.first],
  ];
}
