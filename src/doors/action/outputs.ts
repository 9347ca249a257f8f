import * as core from "@actions/core";
import type { Result } from "../../hosts/github/host.ts";
import type { Environment } from "../environment.ts";
import { oneLine } from "../lines.ts";

/** Sets the outputs and the job summary. A session that waits for a person is no failure of the job. */
export async function conclude(result: Result, env: Environment): Promise<void> {
  if (result.kind === "ignored") return core.info(oneLine(result.why));
  if (env.GITHUB_STEP_SUMMARY) await core.summary.addRaw(result.summary).write();
  if (result.kind === "answered" && result.failed) return core.setFailed(oneLine(result.failed));
  if (result.kind === "answered") return core.info("The answer is in the job summary.");

  const { report, headline, pull, busy } = result;
  core.setOutput("verdict", headline.verdict ?? "");
  core.setOutput("session", report.session);
  core.setOutput("pull-request", pull ?? "");
  core.setOutput("plan-path", headline.planPath ?? "");
  core.setOutput("cost-usd", report.cost.usd.toFixed(4));

  if (busy) core.info(`Another runner has session ${report.session}.`);
  else if (report.situation.kind === "failed") core.setFailed(oneLine(report.situation.reason ?? ""));
  else core.info(`Session ${report.session}: ${headline.standing}.`);
}
