import { nearestPath } from "../context/tools.ts";
import { repeated } from "../engine/reply.ts";
import type { Repo } from "../engine/repo.ts";
import type { PlanStep, Specs } from "./schema.ts";

export const MOST_FILES_PER_STEP = 15;

export interface Check {
  name: "citations" | "files" | "order" | "coverage" | "verification" | "size" | "plan";
  problems: string[];
}

/** What a plan has to cover. */
interface Demands {
  strategy: { requirements: { id: string }[] } | null;
  security: { threats: { id: string }[]; constraints: { id: string; answers: string[] }[] } | null;
}

/** What code can decide about the steps. It reads typed fields only, so it works in any language. */
export async function checkSpecs(specs: Specs, demands: Demands, repo: Repo): Promise<Check[]> {
  const { steps } = specs;
  const oversized = steps.filter(({ files }) => files.length > MOST_FILES_PER_STEP);
  return [
    { name: "files", problems: await fileProblems(steps, repo) },
    { name: "order", problems: orderProblems(steps) },
    { name: "coverage", problems: coverageProblems(specs, demands) },
    { name: "verification", problems: steps.flatMap(verificationProblems) },
    {
      name: "size",
      problems: oversized.map(
        ({ id, files }) => `${id} touches ${files.length} files; the most is ${MOST_FILES_PER_STEP}.`,
      ),
    },
  ];
}

/** Every step that must be done before this one. In a cycle, that includes itself. */
export function prerequisites(step: PlanStep, steps: readonly PlanStep[]): Set<PlanStep> {
  const direct = (of: PlanStep): PlanStep[] => steps.filter(({ id }) => of.dependsOn.includes(id));
  const found = new Set(direct(step));
  for (const earlier of found) for (const next of direct(earlier)) found.add(next);
  return found;
}

function orderProblems(steps: readonly PlanStep[]): string[] {
  const ids = steps.map(({ id }) => id);
  const cyclic = steps.filter((step) => prerequisites(step, steps).has(step)).map(({ id }) => id);
  return [
    ...repeated("steps", ids),
    ...steps.flatMap(({ id, dependsOn }) =>
      dependsOn
        .filter((other) => !ids.includes(other))
        .map((other) => `${id} depends on ${other}, which is not a step.`),
    ),
    ...(cyclic.length > 0 ? [`These steps form a cycle: ${cyclic.join(", ")}.`] : []),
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

function coverageProblems({ steps, planWide }: Specs, { strategy, security }: Demands): string[] {
  const { threats = [], constraints = [] } = security ?? {};
  const wanted = [...(strategy?.requirements ?? []), ...threats, ...constraints].map(({ id }) => id);
  const named = new Set([...steps.flatMap(({ covers }) => covers), ...planWide.map(({ id }) => id)]);
  // A threat is covered through any constraint that answers it.
  const answered = constraints.filter(({ id }) => named.has(id)).flatMap(({ answers }) => answers);
  return [
    ...wanted
      .filter((id) => !named.has(id) && !answered.includes(id))
      .map((id) => `${id} is neither covered by a step nor marked plan-wide.`),
    ...[...named]
      .filter((id) => !wanted.includes(id))
      .map((id) => `${id} is no requirement, threat or constraint.`),
  ];
}

function verificationProblems({ id, doneWhen, commands }: PlanStep): string[] {
  const isShell = ([program = "", ...args]: string[]): boolean =>
    !/^\S+$/.test(program) || args.some((arg) => ["&&", "||", "|"].includes(arg));
  return [
    ...(doneWhen.trim() === "" ? [`${id} does not say when it is done.`] : []),
    ...commands
      .filter(isShell)
      .map(
        (argv) =>
          `${id} has the command ${JSON.stringify(argv)}; give one program and its arguments, an item each.`,
      ),
  ];
}
