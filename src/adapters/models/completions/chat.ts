import type { Chat, ChatSetup, Model, Turn, Usage } from "../../../engine/model.ts";
import { unknownStop } from "../failure.ts";
import { costOf, promptTokens, usageOf } from "../prices.ts";
import { asText } from "../replies.ts";
import { bytesOf, fits, hasText, jsonIn, sendable, UNSEEN_TOKENS } from "../text.ts";
import type { Completion } from "./completion.ts";
import {
  enforcing,
  type Message,
  openingPrompt,
  type Prompt,
  type Server,
  toolResult,
  userText,
} from "./request.ts";

/** Any server of OpenAI's Chat Completions API. */
export function openaiModel(server: Server): Model {
  return {
    open(setup) {
      const prompt = openingPrompt(setup, server);
      return chatAt(server, setup, prompt, bytesOf(prompt));
    },
  };
}

/** `mostTokens` bounds the prompt: the server's count of what it has seen, and a token for each byte since. */
function chatAt(server: Server, setup: ChatSetup, prompt: Prompt, mostTokens: number): Chat {
  return {
    ceiling: (output) => {
      const schema = prompt.enforced ? Buffer.byteLength(asText(setup).note) : 0;
      const cacheWrite = mostTokens + schema + UNSEEN_TOKENS;
      return costOf(setup.price, { input: 0, cacheWrite, cacheRead: 0, output });
    },
    async send(options) {
      // Loaded here, so that those who use no such server never load the package.
      const { exchange } = await import("./exchange.ts");
      const { completion, tokens, failure } = await exchange(server, prompt, setup.reply, options);
      const usage = usageOf(setup.price, tokens);
      if (failure) return { ...failure, usage };
      return turnOf(completion, usage, setup, prompt, (from, added) => {
        const body = { ...from.body, messages: [...from.body.messages, ...added] };
        const seen = completion.usage.prompt_tokens ? promptTokens(tokens) : mostTokens;
        return chatAt(server, setup, { ...from, body }, seen + bytesOf(added));
      });
    },
  };
}

function turnOf(
  completion: Completion,
  usage: Usage,
  setup: ChatSetup,
  prompt: Prompt,
  continued: (from: Prompt, added: Message[]) => Chat,
): Turn {
  const { text, finish, refusal, reasoning } = completion;
  if (refusal || finish === "content_filter") {
    return { usage, stop: "refused", category: refusal ? undefined : "content_filter" };
  }
  if (finish === "length") return { usage, stop: "cut" };
  if (finish !== "stop" && finish !== "tool_calls") return { usage, ...unknownStop(setup.model, finish) };

  // Some servers end on `stop` even when the model called a tool.
  const calls = completion.calls.map(({ id, name, json }) => ({ id, name, input: jsonIn(json || "{}") }));
  if (calls.length === 0 && finish === "stop") {
    const said: Message = { role: "assistant", content: sendable(text) };
    const reply = (words: string): Chat =>
      continued(fits(setup.reply, text) ? prompt : enforcing(prompt), [said, userText(words)]);
    return { usage, stop: "done", text, reply };
  }
  // Arguments that are not JSON cannot even be sent back: servers parse them to fill their chat template.
  if (calls.length === 0 || calls.some(({ input }) => input === undefined))
    return { usage, stop: "malformed" };
  const called: Message = {
    role: "assistant",
    content: hasText(text) ? sendable(text) : null,
    tool_calls: calls.map(({ id, name, input }) => ({
      id,
      type: "function",
      function: { name, arguments: JSON.stringify(input) },
    })),
    ...(reasoning && { reasoning_content: reasoning }),
  };
  return {
    usage,
    stop: "tools",
    calls,
    answer: (results) => continued(prompt, [called, ...results.map(toolResult)]),
  };
}
