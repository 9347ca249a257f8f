import { z } from "zod";

/** Prose that may not be left blank. */
export const Text = z.string().regex(/\S/, "must not be blank");

/** Problems with a list that must name each of the expected ids exactly once. */
export function onceEach(list: string, given: readonly string[], expected: readonly string[]): string[] {
  return [
    ...expected.filter((id) => !given.includes(id)).map((id) => `${list} lacks an entry for ${id}.`),
    ...given
      .filter((id) => !expected.includes(id))
      .map((id) => `${list} names ${id}, but may name only: ${expected.join(", ") || "nothing"}.`),
    ...repeated(list, given),
  ];
}

export function repeated(list: string, given: readonly string[]): string[] {
  const twice = given.filter((id, index) => given.indexOf(id) !== index);
  return [...new Set(twice)].map((id) => `${list} names ${id} more than once.`);
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

export function pluck<T, K extends keyof T>(items: readonly T[], key: K): T[K][] {
  return items.map((item) => item[key]);
}
