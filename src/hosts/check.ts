import type { Git } from "../adapters/git/git.ts";
import type { Changes } from "../adapters/github/changes.ts";
import { type Diff, withinLimit } from "../context/diff.ts";
import { modelDoor } from "../context/door.ts";
import { toolsFor } from "../context/tools.ts";
import { Consultation } from "../engine/consult.ts";
import { recordOf, withoutRecords } from "../engine/repo.ts";
import { claimsOf, filesAgainst, settled, unmarked } from "../plan/claims.ts";
import type { StepRef } from "../plan/progress.ts";
import type { PlanStep } from "../plan/schema.ts";
import { type Check, checkQuestion, evidenced, resultOf, withItsTraps } from "../protocols/planning/check.ts";
import { AUDITOR } from "../protocols/planning/personas.ts";
import type { Planned } from "../protocols/planning/planned.ts";
import { excludeAt } from "./codebase.ts";
import { askingPorts, type Setting } from "./ports.ts";
import { isWithheld } from "./withheld.ts";

/** The steps that a change says it builds, by plan. */
export interface Claimed {
  found: { planned: Planned; steps: PlanStep[] }[];
  unchecked: Check["unchecked"];
}

/** `find` gives a plan as the base has it. The change itself has no say in what a step is. */
export async function claimedOf(
  refs: readonly StepRef[],
  find: (id: string) => Promise<(Planned & { supersededBy?: string | undefined }) | undefined>,
): Promise<Claimed> {
  const named = new Map<string, { planned: Planned; ids: Set<string> }>();
  const unchecked: Claimed["unchecked"] = [];
  for (const { plan, step } of new Map(refs.map((ref) => [`${ref.plan}/${ref.step}`, ref])).values()) {
    const planned = await find(plan);
    if (!planned) unchecked.push({ plan, step, why: "no-plan" });
    else if (planned.supersededBy) unchecked.push({ plan, step, why: "superseded" });
    else if (!planned.plan.steps.some(({ id }) => id === step))
      unchecked.push({ plan, step, why: "no-step" });
    else named.set(planned.id, { planned, ids: (named.get(planned.id)?.ids ?? new Set<string>()).add(step) });
  }
  const found = [...named.values()].map(({ planned, ids }) => ({
    planned,
    steps: planned.plan.steps.filter(({ id }) => ids.has(id)),
  }));
  return { found, unchecked };
}

/** What code alone can say of a change. It needs no key. */
export function checkFiles({ found, unchecked }: Claimed, changes: Changes): Check {
  const steps = found.flatMap(({ planned, steps }) => steps.map((step) => ({ ...step, plan: planned.id })));
  const files = filesAgainst(steps, changes.files);
  const unlisted = changes.fileCount - changes.files.length;
  const check = {
    filesOnly: true,
    head: changes.commit,
    steps: steps.map(({ id, plan, title }, at) => ({
      id,
      plan,
      title,
      missing: files.steps[at]?.missing ?? [],
    })),
    unplanned: files.unplanned,
    claims: [],
    deviations: [],
    unread: unlisted > 0 ? [{ why: "unlisted" as const, count: unlisted, paths: [] }] : [],
    unchecked,
    error: null,
    costUsd: 0,
  };
  return { result: resultOf(check), ...check };
}

/** One conversation for each plan. `base` is the commit that the plans were read from, and `exclude` any that bind besides. */
export async function checkFully(
  setting: Setting,
  claimed: Claimed,
  {
    git,
    changes,
    base,
    exclude = [],
  }: { git: Git; changes: Changes; base: string; exclude?: readonly string[] },
): Promise<{ check: Check } & Pick<Diff, "hunks">> {
  const door = modelDoor(setting.config.exclude, setting.runtime.secrets);
  const pull = await door.pull(git, changes, [...exclude, ...(await excludeAt(git, base))]);
  const repo = withoutRecords((await door.open(git, changes.commit, [], pull.hidden)).repo);
  const codebase = { repo, tools: toolsFor(repo), preamble: async () => "" };

  const planned = new Set(
    claimed.found.flatMap(({ steps }) => steps.flatMap(({ files }) => files.map(({ path }) => path))),
  );
  // The planned files come first, so that padding cannot push them past the limit.
  const files = pull.files
    .filter(({ path }) => !recordOf(path))
    .sort((a, b) => Number(planned.has(b.path)) - Number(planned.has(a.path)));
  const more = changes.fileCount - changes.files.length;
  const diff = withinLimit(files, files.length + more);
  // An empty file has no diff, and hides nothing. Nor does one that is gone.
  const empty = (await repo.entries()).filter(({ kind, bytes }) => kind === "file" && bytes === 0);
  const gone = files.filter(({ status, excluded }) => status === "removed" && !excluded);
  const seen = new Set([...diff.read, ...empty, ...gone].map(({ path }) => path));
  const unread = { more: more > 0, paths: files.flatMap(({ path }) => (seen.has(path) ? [] : path)) };

  const check: Check = { ...checkFiles(claimed, changes), filesOnly: false, unread: diff.unread };
  const ports = askingPorts(setting);
  const source = { repo, scrub: ports.scrub };
  const consultation = new Consultation(ports);
  for (const { planned, steps } of claimed.found) {
    const plan = planned.id;
    const claims = claimsOf(
      steps.map((step) => withItsTraps(planned, step)),
      planned.rules,
      planned.plan.behaviour,
    );
    const withheld = await isWithheld(setting, git, base, plan);
    const question = checkQuestion(planned, { steps, claims, diff }, source);
    const said = withheld
      ? undefined
      : await consultation.ask({ step: "check", persona: AUDITOR, codebase }, question);
    const reply = said && "reply" in said ? said.reply : undefined;
    const marks = await evidenced(source, reply?.claims ?? []);
    for (const claim of claims) {
      const mark = marks.find(({ id }) => id === claim.id);
      const marked = mark
        ? settled(claim, { ...mark, reason: ports.scrub(mark.reason) }, planned.plan, unread)
        : unmarked(claim);
      check.claims.push({ ...marked, plan });
    }
    check.deviations.push(...(reply?.deviations ?? []).map(ports.scrub));
    if (said && "error" in said) check.error = said.error;
    if (withheld)
      check.unchecked = [
        ...check.unchecked,
        ...steps.map(({ id }) => ({ plan, step: id, why: "hidden" as const })),
      ];
  }
  return { check: { ...check, result: resultOf(check), costUsd: consultation.usd }, hunks: diff.hunks };
}
