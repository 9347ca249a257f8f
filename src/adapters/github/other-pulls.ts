import { getPull } from "./pull.ts";
import type { Repository } from "./repository.ts";
import { setStatus, statusesOn } from "./statuses.ts";

export const STATUS_PREFIX = "plan-council/";
const PLANS = ".plans";
const CONTEXTS = ["consensus", "audit"].map((name) => STATUS_PREFIX + name);

const LIGHTS = {
  untouched: { state: "success", description: `No plan here: ${PLANS}/ is unchanged` },
  touched: { state: "failure", description: `Changes ${PLANS}/, which only a planning session may` },
  queued: { state: "success", description: "Each pull request was judged before it joined the queue" },
} as const;
type Light = (typeof LIGHTS)[keyof typeof LIGHTS];

/** For `report_on_all_prs`: a required status that nobody reports would block every other pull request. */
export async function reportOnPull(
  repository: Repository,
  number: number,
  isSession: (branch: string) => boolean,
): Promise<void> {
  const { head, base, closedAt } = await getPull(repository, number);
  // Against a session's branch its plan is no change, and a pass would stay on the commit if the base were switched.
  if (closedAt || isSession(base)) return;
  const touched = await changesPlans(repository, base, head);
  await show(repository, head, touched ? LIGHTS.touched : LIGHTS.untouched);
}

export function reportOnMergeGroup(repository: Repository, sha: string): Promise<void> {
  return show(repository, sha, LIGHTS.queued);
}

/** Comparing the folder's id is exact however many files changed, whereas GitHub cuts its lists of files short. */
async function changesPlans(repository: Repository, base: string, head: string): Promise<boolean> {
  const { octokit, repo } = repository.github;
  const data = await repository.compare(base, head);
  const folderAt = async (tree_sha: string): Promise<string | undefined> =>
    (await octokit.rest.git.getTree({ ...repo, tree_sha })).data.tree.find(({ path }) => path === PLANS)?.sha;
  return (await folderAt(data.merge_base_commit.sha)) !== (await folderAt(head));
}

async function show(repository: Repository, sha: string, light: Light): Promise<void> {
  const statuses = await statusesOn(repository, sha);
  const replaceable = Object.values(LIGHTS).filter((other) => other !== light);
  for (const context of CONTEXTS) {
    const shown = statuses.find((status) => status.context === context);
    // Anyone can open a pull request from a session's commit, and the session's own verdict must stand.
    if (shown && !replaceable.some(({ description }) => description === shown.description)) continue;
    await setStatus(repository, sha, { context, ...light });
  }
}
