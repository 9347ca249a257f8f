import type { Model } from "../../../engine/model.ts";
import { Habits } from "../habits.ts";
import { completionsChat } from "./completions.ts";
import { responsesChat } from "./responses.ts";
import type { Server } from "./server.ts";

/** OpenAI's newer models will not both reason and call tools on Chat Completions, and say so through any gateway. */
const USE_RESPONSES = /\/v1\/responses|Responses API/;

/** OpenAI through its Responses API, and compatible servers through Chat Completions. */
export function openaiModel(server: Server): Model {
  const [onCompletions, onResponses] = [new Habits(), new Habits()];
  const moved = new Set<string>();
  return {
    open(setup) {
      const responses = responsesChat(server, onResponses, setup);
      if (server.own || moved.has(setup.model)) return responses;
      const completions = completionsChat(server, onCompletions, setup);
      return {
        ceiling: (output) => Math.max(completions.ceiling(output), responses.ceiling(output)),
        async send(options) {
          const turn = await completions.send(options);
          if (turn.stop !== "error" || turn.usage.usd > 0 || !USE_RESPONSES.test(turn.message)) return turn;
          moved.add(setup.model);
          return responses.send(options);
        },
      };
    },
  };
}
