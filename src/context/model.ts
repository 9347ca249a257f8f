import type { Chat, Model, Turn } from "../engine/model.ts";

export type Redact = (text: string) => string;

/** The same model, but every text that we write to it is redacted, in every turn of a conversation. */
export function redacting(model: Model, redact: Redact): Model {
  function guarded(chat: Chat): Chat {
    return {
      ceiling: (maxOutputTokens) => chat.ceiling(maxOutputTokens),
      send: async (options) => continued(await chat.send(options)),
    };
  }

  function continued(turn: Turn): Turn {
    switch (turn.stop) {
      case "done":
        return { ...turn, reply: (message) => guarded(turn.reply(redact(message))) };
      case "tools":
        return {
          ...turn,
          answer: (results) =>
            guarded(turn.answer(results.map((result) => ({ ...result, output: redact(result.output) })))),
        };
      case "paused":
        return { ...turn, resumed: guarded(turn.resumed) };
      default:
        return turn;
    }
  }

  return {
    open: ({ system, shared, task, ...setup }) =>
      guarded(
        model.open({ ...setup, system: redact(system), shared: shared.map(redact), task: redact(task) }),
      ),
  };
}
