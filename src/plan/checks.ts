import { citationProblems, locate } from "../context/citation.ts";
import { nearestPath } from "../context/tools.ts";
import { pluck, repeated } from "../engine/reply.ts";
import type { Repo } from "../engine/repo.ts";
import type { StepInput } from "../engine/step.ts";
import { MARKS } from "../text/index.ts";
import { prerequisites } from "./order.ts";
import type { Plan, PlanStep } from "./schema.ts";

export const MOST_FILES_PER_STEP = 15;

export interface Check {
  name: "citations" | "files" | "order" | "coverage" | "verification" | "size";
  problems: string[];
}

/** What a plan has to cover. */
interface Demands {
  /** The steps that are done, whose files and citations were true of the code before them. */
  built?: readonly string[];
  strategy: { requirements: { id: string }[] } | null;
  security: { threats: { id: string }[]; constraints: { id: string; answers: string[] }[] } | null;
}

type Source = Pick<StepInput, "repo" | "scrub">;

/** What code can decide about a plan. It reads typed fields only, so it works in any language. */
export async function checkPlan(plan: Plan, demands: Demands, source: Source): Promise<Check[]> {
  const { steps } = plan;
  const open = steps.filter(({ id }) => !demands.built?.includes(id));
  const oversized = steps
    .filter(({ files }) => files.length > MOST_FILES_PER_STEP)
    .map(({ id, files }) => `${id} touches ${files.length} files; the most is ${MOST_FILES_PER_STEP}.`);
  return [
    { name: "citations", problems: await citationProblems(source, pluck(open, "traps").flat()) },
    { name: "files", problems: await fileProblems(open, source.repo) },
    { name: "order", problems: orderProblems(plan) },
    { name: "coverage", problems: coverageProblems(steps, demands) },
    { name: "verification", problems: verificationProblems(plan) },
    { name: "size", problems: oversized },
  ];
}

/** The plan with the line of each trap. */
export async function located(plan: Plan, source: Source, built: readonly string[] = []): Promise<Plan> {
  const steps = plan.steps.map(async (step) =>
    built.includes(step.id) ? step : { ...step, traps: await locate(source, step.traps) },
  );
  return { ...plan, steps: await Promise.all(steps) };
}

/** A step is followed to the letter, so only its author may reword one that could not be stored as written. */
export function rewritingProblems({ steps, verify }: Plan, { scrub }: Source): string[] {
  const rewritten = (text: string): boolean => scrub(text) !== text;
  const unfit = (text: string): boolean => rewritten(text) || MARKS.some((mark) => text.includes(mark));
  const places = steps.flatMap(({ id, title, details, tests, files, permissions }) =>
    Object.entries({
      title,
      details,
      tests,
      files: pluck(files, "path"),
      permissions: Object.values(permissions),
    })
      .filter(([, texts]) => [texts].flat(2).some(rewritten))
      .map(([field]) => `In ${id}, \`${field}\``),
  );
  if (verify.some((argv) => [...argv, argv.join(" ")].some(unfit))) places.push("`verify`");
  return places.map(
    (place) =>
      `${place} holds a credential or this machine's path to the repository, or the mark for one. Write paths from the repository's root, and name a variable for a credential.`,
  );
}

/** A step may depend only on those above it, which also rules out a cycle. */
function orderProblems({ steps, choices }: Plan): string[] {
  const ids = pluck(steps, "id");
  return [
    ...repeated("steps", ids),
    ...repeated("choices", pluck(choices, "id")),
    ...steps.flatMap(({ id, dependsOn, shipsWith }, at) => [
      ...dependsOn
        .filter((other) => !ids.slice(0, at).includes(other))
        .map((other) => `${id} depends on ${other}, which is not a step before it.`),
      ...shipsWith
        .filter((other) => other === id || !ids.includes(other))
        .map((other) => `${id} ships with ${other}, which is not another step.`),
    ]),
  ];
}

async function fileProblems(steps: readonly PlanStep[], repo: Repo): Promise<string[]> {
  const atBase = (await repo.entries()).map(({ path }) => path);
  const problems: string[] = [];
  for (const step of steps) {
    const before = prerequisites(step, steps);
    for (const { path, action } of step.files) {
      const doing = (what: typeof action): PlanStep[] =>
        steps.filter(
          (other) => other !== step && other.files.some((file) => file.path === path && file.action === what),
        );
      const done = (what: typeof action): number => doing(what).filter((other) => before.has(other)).length;
      const exists = Number(atBase.includes(path)) + done("create") > done("delete");
      // A creator that is neither before nor after this step races with it.
      const rival = doing("create").find(
        (other) => !before.has(other) && !prerequisites(other, steps).has(step),
      );
      const claim = `${step.id} would ${action} ${path}`;

      if (path.split("/").some((part) => ["", ".", "..", ".git"].includes(part))) {
        problems.push(`${claim}, which is not a file's path from the repository's root.`);
      } else if (atBase.some((other) => other.startsWith(`${path}/`))) {
        problems.push(`${claim}, which is a folder; name its files.`);
      } else if (rival) {
        problems.push(`${claim}, which ${rival.id} creates, but does not depend on ${rival.id}.`);
      } else if (action === "create" && exists) {
        problems.push(`${claim}, which already exists.`);
      } else if (action === "create" && (await repo.hides(path))) {
        problems.push(
          `${claim}, which already exists, and is hidden from you. Leave that file to a maintainer.`,
        );
      } else if (action !== "create" && !exists) {
        problems.push(`${claim}, which does not exist by then. ${await nearestPath(repo, path)}`);
      }
    }
  }
  return problems;
}

function coverageProblems(steps: readonly PlanStep[], { strategy, security }: Demands): string[] {
  const { threats = [], constraints = [] } = security ?? {};
  const wanted = [...(strategy?.requirements ?? []), ...threats, ...constraints].map(({ id }) => id);
  const named = new Set(steps.flatMap(({ covers }) => covers));
  // A threat is covered through any constraint that answers it.
  const answered = constraints.filter(({ id }) => named.has(id)).flatMap(({ answers }) => answers);
  return [
    ...wanted.filter((id) => !named.has(id) && !answered.includes(id)).map((id) => `No step covers ${id}.`),
    ...[...named]
      .filter((id) => !wanted.includes(id))
      .map((id) => `${id} is no requirement, threat or constraint.`),
  ];
}

function verificationProblems({ steps, verify }: Plan): string[] {
  const isShell = ([program = "", ...args]: string[]): boolean =>
    !/^\S+$/.test(program) || args.some((arg) => ["&&", "||", "|"].includes(arg));
  const untested = verify.length === 0 && steps.every(({ tests }) => tests.length === 0);
  return [
    ...(untested ? ["Nothing says how to tell that the work is done. Give test cases, or commands."] : []),
    ...verify
      .filter(isShell)
      .map(
        (argv) =>
          `${JSON.stringify(argv)} is a shell line; give one program and its arguments, an item each.`,
      ),
  ];
}
