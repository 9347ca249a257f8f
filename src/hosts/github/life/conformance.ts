import { setStatus, statusesOn } from "../../../adapters/github/statuses.ts";
import { openPullsSay } from "../../../adapters/github/work.ts";
import type { Session } from "../../../engine/session.ts";
import { CONFORMANCE } from "../../../protocols/planning/check-view.ts";
import type { State } from "../../../protocols/planning/state.ts";
import type { Host } from "../host.ts";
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

/** An open pull request that was green against an `earlier` plan is no longer so, now that plan `id` has merged. */
export async function withdrawVerdicts(
  host: Host,
  earlier: readonly Session<State>[],
  id: string,
): Promise<void> {
  for (const says of await openPullsSay(host.repository)) {
    const { steps, issues } = namedIn(host, says);
    const shown = steps.length + issues.length > 0 ? await conformanceOn(host, says.head) : undefined;
    const plans = [...(shown?.description.matchAll(/([^\s,]+)\/S-\d/g) ?? [])].map(([, plan]) => plan);
    if (shown?.state === "success" && earlier.some(({ state }) => plans.includes(state.id)))
      await setPending(host, says.head, `Plan ${id} has superseded the one that this was checked against`);
  }
}
