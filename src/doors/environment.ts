import { systemClock } from "../adapters/clock.ts";
import { type Connection, Pacer, WRITE_INTERVAL_MS } from "../adapters/github/client.ts";
import { UsageProblem } from "../engine/errors.ts";
import type { Runtime } from "../hosts/ports.ts";
import { modelFrom } from "./models/index.ts";
import { secretsIn } from "./secrets.ts";
import { addressIn, type Environment } from "./variables.ts";

export { type Environment, modelFrom, secretsIn };

/** `fix` says where this door takes a key from. */
export function runtimeFrom(env: Environment, fix: string, own: Pick<Runtime, "report" | "signal">): Runtime {
  const model: Runtime["model"] = (onDemand) => modelFrom(env, fix, onDemand);
  return { ...own, model, clock: systemClock, secrets: secretsIn(env), roots: [] };
}

export function connectionFrom(env: Environment, token: string): Connection {
  const intervalMs = Number(env.PLAN_COUNCIL_WRITE_INTERVAL_MS || WRITE_INTERVAL_MS);
  if (!(intervalMs >= 0))
    throw new UsageProblem("PLAN_COUNCIL_WRITE_INTERVAL_MS must be a number of milliseconds.");
  const apiUrl = (addressIn(env, "GITHUB_API_URL") ?? "https://api.github.com").replace(/\/+$/, "");
  return {
    apiUrl,
    graphqlUrl: addressIn(env, "GITHUB_GRAPHQL_URL") ?? `${apiUrl.replace(/\/v3$/, "")}/graphql`,
    token: async () => token,
    pacer: new Pacer(intervalMs),
    clock: systemClock,
  };
}
