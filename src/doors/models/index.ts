import { providerOf, routerOver } from "../../adapters/models/router.ts";
import { UsageProblem } from "../../engine/errors.ts";
import type { Models } from "../../hosts/models.ts";
import type { Environment } from "../variables.ts";
import { capsFrom } from "./caps.ts";
import { providersFrom } from "./providers.ts";

/** Every provider that the environment sets up, under its caps. `fix` says where this door takes a key from. */
export function modelFrom(env: Environment, fix: string, onDemand = false): Models {
  if (onDemand) return { caps: capsFrom(env), open: (setup) => modelFrom(env, fix).open(setup) };
  const providers = providersFrom(env);
  if (!Object.values(providers).some((provider) => "open" in provider)) {
    const begun = Object.values(providers).find((provider) => "begun" in provider);
    const other = begun ? ` Or finish setting up ${begun.begun}: set ${begun.needs}.` : "";
    throw new UsageProblem(`There is no API key for the model. ${fix}${other}`);
  }
  const caps = capsFrom(env);
  const require = (name: string): void => void providerOf(providers, name);
  caps.models.forEach(require);
  return { ...routerOver(providers), caps, require };
}
