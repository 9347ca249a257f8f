import type { Woken } from "./app-events.ts";
import { councilIdOf, wakeCouncil } from "./council.ts";
import type { Host, Result } from "./host.ts";
import { planIdOf, wakePlan } from "./plan.ts";

const WAKES = { publish: { publishOnly: true }, continue: {}, "take over": { takeOver: true } };

/** Has the session on a branch look around, though nobody asked anything of it. */
export async function onWoken(host: Host, { branch, to }: Woken): Promise<Result> {
  const [plan, council] = [planIdOf(branch), councilIdOf(branch)];
  const result = plan
    ? await wakePlan(host, plan, WAKES[to])
    : council && (await wakeCouncil(host, council, WAKES[to]));
  return result || { kind: "ignored", why: `There is no session on ${branch}.` };
}
