import { PLACEHOLDER, quoted, type Workflow } from "../workflow.ts";
import { type Finding, ok, problem, warning } from "./finding.ts";

const EVENTS = { issues: "a label", issue_comment: "a command" };

/** `label` is undefined where the config could not be read. */
export function workflowFindings(path: string, workflow: Workflow, label: string | undefined): Finding[] {
  const { uses, events, condition, ownToken, lacks } = workflow;
  const findings: Finding[] = [];
  const fault = (text: string): number => findings.push(problem("workflow", `${path} ${text}`));

  if (uses.startsWith(`${PLACEHOLDER}/`)) {
    fault(
      `uses ${uses}, a placeholder. Push a copy of Plan Council's repository to GitHub, and put that copy's owner there.`,
    );
  }
  for (const [event, what] of Object.entries(EVENTS)) {
    if (!events.includes(event))
      findings.push(warning("workflow", `${path} does not run for ${what}. Add ${event} under "on".`));
  }
  // A condition that names no such event may have been written before there was one.
  if (!events.includes("pull_request") || (condition !== "" && !/pull_request['"]/.test(condition))) {
    const text = `${path} does not run for pull requests, so none is checked against its plan by itself. Delete it, and run "plan-council init".`;
    findings.push(warning("workflow", text));
  }
  const filters = /label\.name\s*==/.test(condition);
  if (label && filters && !condition.toLowerCase().includes(quoted(label.toLowerCase())))
    fault(`waits for another label than the config's. Put ${quoted(label)} in the job's "if".`);
  if (ownToken && lacks.length > 0)
    fault(`lacks permissions. Under "permissions", add ${lacks.map((name) => `${name}: write`).join(", ")}.`);
  return findings.length > 0 ? findings : [ok("workflow", `${path} has the events and the permissions.`)];
}
