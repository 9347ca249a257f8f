import type { Repository } from "./model.ts";

/** Whether this request reaches a server that has yet to hear of `what`. */
export function lags({ missed, settings: { lag = 0 } }: Repository, what: string): boolean {
  const times = missed.get(what) ?? 0;
  if (times < lag) missed.set(what, times + 1);
  return times < lag;
}
