import { z } from "zod";
import { Text } from "../engine/reply.ts";
import {
  Choice,
  Commands,
  DraftStep,
  Ids,
  Permissions,
  Plan,
  type PlanStep,
  Touched,
  Trap,
} from "./schema.ts";

const op = <const K extends string, F extends z.ZodRawShape>(name: K, fields: F) =>
  z.object({ op: z.literal(name), ...fields });

/** Edits to what a plan says. None of them can give it a file, a command, a permission, a step or a choice. */
export const Correction = z.union([
  op("replace", { old: z.string(), new: z.string(), in: z.string() }),
  op("add", { text: Text, in: z.string() }),
  op("trap", { trap: Trap, in: z.string() }),
  op("drop", { old: Text, in: z.string() }),
]);

/** Edits to how a plan is carried out. */
export const Logistics = z.union([
  op("order", { dependsOn: Ids, shipsWith: Ids, in: z.string() }),
  op("permissions", { permissions: Permissions, in: z.string() }),
  op("verify", { commands: Commands }),
]);

export const Edit = z.union([
  ...Correction.options,
  ...Logistics.options,
  op("files", { files: Touched, covers: Ids, in: z.string() }),
  op("step", { step: DraftStep, after: z.string() }),
  op("move", { after: z.string(), in: z.string() }),
  op("remove", { in: z.string() }),
  op("choice", { choice: Choice }),
  op("breaking", { breaking: z.boolean() }),
]);
export type Edit = z.infer<typeof Edit>;

class Refused extends Error {}

/** The plan after every edit in turn, or why not. It is all or nothing, and the given plan is never changed. */
export function applyEdits(plan: Plan, edits: readonly Edit[]): Plan | { problems: string[] } {
  const edited = structuredClone(plan);
  const problems = edits.flatMap((edit, index) => {
    try {
      apply(edited, structuredClone(edit));
      return [];
    } catch (error) {
      if (error instanceof Refused) return `Edit ${index + 1} (${edit.op}) does not apply: ${error.message}`;
      throw error;
    }
  });
  const { data, error } = Plan.safeParse(edited);
  for (const { path, message } of error?.issues ?? [])
    problems.push(`After the edits, ${z.core.toDotPath(path)}: ${message}`);
  return data && problems.length === 0 ? data : { problems };
}

function apply(plan: Plan, edit: Edit): unknown {
  switch (edit.op) {
    case "replace":
      return replace(passagesOf(plan, edit.in), edit);
    case "drop": {
      const items = passagesOf(plan, edit.in).filter(({ drop }) => drop);
      return holding(items, edit).drop?.();
    }
    case "add":
      return (isList(edit.in) ? plan[edit.in] : stepOf(plan, edit.in).tests).push(edit.text);
    case "trap":
      return stepOf(plan, edit.in).traps.push(edit.trap);
    case "order":
      return Object.assign(stepOf(plan, edit.in), { dependsOn: edit.dependsOn, shipsWith: edit.shipsWith });
    case "permissions":
      return Object.assign(stepOf(plan, edit.in), { permissions: edit.permissions });
    case "files":
      return Object.assign(stepOf(plan, edit.in), { files: edit.files, covers: edit.covers });
    case "verify":
      return Object.assign(plan, { verify: edit.commands });
    case "breaking":
      return Object.assign(plan, { breaking: edit.breaking });
    case "step":
      return insert(plan, unused(plan.steps, edit.step), edit.after);
    case "move":
      return insert(plan, take(plan.steps, stepOf(plan, edit.in)), edit.after);
    case "choice":
      return plan.choices.push(unused(plan.choices, edit.choice));
    case "remove":
      return remove(plan, edit.in);
  }
}

/** One text of a plan. Only an item of a list can be dropped. */
interface Passage {
  text: string;
  set(text: string): void;
  drop?(): void;
}

const isList = (name: string): name is "notDoing" | "risks" => name === "notDoing" || name === "risks";

function passagesOf(plan: Plan, name: string): Passage[] {
  const field = <K extends string>(owner: Record<K, string>, key: K): Passage => ({
    text: owner[key],
    set: (text) => Object.assign(owner, { [key]: text }),
  });
  const items = (list: string[]): Passage[] =>
    list.map((text, at) => ({ text, set: (now) => list.splice(at, 1, now), drop: () => list.splice(at, 1) }));

  if (name === "title" || name === "summary" || name === "behaviour") return [field(plan, name)];
  if (isList(name)) return items(plan[name]);
  const step = stepOf(plan, name);
  return [
    field(step, "title"),
    field(step, "details"),
    ...step.traps.map((trap) => ({ ...field(trap, "fact"), drop: () => take(step.traps, trap) })),
    ...items(step.tests),
  ];
}

/** White space is matched loosely, since models reflow what they copy. */
function patternOf(old: string): RegExp {
  return new RegExp(
    old
      .trim()
      .replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")
      .replace(/\s+/g, "\\s+"),
    "g",
  );
}

function holding(passages: readonly Passage[], edit: { old: string; in: string }): Passage {
  // Only an empty text holds the empty passage, so that a field which was left empty can be filled.
  const times = (text: string): number =>
    edit.old.trim() === "" ? Number(text.trim() === "") : (text.match(patternOf(edit.old))?.length ?? 0);
  const count = passages.reduce((sum, { text }) => sum + times(text), 0);
  const found = passages.find(({ text }) => times(text) > 0);
  if (found && count === 1) return found;
  throw new Refused(`${edit.in} has ${JSON.stringify(edit.old)} ${count} times, and must have it once.`);
}

function replace(passages: readonly Passage[], edit: { old: string; new: string; in: string }): void {
  const { text, set, drop } = holding(passages, edit);
  const pattern = text.includes(edit.old) ? edit.old : patternOf(edit.old);
  const now = text.replace(pattern, () => edit.new);
  if (drop && now.trim() === "") drop();
  else set(now);
}

function stepOf({ steps }: Plan, name: string): PlanStep {
  const step = steps.find(({ id }) => id === name);
  if (step) return step;
  throw new Refused(`"${name}" is not one of the steps: ${steps.map(({ id }) => id).join(", ")}.`);
}

function unused<T extends { id: string }>(list: readonly { id: string }[], item: T): T {
  if (list.some(({ id }) => id === item.id)) throw new Refused(`there is a ${item.id} already.`);
  return item;
}

function take<T>(list: T[], item: T): T {
  list.splice(list.indexOf(item), 1);
  return item;
}

function insert(plan: Plan, step: PlanStep, after: string): void {
  plan.steps.splice(after === "" ? 0 : plan.steps.indexOf(stepOf(plan, after)) + 1, 0, step);
}

/** The steps that waited for a removed one now wait for what it waited for. */
function remove(plan: Plan, name: string): void {
  const choice = plan.choices.find(({ id }) => id === name);
  if (choice) return void take(plan.choices, choice);
  const gone = take(plan.steps, stepOf(plan, name));
  for (const step of plan.steps) {
    step.dependsOn = [...new Set(step.dependsOn.flatMap((id) => (id === name ? gone.dependsOn : id)))];
    step.shipsWith = step.shipsWith.filter((id) => id !== name);
  }
}
