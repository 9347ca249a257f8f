import { createHash } from "node:crypto";
import type OpenAI from "openai";
import type { Chat, ChatSetup, SendOptions, Stop, ToolResult } from "../../../engine/model.ts";
import { OutputMeter } from "../counting.ts";
import { type Failure, type Rejection, unknownStop } from "../failure.ts";
import { cutAt, type Habits, type Terms } from "../habits.ts";
import { costOf, NO_TOKENS, promptTokens, type Tokens, usageOf } from "../prices.ts";
import { byTool, type ReplyForm, stopOnCalls, stopOnText } from "../replies.ts";
import {
  bytesOf,
  hasText,
  inputSchema,
  jsonIn,
  resultText,
  roughTokens,
  sendable,
  UNSEEN_TOKENS,
} from "../text.ts";
import type { Server } from "./server.ts";

type Item = OpenAI.Responses.ResponseInputItem;
type Body = OpenAI.Responses.ResponseCreateParamsStreaming;

/** Only newer models take these. */
const OPTIONAL = { prompt_cache_breakpoint: /prompt_cache_breakpoint/, include: /encrypted.content/i };

/** A conversation over the Responses API. OpenAI stores none of it, so each request holds it all. */
export function responsesChat(server: Server, habits: Habits, setup: ChatSetup): Chat {
  const { model, price, effort } = setup;
  const form = byTool(setup);

  /** `later` is all that followed the opening message. */
  async function exchange(later: Item[], options: SendOptions) {
    // Loaded here, so that those who use no such server never load the package.
    const [sdk, { enforceable }] = await Promise.all([import("./stream.ts"), import("./schema.ts")]);
    // A strict tool is enforced as a response format would be, and leaves the session's prefix the same.
    const tools = [...setup.tools, ...form.tools].map(({ name, description, input }) => {
      const { schema, strict } = enforceable(input);
      return { type: "function" as const, name, description, parameters: schema, strict };
    });
    const bodyOn = ({ cap, without }: Terms): Body => ({
      model,
      instructions: sendable(setup.system),
      tools,
      input: [opening(setup, form, !without.includes("prompt_cache_breakpoint")), ...later],
      // Requests with the same key reach the same cache.
      prompt_cache_key: createHash("sha256").update([setup.system, setup.shared[0]].join()).digest("hex"),
      ...(effort && { reasoning: { effort } }),
      ...(!without.includes("include") && { include: ["reasoning.encrypted_content"] }),
      max_output_tokens: cap,
      store: false,
      stream: true,
    });
    return habits.negotiate({
      model,
      wanted: options.maxOutputTokens,
      optional: OPTIONAL,
      bodyOn,
      async send(body) {
        const reply = new Reply();
        const create = (client: OpenAI) => client.responses.create(body, { signal: options.signal });
        const streamed = await sdk.stream(server, model, create, reply, options);
        const tokens = streamed.begun ? reply.tokens(roughTokens(bytesOf(body))) : NO_TOKENS;
        return { ...streamed, reply, tokens, said: sdk.toResponseInputItems(reply.items) };
      },
    });
  }

  /** `mostTokens` bounds the prompt: the server's count of what it has seen, and a token for each byte since. */
  function chatAt(later: Item[], mostTokens: number): Chat {
    return {
      ceiling: (output) =>
        costOf(price, { input: 0, cacheWrite: mostTokens + UNSEEN_TOKENS, cacheRead: 0, output }),
      async send(options) {
        const { reply, tokens, said, cap, failure } = await exchange(later, options);
        const continued = (added: Item[]): Chat =>
          chatAt([...later, ...said, ...added], promptTokens(tokens) + tokens.output + bytesOf(added));
        const stop =
          failure ??
          endingOf(reply, model, cutAt(cap, options.maxOutputTokens)) ??
          stopOf(reply.items, form, continued);
        return { ...stop, usage: usageOf(price, tokens) };
      },
    };
  }

  const schemas = [...setup.tools, ...form.tools].map((tool) => ({
    ...tool,
    input: inputSchema(tool.input),
  }));
  return chatAt([], bytesOf([setup.system, schemas, opening(setup, form, true)]));
}

function opening({ shared, lasting, task }: ChatSetup, form: ReplyForm, breakpoints: boolean): Item {
  const ends = breakpoints ? [lasting?.blocks, shared.length] : [];
  const content = [...shared, task, form.note].flatMap((text, at): OpenAI.Responses.ResponseInputText[] =>
    hasText(text)
      ? [
          {
            type: "input_text",
            text: sendable(text),
            ...(ends.includes(at + 1) && { prompt_cache_breakpoint: { mode: "explicit" } }),
          },
        ]
      : [],
  );
  return { role: "user", content };
}

class Reply {
  readonly output = new OutputMeter();
  rejection: Rejection | undefined;
  response: OpenAI.Responses.Response | undefined;

  get ended(): boolean {
    return this.response !== undefined && !this.rejection;
  }

  get items(): OpenAI.Responses.ResponseOutputItem[] {
    return this.response?.output ?? [];
  }

  add(event: OpenAI.Responses.ResponseStreamEvent): void {
    if ("delta" in event) this.output.add(event.delta);
    if (
      event.type === "response.completed" ||
      event.type === "response.incomplete" ||
      event.type === "response.failed"
    )
      this.response = event.response;
    const error = event.type === "error" ? event : event.type === "response.failed" && event.response.error;
    if (error) this.rejection = { status: undefined, labels: [error.code], body: error, headers: undefined };
  }

  /** A reply that began is never free: where the server gave no count, `sentTokens` stands in. */
  tokens(sentTokens: number): Tokens {
    const usage = this.response?.usage;
    const cacheRead = usage?.input_tokens_details?.cached_tokens ?? 0;
    const cacheWrite = usage?.input_tokens_details?.cache_write_tokens ?? 0;
    const input = Math.max(0, (usage?.input_tokens || sentTokens) - cacheRead - cacheWrite);
    return {
      input,
      cacheWrite,
      cacheRead,
      output: this.output.billed(usage?.output_tokens ?? 0, this.ended),
    };
  }
}

/** Why a reply is of no use, if it is not. */
function endingOf({ response, items }: Reply, model: string, cut: Failure): Failure | undefined {
  const parts = items.flatMap((item) => (item.type === "message" ? item.content : []));
  if (parts.some(({ type }) => type === "refusal")) return { stop: "refused", category: undefined };
  if (response?.status === "completed") return undefined;
  const reason = response?.incomplete_details?.reason ?? null;
  if (reason === "content_filter") return { stop: "refused", category: reason };
  return reason === "max_output_tokens" ? cut : unknownStop(model, reason);
}

function stopOf(items: Reply["items"], form: ReplyForm, continued: (added: Item[]) => Chat): Stop {
  const calls = items
    .filter((item) => item.type === "function_call")
    .map(({ call_id, name, arguments: json }) => ({ id: call_id, name, input: jsonIn(json || "{}") }));
  if (calls.length > 0) return stopOnCalls(form, calls, (results) => continued(results.map(toolResult)));
  const parts = items.flatMap((item) => (item.type === "message" ? item.content : []));
  const texts = parts.flatMap((part) => (part.type === "output_text" ? part.text : []));
  return stopOnText(form, texts, (words) =>
    continued(words.map((text) => ({ role: "user", content: sendable(text) }))),
  );
}

function toolResult(result: ToolResult): Item {
  return { type: "function_call_output", call_id: result.id, output: resultText(result) };
}
