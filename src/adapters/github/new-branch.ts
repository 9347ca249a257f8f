import { UsageProblem } from "../../engine/errors.ts";
import { hasStatus, unless } from "./client.ts";
import { breaksRule, EXEMPT_BRANCHES } from "./refusal.ts";
import type { Repository } from "./repository.ts";
import { rulesOn } from "./rules.ts";

/** Makes the branch, unless it is there. Whoever made it, the first commit decides who runs the session. */
export async function createBranch(repository: Repository, name: string, sha: string): Promise<void> {
  const { github } = repository;
  const request = { ...github.repo, ref: `refs/heads/${name}`, sha };
  try {
    await github.patiently(
      () => github.once(() => github.octokit.rest.git.createRef(request)),
      (error) => !/already exists/i.test(error.reason) && !breaksRule(error),
    );
  } catch (error) {
    if (!hasStatus(error, 422)) throw error;
    // Whatever the cause, GitHub may say only "Reference update failed".
    const obstacle = await obstacleTo(repository, name);
    if (obstacle) throw new UsageProblem(obstacle);
    if (/already exists/i.test(error.reason)) return;
    const rules = ((await rulesOn(repository, name)) ?? []).map(({ type }) => type);
    const barring = new Set(rules.filter((type) => type === "creation" || type === "branch_name_pattern"));
    if (barring.size === 0 || breaksRule(error)) throw error;
    throw new UsageProblem(
      `A ruleset (${[...barring].join(", ")}) refuses the branch ${name}. ${EXEMPT_BRANCHES}`,
    );
  }
}

/** Git keeps branches as files, so `plan` and `plan/x` cannot both exist. */
export async function obstacleTo(repository: Repository, name: string): Promise<string | undefined> {
  const others = await repository.branchesFrom(name.replace(/\/.*/, ""));
  const other = others.find((one) => name.startsWith(`${one}/`) || one.startsWith(`${name}/`));
  return (
    other && `The branch ${other} is in the way of ${name}: git cannot have both. Rename or delete ${other}.`
  );
}

/** Takes back a branch that is still as we made it, if we may. */
export async function dropIfEmpty(repository: Repository, name: string, sha: string): Promise<void> {
  const { github } = repository;
  if ((await repository.headOf(name)) !== sha) return;
  const request = { ...github.repo, ref: `heads/${name}` };
  await unless(
    [403, 404, 409, 422],
    github.once(() => github.octokit.rest.git.deleteRef(request)),
  );
}
