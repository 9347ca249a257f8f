import type OpenAI from "openai";
import type { Chat, ChatSetup, SendOptions, Stop, ToolResult } from "../../../engine/model.ts";
import { truncation } from "../counting.ts";
import { type Failure, passing, unknownStop } from "../failure.ts";
import { cutAt, type Habits, type Terms } from "../habits.ts";
import { costOf, NO_TOKENS, promptTokens, usageOf } from "../prices.ts";
import { asText } from "../replies.ts";
import {
  bytesOf,
  fits,
  hasText,
  inputSchema,
  jsonIn,
  resultText,
  roughTokens,
  sendable,
  UNSEEN_TOKENS,
} from "../text.ts";
import { Completion } from "./completion.ts";
import type { Server } from "./server.ts";

type Message = OpenAI.ChatCompletionMessageParam;
type Body = OpenAI.ChatCompletionCreateParamsStreaming;

interface Prompt {
  messages: Message[];
  /** Whether the server is asked to enforce the reply's schema. */
  enforced: boolean;
  /** It bounds the prompt: the server's count of what it has seen, and a token for each byte since. */
  mostTokens: number;
}

const OPTIONAL = {
  // Nearly all know this name. OpenAI's reasoning models know only its successor, which others refuse or ignore.
  max_tokens: /^(?=.*\bmax_tokens\b).*(unsupported|not (supported|permitted)|unrecognized|unknown)/is,
  stream_options: /stream_options|include_usage/,
  response_format: /response.?format|json.?schema|grammar|structured.output/i,
  reasoning: /\breasoning\b/,
  reasoning_content: /reasoning_content/,
  reasoning_details: /reasoning_details/,
};

/** A conversation over Chat Completions. */
export function completionsChat(server: Server, habits: Habits, setup: ChatSetup): Chat {
  const { model, price } = setup;
  const { note } = asText(setup);
  const tools = setup.tools.map(
    ({ name, description, input }): OpenAI.ChatCompletionTool => ({
      type: "function",
      function: { name, description, parameters: inputSchema(input) },
    }),
  );

  async function exchange({ messages, enforced }: Prompt, options: SendOptions) {
    // Loaded here, so that those who use no such server never load the package.
    const [{ stream }, { enforceable }] = await Promise.all([import("./stream.ts"), import("./schema.ts")]);
    const bodyOn = ({ cap, without }: Terms): Body => ({
      model,
      messages: messages.map((message) => omitting(message, without)),
      ...(tools.length > 0 && { tools }),
      ...(setup.effort && { reasoning_effort: setup.effort }),
      ...(enforced &&
        !without.includes("response_format") && {
          response_format: {
            type: "json_schema",
            json_schema: { name: "reply", ...enforceable(setup.reply) },
          },
          ...(tools.length > 0 && !server.strict && { tool_choice: "none" }),
        }),
      ...(without.includes("max_tokens") ? { max_completion_tokens: cap } : { max_tokens: cap }),
      stream: true,
      ...(!without.includes("stream_options") && { stream_options: { include_usage: true } }),
    });
    return habits.negotiate({
      model,
      wanted: options.maxOutputTokens,
      optional: OPTIONAL,
      bodyOn,
      async send(body) {
        const completion = new Completion();
        const create = (client: OpenAI) => client.chat.completions.create(body, { signal: options.signal });
        const streamed = await stream(server, model, create, completion, options);
        const tokens = streamed.begun ? completion.tokens(roughTokens(bytesOf(body))) : NO_TOKENS;
        return { ...streamed, completion, tokens };
      },
    });
  }

  function chatAt(prompt: Prompt): Chat {
    return {
      ceiling(output) {
        const cacheWrite =
          prompt.mostTokens + (prompt.enforced ? Buffer.byteLength(note) : 0) + UNSEEN_TOKENS;
        return costOf(price, { input: 0, cacheWrite, cacheRead: 0, output });
      },
      async send(options) {
        const { completion, tokens, cap, failure } = await exchange(prompt, options);
        const usage = usageOf(price, tokens);
        const seen = completion.usage.prompt_tokens ? promptTokens(tokens) : 0;
        const counted = completion.counted ? tokens.output : undefined;
        const stop =
          failure ??
          truncation(model, textsOf(prompt.messages), seen) ??
          endingOf(completion, model, cutAt(cap, options.maxOutputTokens, counted)) ??
          stopOf(completion, setup, (added, broken) =>
            chatAt({
              messages: [...prompt.messages, ...added],
              // For a model that did not keep to the schema unaided it is enforced, at the cost of the tools.
              enforced: prompt.enforced || broken,
              mostTokens: (seen || prompt.mostTokens) + bytesOf(added),
            }),
          );
        return { ...stop, usage };
      },
    };
  }

  // These servers cache by prefix on their own, so what is shared comes first.
  const opening = [...setup.shared.filter(hasText), setup.task, note].join("\n\n");
  const messages: Message[] = [{ role: "system", content: sendable(setup.system) }, userText(opening)];
  return chatAt({
    messages,
    enforced: server.strict || tools.length === 0,
    mostTokens: bytesOf([messages, tools]),
  });
}

/** Why a reply is of no use, if it is not. Each server has names of its own for why one ends. */
function endingOf({ finish, refusal }: Completion, model: string, cut: Failure): Failure | undefined {
  if (refusal) return { stop: "refused", category: undefined };
  if (/^(stop|stop_sequence|eos|eos_token|end|end_turn|tool_calls?|tool_use|function_call)$/i.test(finish))
    return undefined;
  if (/^(length|max_tokens)$/i.test(finish)) return cut;
  if (/model_length|context/i.test(finish)) return { stop: "overflow" };
  if (/malformed/i.test(finish)) return { stop: "malformed" };
  if (/content_filter|safety|sensitive|refusal|recitation|prohibited/i.test(finish))
    return { stop: "refused", category: "content_filter" };
  if (/resource|network|abort/i.test(finish))
    return passing(`${model} broke off (${finish}). Try again in a few minutes.`);
  return unknownStop(model, finish);
}

function stopOf(
  completion: Completion,
  setup: ChatSetup,
  continued: (added: Message[], broken: boolean) => Chat,
): Stop {
  const { text, finish } = completion;
  // Some servers end on `stop` even when the model called a tool.
  const calls = completion.calls.map(({ id, name, json }) => ({ id, name, input: jsonIn(json || "{}") }));
  if (calls.length === 0 && !/call|tool/i.test(finish)) {
    const said: Message = { role: "assistant", content: sendable(text) };
    return {
      stop: "done",
      text,
      reply: (words) => continued([said, userText(words)], !fits(setup.reply, text)),
    };
  }
  // Arguments that are not JSON cannot even be sent back: servers parse them to fill their chat template.
  if (calls.length === 0 || calls.some(({ input }) => input === undefined)) return { stop: "malformed" };
  const called: Message = {
    role: "assistant",
    content: hasText(text) ? sendable(text) : null,
    tool_calls: completion.calls.map(({ id, name, json, own }) => ({
      ...own,
      id,
      type: "function",
      function: { name, arguments: JSON.stringify(jsonIn(json || "{}")) },
    })),
    ...completion.thinking,
  };
  return {
    stop: "tools",
    calls,
    answer: (results) => continued([called, ...results.map(toolResult)], false),
  };
}

function omitting(message: Message, fields: readonly string[]): Message {
  return { ...message, ...Object.fromEntries(fields.map((field) => [field, undefined])) };
}

/** What we wrote, all of which a server has to pass on to its model. */
function textsOf(messages: Message[]): string[] {
  return messages.flatMap(({ role, content }) =>
    role !== "assistant" && typeof content === "string" ? content : [],
  );
}

function userText(text: string): Message {
  return { role: "user", content: sendable(text) };
}

function toolResult(result: ToolResult): Message {
  return { role: "tool", tool_call_id: result.id, content: resultText(result) };
}
