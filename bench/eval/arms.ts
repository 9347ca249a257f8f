import { z } from "zod";
import type { Git } from "../../src/adapters/git/git.ts";
import { type PlanOptions, plan } from "../../src/index.ts";
import type { Agent } from "./agent.ts";

export interface Entry {
  name: string;
  text: string;
  usd: number;
}

export async function productPlan(git: Git, request: string, depth: PlanOptions["depth"]): Promise<Entry> {
  const { branch, planPath, situation, cost, ...report } = await plan(request, { repo: git.dir, depth });
  if (!planPath) throw new Error(`The session wrote no plan: it ended as "${situation.kind}".`);
  const name = `${report.depth}${situation.kind === "passed" ? "" : `, ${situation.kind}`}`;
  return { name, text: await git.run(["show", `${branch}:${planPath}`]), usd: cost.usd };
}

const Written = z.object({ plan: z.string() });

/** One agent plans, and a fresh one corrects the plan. */
export async function baselinePlan(agent: Agent, request: string): Promise<Entry> {
  const asked = `<request>\n${request}\n</request>`;
  const draft = await agent("author", [asked], Written);
  const checked = await agent("checker", [asked, `<plan>\n${draft.reply.plan}\n</plan>`], Written);
  return { name: "baseline", text: checked.reply.plan, usd: draft.usd + checked.usd };
}
