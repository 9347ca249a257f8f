import type { McpServer } from "@modelcontextprotocol/server";
import { UsageProblem } from "../../engine/errors.ts";
import { type Prompt, prompt, screen } from "../../engine/templates.ts";
import { Drift, Prompts, type Story, textOfPrompts } from "../../hosts/local/contract.ts";
import { Life } from "../../hosts/local/life.ts";
import type { Runtime } from "../../hosts/ports.ts";
import { templates } from "../../hosts/templates.ts";
import { Check } from "../../protocols/planning/check.ts";
import { planning } from "../../protocols/planning/protocol.ts";
import { Report } from "../../protocols/planning/report.ts";
import { whereFlags } from "../cli/terminal.ts";
import { call } from "./call.ts";
import type { Plans } from "./plans.ts";
import {
  CheckWork,
  GetPlan,
  GetStep,
  Nothing,
  OfPlan,
  PlanList,
  Standing,
  StartPlan,
  SteerPlan,
  WholePlan,
} from "./schemas.ts";

const READS = { readOnlyHint: true, openWorldHint: false };
/** A check changes nothing, but it spends, so a client should not take it for harmless. */
const SPENDS = { readOnlyHint: false, destructiveHint: false, openWorldHint: true };

export function addTools(
  server: McpServer,
  { repo, runtime, plans }: { repo: string; runtime: Runtime; plans: Plans },
): void {
  const flags = whereFlags({ repo });
  const about = (text: Prompt, annotations: typeof READS) => ({
    description: templates.prompt(text),
    annotations,
  });

  function standingOf({ id, where, report: told }: Story): Standing {
    const report = Report.parse(told);
    const { title, phase, verdict, choices, situation, cost } = report;
    const summary = templates.screen(planning.screen({ ...report, ...flags, where, timeline: null }));
    return { id, title, situation: situation.kind, phase, verdict, choices, costUsd: cost.usd, summary };
  }

  server.registerTool(
    "list_plans",
    { ...about(prompt("mcp/list_plans"), READS), inputSchema: Nothing, outputSchema: PlanList },
    (_, context) =>
      call(runtime, context, async () => ({
        plans: (await plans.list()).map(({ session, kind: _, ...rest }) => ({ id: session, ...rest })),
      })),
  );

  server.registerTool(
    "get_plan",
    { ...about(prompt("mcp/get_plan"), READS), inputSchema: GetPlan, outputSchema: WholePlan },
    ({ id: typed, waitSeconds }, context) =>
      call(runtime, context, async (own) => {
        const { id } = await plans.get(typed);
        await plans.wait(id, waitSeconds * 1_000, own);
        const story = await plans.get(id);
        if (story.where !== "HEAD" && !story.headline.succeeded) {
          const written = story.report.situation.kind === "running" ? undefined : await plans.page(id);
          return { ...standingOf(story), plan: written ?? null, steps: [] };
        }
        // A merged plan may have been revised since, and its steps are then the revision's.
        const { session, steps } = await new Life(repo, own).status({ id });
        const newest = session === id ? story : await plans.get(session);
        return { ...standingOf(newest), plan: (await plans.page(session)) ?? null, steps };
      }),
  );

  server.registerTool(
    "get_step",
    { ...about(prompt("mcp/get_step"), READS), inputSchema: GetStep, outputSchema: Prompts },
    (input, context) =>
      call(
        runtime,
        context,
        async (own) => {
          const data = await new Life(repo, own).prompts(input);
          if (data.prompts.length > 0) return data;
          throw new UsageProblem(templates.screen(screen("planning/held", { ...data, ...flags })));
        },
        textOfPrompts,
      ),
  );

  server.registerTool(
    "start_plan",
    { ...about(prompt("mcp/start_plan"), SPENDS), inputSchema: StartPlan, outputSchema: Standing },
    ({ brief, ...rest }, context) =>
      call(runtime, context, async () =>
        standingOf(await plans.get(await plans.start({ ...rest, text: brief }))),
      ),
  );

  server.registerTool(
    "steer_plan",
    { ...about(prompt("mcp/steer_plan"), SPENDS), inputSchema: SteerPlan, outputSchema: Standing },
    (command, context) =>
      call(runtime, context, async (own) => standingOf(await plans.get(await plans.steer(command, own)))),
  );

  server.registerTool(
    "check_work",
    { ...about(prompt("mcp/check_work"), SPENDS), inputSchema: CheckWork, outputSchema: Check },
    (input, context) =>
      call(runtime, context, async (own) => {
        const check = await new Life(repo, own).check({ ...input, uncommitted: input.head === undefined });
        runtime.consulted?.push({ at: runtime.clock.now().getTime(), usd: check.costUsd });
        return check;
      }),
  );

  server.registerTool(
    "check_drift",
    { ...about(prompt("mcp/check_drift"), READS), inputSchema: OfPlan, outputSchema: Drift },
    (input, context) => call(runtime, context, (own) => new Life(repo, own).drift(input)),
  );
}
