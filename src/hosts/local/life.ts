import { changesBetween } from "../../adapters/git/changes.ts";
import { mergeBase, messages } from "../../adapters/git/history.ts";
import { commitWorkTree } from "../../adapters/git/work-tree.ts";
import type { Config } from "../../config/config.ts";
import { UsageProblem } from "../../engine/errors.ts";
import { offersOf } from "../../plan/offers.ts";
import { statusOf, stepsIn, TRAILER, trailersIn, type Work } from "../../plan/progress.ts";
import type { Answer } from "../../protocols/planning/answer.ts";
import type { Check } from "../../protocols/planning/check.ts";
import { folderOf, MASTER_PLAN } from "../../protocols/planning/files.ts";
import { namesOf, type Planned } from "../../protocols/planning/planned.ts";
import { planning } from "../../protocols/planning/protocol.ts";
import { standingOf } from "../../protocols/planning/refresh.ts";
import { stepPrompt } from "../../protocols/planning/work.ts";
import { answer } from "../answer.ts";
import { checkFiles, checkFully, claimedOf } from "../check.ts";
import type { Runtime } from "../ports.ts";
import { templates } from "../templates.ts";
import { findSession, lookUp } from "./archive.ts";
import { configAt, openLocal } from "./clone.ts";
import {
  AskPlan,
  CheckWork,
  checked,
  type Drift,
  PlanRef,
  type Prompts,
  type Status,
  TakeStep,
} from "./contract.ts";
import { requireDailyBudget } from "./daily-budget.ts";
import { type PlanAt, planAt, signsBetween } from "./plan-at.ts";
import { told } from "./story.ts";

/** What can be asked about a plan in a clone. None of it changes a session. */
export class Life {
  readonly #dir: string;
  readonly #runtime: Runtime;
  readonly #overrides: Partial<Config>;

  constructor(dir: string, runtime: Runtime, overrides: Partial<Config> = {}) {
    this.#dir = dir;
    this.#runtime = runtime;
    this.#overrides = overrides;
  }

  async drift(input: PlanRef): Promise<Drift> {
    const { current, tip, base } = await planAt(this.#dir, checked(PlanRef, input, "plan"), this.#runtime);
    const { problems } = await standingOf(current, tip);
    return {
      fresh: problems.length === 0,
      problems,
      session: current.id,
      base,
      supersededBy: current.supersededBy ?? null,
    };
  }

  async status(input: PlanRef): Promise<Status> {
    const at = await planAt(this.#dir, checked(PlanRef, input, "plan"), this.#runtime);
    const { current, base } = at;
    return {
      session: current.id,
      title: current.plan.title,
      base,
      supersededBy: current.supersededBy ?? null,
      steps: statusOf(current.plan, await standingOf(current, at.tip), await workOn(at)),
    };
  }

  /** A step that is named is given though it is in progress, since whoever builds it may read it again. */
  async prompts(input: TakeStep): Promise<Prompts> {
    const { step: typed, ...ref } = checked(TakeStep, input, "plan");
    const at = await planAt(this.#dir, ref, this.#runtime);
    const { current, base } = at;
    const { id, plan, session, supersededBy } = current;
    if (supersededBy) throw new UsageProblem(`Plan ${id} is superseded. Take the steps of ${supersededBy}.`);
    const merged = await at.plans.session(id);
    if (!merged && !(await told(at.git, { protocol: planning, id }, this.#runtime)).headline.succeeded)
      throw new UsageProblem(
        `Plan ${id} has not passed. See where it stands with "plan-council show ${id}".`,
      );

    const standing = await standingOf(current, at.tip);
    const named = typed === undefined ? [] : stepsNamed(current, [typed]);
    const statuses = statusOf(plan, standing, typed === undefined ? await workOn(at) : () => ({}));
    const { offers, held } = offersOf(plan, statuses, named);
    const around = {
      planUrl: merged ? `${folderOf(id)}/${MASTER_PLAN}` : null,
      after: [],
      done: standing.done,
    };
    const prompts = offers.map(({ step, steps }) => ({
      steps: steps.map((one) => one.id),
      title: step.title,
      text: templates.asWritten(stepPrompt(current, step, around), session.run.words),
    }));
    return { session: id, base, prompts, held };
  }

  /** With no `steps`, it is of those whose trailer the commits carry, or else of all that are not done. */
  async check(input: CheckWork): Promise<Check> {
    const { head: asked, uncommitted, steps, filesOnly, ...ref } = checked(CheckWork, input, "plan");
    const runtime = this.#runtime;
    const { git, current, tip, base, ...local } = await planAt(this.#dir, ref, runtime);
    if (uncommitted && asked !== "HEAD")
      throw new UsageProblem(
        "Uncommitted work lies on HEAD. Name a head, or ask for uncommitted work, not both.",
      );
    const committed = await git.resolve(asked);
    if (!committed)
      throw new UsageProblem(`There is no branch, tag or commit "${asked}". Give one with --head.`);
    const head = uncommitted ? await commitWorkTree(git, committed) : committed;
    const from = await mergeBase(git, tip.commit, head);
    const changes = await changesBetween(git, from, head, () => !filesOnly);
    if (changes.fileCount === 0)
      throw new UsageProblem(
        uncommitted
          ? `The work tree changes nothing on ${base.ref}. If the work is committed there, give the commit before it as the base.`
          : `${asked} changes nothing on ${base.ref}. Name the work's branch with --head, or add --uncommitted.`,
      );

    const names = namesOf(current);
    const typed = steps && stepsNamed(current, steps);
    const ids = current.plan.steps.map(({ id }) => id);
    const signs = await signsBetween(git, [head, "--not", from], names);
    const carried = signs.flatMap(({ step, done }) => (done ? step : []));
    const { done } = await standingOf(current, tip);
    const open = ids.filter((id) => !done.includes(id));
    const wanted = typed ?? [carried, open, ids].find((some) => some.length > 0) ?? [];
    const claimed = await claimedOf(
      wanted.map((step) => ({ plan: current.id, step })),
      async () => current,
    );
    if (filesOnly) return checkFiles(claimed, changes);

    const config = { ...local.config, ...this.#overrides };
    await requireDailyBudget({ git, config }, runtime, tip.commit);
    const setting = { config, runtime: { ...runtime, roots: [...runtime.roots, git.dir] } };
    return (await checkFully(setting, claimed, { git, changes, base: tip.commit })).check;
  }

  async ask(input: AskPlan): Promise<Answer> {
    const { question, ...ref } = checked(AskPlan, input, "question");
    const runtime = this.#runtime;
    const local = await openLocal(this.#dir);
    const { git } = local;
    const found = await findSession(git, planning, (await lookUp(git, ref.id, [planning])).id);
    const merged = found.where === "HEAD" ? await planAt(this.#dir, ref, runtime) : undefined;
    const session = merged?.current.session ?? found.session;
    const commit = merged?.tip.commit ?? session.state.base.commit;
    const config = { ...(await configAt(local, commit)), ...this.#overrides };
    await requireDailyBudget({ git, config }, runtime, commit);
    const setting = { config, runtime: { ...runtime, roots: [...runtime.roots, git.dir] } };
    return answer(setting, session, { git, commit, question });
  }
}

/** A step is in progress while a branch that is not merged has a commit with its trailer. */
async function workOn({ git, current, tip }: PlanAt): Promise<Work> {
  const names = namesOf(current);
  const unmerged = await messages(git, ["--branches", "--remotes", "--not", tip.commit], [TRAILER]);
  return (id) => {
    const building = unmerged.filter(({ message }) =>
      trailersIn(message).some(({ plan, step }) => step === id && names.includes(plan)),
    );
    return { branches: [...new Set(building.map(({ source }) => source))] };
  };
}

function stepsNamed({ id, plan }: Planned, typed: readonly string[]): string[] {
  const ids = plan.steps.map((step) => step.id);
  const read = (one: string): string[] => stepsIn(one, id).map(({ step }) => step);
  const unknown = typed.filter(
    (one) => read(one).length === 0 || read(one).some((step) => !ids.includes(step)),
  );
  if (unknown.length > 0 || typed.length === 0)
    throw new UsageProblem(`Plan ${id} has no step ${unknown.join(", ")}. Choose from: ${ids.join(", ")}.`);
  return typed.flatMap(read);
}
