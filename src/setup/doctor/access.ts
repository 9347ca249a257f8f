import { hasLabel } from "../../adapters/github/issues.ts";
import { actionsMayOpenPulls, PERMISSIONS, refusalOf } from "../../adapters/github/permissions.ts";
import type { Repository } from "../../adapters/github/repository.ts";
import type { Workflow } from "../workflow.ts";
import { type Finding, ok, problem, unchecked, warning } from "./finding.ts";

const SETTING = '"Allow GitHub Actions to create and approve pull requests"';

export async function tokenFindings(
  repository: Repository,
  workflow: Workflow | undefined,
): Promise<Finding[]> {
  const lacking: string[] = [];
  // Several writes may be refused for one reason, such as an archived repository.
  const others = new Set<string>();
  let barred = false;
  for (const permission of PERMISSIONS) {
    const refusal = await refusalOf(repository, permission);
    if (!refusal) continue;
    if (/not permitted to create/i.test(refusal.reason)) barred = true;
    else if (refusal.status === 410)
      others.add("Issues are turned off. Turn them on under Settings > General.");
    else if (/archived/i.test(refusal.reason))
      others.add("The repository is archived. Unarchive it under Settings > General.");
    else lacking.push(permission);
  }
  const findings = [...others].map((text) => problem("token", text));
  if (lacking.length > 0) {
    findings.push(
      problem(
        "token",
        `It may not write ${lacking.join(", ")}. Grant that under the workflow's "permissions", or in the token's own settings. A person's token also needs its owner to have write access.`,
      ),
    );
  }
  if (findings.length === 0) findings.push(ok("token", `It may write ${PERMISSIONS.join(", ")}.`));
  return [...findings, await settingFinding(repository, workflow, barred)];
}

async function settingFinding(
  repository: Repository,
  workflow: Workflow | undefined,
  barred: boolean,
): Promise<Finding> {
  const page = `${(await repository.about()).htmlUrl}/settings/actions`;
  if (workflow?.ownToken === false && !barred)
    return ok("actions", `The workflow passes a token of its own, which does not need ${SETTING}.`);
  const allowed = !barred && (await actionsMayOpenPulls(repository));
  if (allowed) return ok("actions", "Actions may open pull requests.");
  if (allowed === undefined)
    return unchecked(
      "actions",
      `Only an administrator's token can read ${SETTING}. See that it is on at ${page}`,
    );
  return (workflow || barred ? problem : warning)(
    "actions",
    `Actions may not open pull requests. To use the Action, turn on ${SETTING} at ${page}`,
  );
}

/** Without a workflow, the CLI may be all that is used, and it needs no label. */
export async function labelFinding(repository: Repository, label: string, needed: boolean): Promise<Finding> {
  if (await hasLabel(repository, label)) return ok("label", `${label} exists.`);
  const page = `${(await repository.about()).htmlUrl}/labels`;
  return (needed ? problem : warning)("label", `There is no label ${label}. Create it at ${page}`);
}
