import { locate } from "../context/citation.ts";
import type { Drifted, Tip } from "../engine/tip.ts";
import type { Plan, PlanStep } from "./schema.ts";

type Code = Pick<Tip, "repo" | "scrub"> & { renames(): Promise<ReadonlyMap<string, string>> };

/** Where the steps that are still to do no longer fit the code. Moved lines are fine, and so is the work of `done` steps. */
export async function driftOf({ steps }: Plan, done: readonly string[], code: Code): Promise<Drifted[]> {
  const repo = await code.repo();
  const present = new Set((await repo.entries()).map(({ path }) => path));
  const open = steps.filter(({ id }) => !done.includes(id));
  const worked = new Set(pathsOf(steps.filter(({ id }) => done.includes(id))));
  const found: Drifted[] = [];
  let renames: ReadonlyMap<string, string> | undefined;

  for (const [at, step] of open.entries()) {
    const note = (path: string, kind: Drifted["kind"], to?: string): void => {
      if (!found.some((one) => one.step === step.id && one.path === path))
        found.push({ step: step.id, path, kind, ...(to && { to }) });
    };
    const missing = async (path: string, needed: boolean): Promise<void> => {
      renames ??= await code.renames();
      const to = renames.get(path);
      if (to || needed) note(path, to ? "renamed" : "gone", to);
    };
    const earlier = open.slice(0, at).flatMap(({ files }) => files);
    for (const { path, action } of step.files) {
      const last = earlier.findLast((file) => file.path === path && file.action !== "change");
      const exists = last ? last.action === "create" : present.has(path);
      if (action === "create" && exists) note(path, "exists");
      // A file to delete that somebody has deleted already is in nobody's way.
      if (action !== "create" && !exists) await missing(path, action === "change");
    }
    // A trap of format 1 may have no quotation, and one that was never found cannot be lost.
    const cited = step.traps.filter(({ path, quote, line }) => quote && line !== null && !worked.has(path));
    for (const { path, line } of await locate({ repo, scrub: code.scrub }, cited)) {
      if (!present.has(path)) await missing(path, true);
      // One that cannot be read, as in a partial clone, tells nothing.
      else if (line === null && (await repo.read(path)) !== undefined) note(path, "citation");
    }
  }
  return found;
}

const pathsOf = (steps: readonly PlanStep[]): string[] =>
  steps.flatMap(({ files }) => files.map(({ path }) => path));

/** Every path that these steps touch or cite. */
export function namedBy(steps: readonly PlanStep[]): string[] {
  return [...new Set([...pathsOf(steps), ...steps.flatMap(({ traps }) => traps.map(({ path }) => path))])];
}
