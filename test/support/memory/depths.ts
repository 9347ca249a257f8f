import { plan, rested } from "./index.ts";

export const DEPTHS = ["quick", "full"];

/** `plan` and `rested`, with this depth in the config. */
export function at(depth: string) {
  const deep =
    (begin: typeof plan) =>
    (scenes = {}, { config = "", ...options } = {}) =>
      begin(scenes, { ...options, config: `depth: ${depth}\n${config}` });
  return { plan: deep(plan), rested: deep(rested) };
}
