import { z } from "zod";
import { fits } from "../../adapters/models/text.ts";
import type { Config } from "../../config/config.ts";
import { modelDoor } from "../../context/door.ts";
import { TOOL_INPUTS } from "../../context/tools.ts";
import type { Model } from "../../engine/model.ts";
import { prompt } from "../../engine/templates.ts";
import { modelsFor } from "../../hosts/models.ts";
import type { Runtime } from "../../hosts/ports.ts";
import { templates } from "../../hosts/templates.ts";
import { type Finding, ok, problem, unchecked, warning } from "./finding.ts";

const OUTPUT_TOKENS = 1_024;
const WAIT_MS = 90_000;
const Reply = z.object({ ready: z.boolean() });

export async function modelFindings(runtime: Runtime, config: Config): Promise<Finding[]> {
  const { model, names, warnings } = modelsFor(runtime.model(), config);
  const guarded = modelDoor(config.exclude, runtime.secrets).model(model);
  return [
    ...(await Promise.all(names.map((name) => call(guarded, name, config, runtime.signal)))),
    ...warnings.map((text) => warning("model", text)),
    ...(config.research
      ? [unchecked("model", "Web search was not tried. See in the Claude Console that it is enabled.")]
      : []),
  ];
}

/** With a session's tools, reply format and effort, any of which a server may refuse. */
async function call(model: Model, name: string, { effort }: Config, stop: AbortSignal): Promise<Finding> {
  const late = AbortSignal.timeout(WAIT_MS);
  const turn = await model
    .open({
      step: "doctor",
      model: name,
      effort,
      system: "",
      shared: [],
      task: templates.prompt(prompt("doctor")),
      tools: Object.entries(TOOL_INPUTS).map(([name, input]) => ({
        name,
        input,
        description: templates.prompt(prompt(`tools/${name}`)),
      })),
      reply: Reply,
    })
    .send({ maxOutputTokens: OUTPUT_TOKENS, signal: AbortSignal.any([stop, late]), onStart() {} });

  if (turn.stop === "error") {
    if (stop.aborted) return unchecked("model", `The call to ${name} was stopped. Run doctor again.`);
    const silent = `No answer came in ${WAIT_MS / 1_000} s. Check that the server is up and has loaded the model.`;
    return problem("model", `${name}: ${late.aborted ? silent : turn.message}`);
  }
  // A model that thinks at length may well use up so few tokens.
  if (turn.stop === "cut" || turn.stop === "tools" || (turn.stop === "done" && fits(Reply, turn.text)))
    return ok("model", `${name} answered, for $${turn.usage.usd.toFixed(4)}.`);
  return warning(
    "model",
    `${name} answered, but not with the JSON that it was asked for. Expect repair turns, or choose another model.`,
  );
}
