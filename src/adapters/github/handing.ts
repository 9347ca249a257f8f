import { unless } from "./client.ts";
import type { Repository } from "./repository.ts";

/** How an agent is told to take an issue. */
export interface Signal {
  label?: string | undefined;
  assignee?: string | undefined;
}

/** Copilot is assigned by this login, and then shown by another. */
const COPILOT = "copilot-swe-agent[bot]";

const loginOf = (name: string): string =>
  /^copilot(-swe-agent)?(\[bot\])?$/i.test(name) ? COPILOT : name.toLowerCase();

/**
 * Why this kind of token would start no agent: a workflow's own starts no other workflow, and only a
 * person's may assign Copilot.
 */
export function obstacleFor(
  token: "workflow" | "app" | "person",
  { label, assignee = "" }: Signal,
): "label" | "copilot" | undefined {
  if (token !== "person" && loginOf(assignee) === COPILOT) return "copilot";
  return token === "workflow" && label !== undefined ? "label" : undefined;
}

export async function tokenOf(repository: Repository): Promise<Parameters<typeof obstacleFor>[0]> {
  const { login, person } = await repository.viewer();
  return person ? "person" : login === "github-actions[bot]" ? "workflow" : "app";
}

/**
 * Gives whichever signal the issue has never had, since an agent may take its label off again. False if
 * GitHub will not make that assignment. `base` is the branch that Copilot is to start from.
 */
export async function signal(
  { github }: Repository,
  issue: number,
  { label, assignee }: Signal,
  base: string,
): Promise<boolean> {
  const { issues } = github.octokit.rest;
  const own = { ...github.repo, issue_number: issue };
  const history = () => github.octokit.paginate(issues.listEvents, { ...own, per_page: 100 });

  if (assignee !== undefined) {
    const login = loginOf(assignee);
    const isOurs = (user: { login: string } | null): boolean => loginOf(user?.login ?? "") === login;
    const given = async (): Promise<true | undefined> =>
      (await history()).some((one) => "assignee" in one && isOurs(one.assignee)) || undefined;
    const agent = { target_repo: `${own.owner}/${own.repo}`, base_branch: base };
    const request = { ...own, assignees: [login], ...(login === COPILOT && { agent_assignment: agent }) };
    // Someone who cannot be assigned is left out in silence.
    const assign = async (): Promise<boolean> =>
      (await unless([422], issues.addAssignees(request)))?.data.assignees?.some(isOurs) ?? false;
    if (!((await given()) ?? (await github.once(assign, given)))) return false;
  }
  if (label !== undefined) {
    const given = async (): Promise<true | undefined> =>
      (await history()).some(
        (one) => "label" in one && one.label?.name.toLowerCase() === label.toLowerCase(),
      ) || undefined;
    if (!(await given()))
      await github.once<unknown>(() => issues.addLabels({ ...own, labels: [label] }), given);
  }
  return true;
}
