import { readFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import type { ZodType } from "zod";
import type { Git } from "../../src/adapters/git/git.ts";
import { Config } from "../../src/config/config.ts";
import { modelDoor } from "../../src/context/door.ts";
import { toolsFor } from "../../src/context/tools.ts";
import { type Environment, modelFrom, secretsIn } from "../../src/doors/environment.ts";
import type { ToolCall, ToolResult } from "../../src/engine/model.ts";
import { readReply } from "../../src/engine/read-reply.ts";
import { prompt } from "../../src/engine/templates.ts";
import { modelsFor } from "../../src/hosts/models.ts";
import { templates } from "../../src/hosts/templates.ts";

const MOST_TURNS = 40;
const OUTPUT_TOKENS = 32_000;

/** One fresh conversation. `job` names a brief in prompts/, and `material` is what it is about. */
export type Agent = <R>(
  job: string,
  material: string[],
  reply: ZodType<R>,
) => Promise<{ reply: R; usd: number }>;

/** A plain agent with the product's model and tools, and none of its prompts or checks. */
export async function agentOn(git: Git, commit: string, env: Environment): Promise<Agent> {
  const door = modelDoor([], secretsIn(env));
  const { model, settings } = modelsFor(modelFrom(env, "Set ANTHROPIC_API_KEY."), Config.parse({}));
  const tools = toolsFor((await door.open(git, commit, [])).repo);
  const described = tools.map((tool) => ({
    ...tool,
    description: templates.prompt(prompt(`tools/${tool.name}`)),
  }));
  const run = async ({ id, name, input }: ToolCall): Promise<ToolResult> => {
    const result = await tools.find((tool) => tool.name === name)?.run(input);
    return { id, output: "There is no such tool.", failed: true, ...result };
  };

  return async (job, material, reply) => {
    const brief = readFileSync(new URL(`prompts/${job}.md`, import.meta.url), "utf8");
    let chat = door.model(model).open({
      step: job,
      model: settings.model,
      effort: undefined,
      system: "You are a senior engineer. You can list, read and search the repository, and run nothing.",
      shared: [material.join("\n\n")],
      task: `<task step="${job}">\n${brief}</task>`,
      tools: described,
      reply,
    });
    let usd = 0;
    for (let turns = 0; turns < MOST_TURNS; turns++) {
      const signal = AbortSignal.timeout(15 * 60_000);
      const turn = await chat.send({ maxOutputTokens: OUTPUT_TOKENS, signal, onStart() {} });
      usd += turn.usage.usd;
      if (turn.stop === "done") {
        const read = readReply(reply, turn.text);
        if ("reply" in read) return { reply: read.reply, usd };
        chat = turn.reply(templates.prompt(prompt("repair", read)));
      } else if (turn.stop === "tools") chat = turn.answer(await Promise.all(turn.calls.map(run)));
      else if (turn.stop === "error" && turn.retry) await setTimeout(turn.retry.afterMs ?? 5_000);
      else
        throw new Error(
          `${job}: ${turn.stop === "error" ? turn.message : `the reply ended as "${turn.stop}"`}`,
        );
    }
    throw new Error(`${job} had not answered after ${MOST_TURNS} turns.`);
  };
}
