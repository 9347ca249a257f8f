import * as core from "@actions/core";
import type { RepoName } from "../../adapters/github/client.ts";
import { plural } from "../../engine/reply.ts";
import { doc } from "../../engine/templates.ts";
import type { GitHubRuntime } from "../../hosts/github/host.ts";
import { templates } from "../../hosts/templates.ts";
import { examineRunner } from "../../setup/doctor/index.ts";
import type { Environment } from "../environment.ts";
import { oneLine } from "../lines.ts";

const LOG = { ok: core.info, unchecked: core.notice, warning: core.warning, problem: core.error };

/** A run by hand checks the set-up. Only someone with write access can start one. */
export async function doctor(name: RepoName, env: Environment, runtime: GitHubRuntime): Promise<void> {
  const workflow = /\.github\/workflows\/[^@]+/.exec(env.GITHUB_WORKFLOW_REF ?? "")?.[0];
  const diagnosis = await examineRunner(name, workflow, runtime);
  for (const { state, check, text } of diagnosis.findings) LOG[state](oneLine(`${state}: ${check}: ${text}`));
  if (env.GITHUB_STEP_SUMMARY)
    await core.summary.addRaw(templates.document(doc("doctor", diagnosis))).write();
  if (diagnosis.problems > 0) core.setFailed(`The set-up has ${plural(diagnosis.problems, "problem")}.`);
}
