import { NO_USAGE } from "../../../src/engine/budget.ts";
import type { Chat, ChatSetup } from "../../../src/engine/model.ts";
import type { Respond } from "../model/script.ts";

/** What a call costs, unless its answer has a `usd` of its own. */
const CALL_USD = 0.01;
/** A first try at a reply can cost ten cents at most. */
const ceiling = (tokens: number) => tokens / 320_000;

const STOPS = { refusal: "refused", max_tokens: "cut", model_context_window_exceeded: "overflow" };

/** Plays the same scripted answers as the stand-in server, with no HTTP between. */
export function memoryModel(respond: Respond) {
  const model = { respond, calls: [], open: (setup: ChatSetup) => chat({ ...setup, turn: 0 }) };

  function chat(said): Chat {
    const then = (more = {}) => chat({ ...said, toolResults: [], turn: said.turn + 1, ...more });
    return {
      ceiling,
      async send({ maxOutputTokens, signal, onStart }) {
        const call = { ...said, maxOutputTokens, usd: 0 };
        model.calls.push(call);
        onStart();
        const answer = await model.respond(call);
        call.usd = answer.error ? 0 : Math.min(answer.usd ?? CALL_USD, ceiling(maxOutputTokens));
        const usage = { ...NO_USAGE, calls: 1, usd: call.usd, uncachedUsd: call.usd };
        const turn = signal.aborted
          ? { stop: "error", message: "Aborted.", retry: false }
          : turnOf(answer, then);
        return { usage, sources: answer.found, ...turn };
      },
    };
  }
  return model;
}

function turnOf({ reply, text, tools, stop, category, error }, then: (more?: object) => Chat) {
  if (error) {
    const seconds = error.headers?.["retry-after"];
    const passes = error.status === 429 || error.status >= 500;
    return {
      stop: "error",
      message: error.message,
      retry: passes && { afterMs: seconds && seconds * 1_000 },
    };
  }
  if (tools) {
    const calls = tools.map((call, index) => ({ id: `call-${index}`, ...call }));
    return { stop: "tools", calls, answer: (toolResults) => then({ toolResults }) };
  }
  if (stop === "pause_turn") return { stop: "paused", resumed: then() };
  if (stop) return { stop: STOPS[stop] ?? stop, category };
  return { stop: "done", text: text ?? JSON.stringify(reply), reply: (repair) => then({ repair }) };
}
