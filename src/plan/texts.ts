import type { Edit } from "./edits.ts";

/** Every string in a plan, or in a part of one. */
export function textsOf(value: unknown): string[] {
  return typeof value === "string" ? [value] : Object.values(value ?? {}).flatMap(textsOf);
}

/** The prose that an edit puts into a plan. */
export function writtenBy(edit: Edit): string[] {
  if (edit.op === "replace") return [edit.new];
  if (edit.op === "add") return [edit.text];
  if (edit.op === "trap") return [edit.trap.fact];
  return edit.op === "step" ? [edit.step.details, ...edit.step.tests] : [];
}
