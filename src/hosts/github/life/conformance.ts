import { setStatus, statusesOn } from "../../../adapters/github/statuses.ts";
import { openPullsSay } from "../../../adapters/github/work.ts";
import type { Session } from "../../../engine/session.ts";
import { CONFORMANCE, mayConcern } from "../../../protocols/planning/check-view.ts";
import type { State } from "../../../protocols/planning/state.ts";
import type { Host } from "../host.ts";
import { plansOnBase } from "./base.ts";
import { namedIn } from "./subject.ts";

/** The check's status on a head. Its description starts with the steps that it is for. */
export async function conformanceOn(
  { repository }: Host,
  head: string,
): Promise<{ state: string; description: string } | undefined> {
  const found = (await statusesOn(repository, head)).find(({ context }) => context === CONFORMANCE);
  return found && { state: found.state, description: found.description ?? "" };
}

export function setPending(
  { repository }: Host,
  head: string,
  description: string,
  url?: string,
): Promise<void> {
  return setStatus(repository, head, { context: CONFORMANCE, state: "pending", description }, url);
}

export const outdatedBy = (id: string): string =>
  `Plan ${id} has superseded the one that this was checked against`;

/** The plan that has taken the place of one of these on the base, if any has. */
export async function successorOf(host: Host, ids: readonly string[]): Promise<string | undefined> {
  const plans = await plansOnBase(host);
  for (const id of ids) {
    const current = await plans.current(id);
    const latest = current?.supersededBy ?? current?.id ?? id;
    if (latest !== id) return latest;
  }
  return undefined;
}

/** An open pull request that was green against an `earlier` plan is no longer so, now that plan `id` has merged. */
export async function withdrawVerdicts(
  host: Host,
  earlier: readonly Session<State>[],
  id: string,
): Promise<void> {
  const plans = earlier.map(({ state }) => state.id);
  for (const says of await openPullsSay(host.repository)) {
    const { steps, issues } = namedIn(host, says);
    const shown = steps.length + issues.length > 0 ? await conformanceOn(host, says.head) : undefined;
    if (shown?.state === "success" && mayConcern(shown.description, plans))
      await setPending(host, says.head, outdatedBy(id));
  }
}
