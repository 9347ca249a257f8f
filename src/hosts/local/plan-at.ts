import type { Git } from "../../adapters/git/git.ts";
import { type Message, mergeBase, messages } from "../../adapters/git/history.ts";
import type { LocalPlace } from "../../adapters/git/local-forum.ts";
import type { Config } from "../../config/config.ts";
import { UsageProblem } from "../../engine/errors.ts";
import type { Sign, Tip } from "../../engine/tip.ts";
import { signsIn, TELLING } from "../../plan/progress.ts";
import { PLAN_JSON } from "../../protocols/planning/files.ts";
import { plannedIn } from "../../protocols/planning/planned.ts";
import { planning } from "../../protocols/planning/protocol.ts";
import { type Current, MergedPlans } from "../plans.ts";
import type { Runtime } from "../ports.ts";
import { tipAt } from "../tip.ts";
import { branches, findSession, lookUp, sessionOnRef } from "./archive.ts";
import { baseOf, configAt, openLocal } from "./clone.ts";
import type { PlanRef } from "./contract.ts";

type Secrets = Pick<Runtime, "secrets" | "roots">;

/** Where the branch that a session names is now. One that a clone does not have is nowhere. */
async function tipOfRef(git: Git, ref: string | undefined): Promise<string | undefined> {
  return ref && ((await git.resolve(ref)) ?? (await git.resolve(`origin/${ref}`)));
}

export async function signsBetween(
  git: Git,
  range: readonly string[],
  plans: readonly string[],
): Promise<Sign[]> {
  // A revert may be of a merge that this clone never had.
  const brought = async (merge: string, kept: string): Promise<Message[]> =>
    (await git.resolve(merge)) && (await git.resolve(kept))
      ? messages(git, [merge, "--not", kept], TELLING)
      : [];
  return signsIn(await messages(git, range, TELLING), plans, brought);
}

/** In a clone, a step is done when a commit on the branch has its trailer. */
function localTip(git: Git, commit: string, config: Pick<Config, "exclude">, runtime: Secrets): Tip {
  const source = { exclude: () => config.exclude, gitWith: async () => git };
  return tipAt(
    commit,
    source,
    { ...runtime, roots: [...runtime.roots, git.dir] },
    async (since, sessions) => {
      return signsBetween(git, (await git.resolve(since)) ? [commit, "--not", since] : [commit], sessions);
    },
  );
}

/** The tip of the branch that an open session is for, unless that has been rewritten or is gone. */
export async function tipFor(
  git: Git,
  base: LocalPlace["base"],
  config: Pick<Config, "exclude">,
  runtime: Secrets,
): Promise<Tip | undefined> {
  const commit = await tipOfRef(git, base.ref);
  const follows =
    commit && (commit === base.commit || (await mergeBase(git, commit, base.commit)) === base.commit);
  return follows ? localTip(git, commit, config, runtime) : undefined;
}

export interface PlanAt {
  git: Git;
  config: Config;
  plans: MergedPlans;
  current: Current;
  base: { ref: string; commit: string };
  tip: Tip;
}

/** A plan as its base has it, or else as its own branch does. What is checked out may be the work under review. */
export async function planAt(dir: string, ref: PlanRef, runtime: Secrets): Promise<PlanAt> {
  const local = await openLocal(dir);
  const { git } = local;
  const given = ref.base === undefined ? undefined : await baseOf(local, ref.base);
  const there = given && (await new MergedPlans(git, given.commit).ids()).includes(ref.id);
  const id = there ? ref.id : (await lookUp(git, ref.id, [planning])).id;
  const base = given ?? (await usualBase(git, id));
  const plans = new MergedPlans(git, base.commit);
  const current = (await plans.current(id)) ?? (await unmerged(git, id, base.ref));
  const config = await configAt(local, base.commit);
  return { git, config, plans, current, base, tip: localTip(git, base.commit, config, runtime) };
}

/** The branch that the plan was made for; or HEAD, if it was made for a mere commit or merged only there. */
async function usualBase(git: Git, id: string): Promise<{ ref: string; commit: string }> {
  const { session, where } = await findSession(git, planning, id);
  const { ref } = session.state.base;
  const commit = await tipOfRef(git, ref);
  if (commit && (where !== "HEAD" || (await new MergedPlans(git, commit).ids()).includes(id)))
    return { ref, commit };
  return { ref: "HEAD", commit: (await git.resolve("HEAD")) ?? session.sha };
}

async function unmerged(git: Git, id: string, base: string): Promise<Current> {
  const branch = (await branches(git, planning)).find((one) => one.id === id)?.ref;
  if (!branch)
    throw new UsageProblem(`${base} does not have plan ${id}. Merge the plan first, or give another --base.`);
  const session = await sessionOnRef(git, planning, id, branch);
  if (!session.files.has(PLAN_JSON))
    throw new UsageProblem(
      `Session ${id} has no plan yet. See where it stands with "plan-council show ${id}".`,
    );
  return { ...plannedIn(session), supersededBy: undefined };
}
