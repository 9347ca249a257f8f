import { z } from "zod";
import { Listed, Start } from "../../hosts/local/contract.ts";
import { StepStatus } from "../../plan/progress.ts";
import { planning } from "../../protocols/planning/protocol.ts";
import { Report } from "../../protocols/planning/report.ts";

const id = z.string().describe("The plan's id, from list_plans or start_plan.");
const base = z
  .string()
  .optional()
  .describe("The branch to hold the plan against. By default, the one that it was made for.");

export const Nothing = z.strictObject({});

export const OfPlan = z.strictObject({ id, base });

export const GetPlan = z.strictObject({
  id,
  waitSeconds: z
    .number()
    .min(0)
    .max(3_600)
    .default(0)
    .describe("While the plan is running, wait up to this long. 45 is within the usual limit on a call."),
});

export const GetStep = OfPlan.extend({
  step: z.string().optional().describe("Such as S-2. By default, every step that is ready."),
});

export const StartPlan = z.strictObject({
  brief: Start.shape.text.describe("The change to plan: the problem, what is wanted, and any constraints."),
  depth: Start.shape.depth.describe("quick has one author and a reviewer; full has competing plans."),
  base: z.string().optional().describe("The commit to plan against. By default, base in the config or HEAD."),
  id: z.string().optional().describe("By default, the date and a counter."),
});

export const SteerPlan = z.strictObject({
  id,
  verb: z.enum([...Object.keys(planning.verbs), "stop", "resume"]),
  text: z.string().default("").describe('What follows the verb, such as "Q-1: B".'),
});

export const CheckWork = OfPlan.extend({
  steps: z
    .array(z.string())
    .optional()
    .describe(
      "The steps that you built. By default those in the commits' trailers, or else all that are not done.",
    ),
  head: z.string().optional().describe("A branch or commit to check in place of the work tree."),
  filesOnly: z.boolean().default(false).describe("Only compare the touched files with the plan's, for free."),
});

export const PlanList = z.object({
  plans: z.array(Listed.omit({ kind: true, session: true }).extend({ id })),
});

/** A report has the whole ledger, which an agent would only have to read past. */
export const Standing = Report.pick({ title: true, phase: true, verdict: true, choices: true }).extend({
  id,
  situation: z.string().describe("running, passed, or why it waits."),
  costUsd: z.number(),
  summary: z.string().describe("Where it stands, and what moves it on."),
});
export type Standing = z.infer<typeof Standing>;

export const WholePlan = Standing.extend({
  plan: z.string().nullable().describe("The plan in Markdown, once it is written and the session rests."),
  steps: z.array(StepStatus).describe("Empty until the plan has passed."),
});
