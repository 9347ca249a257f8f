import type Anthropic from "@anthropic-ai/sdk";
import type { ChatSetup, Image, ToolResult, ToolSpec } from "../../../engine/model.ts";
import { takesEffort } from "../catalog.ts";
import type { ReplyForm } from "../replies.ts";
import { bytesOf, EMPTY, hasText, inputSchema, sendable } from "../text.ts";

export type Message =
  | {
      role: "user";
      content: (Anthropic.TextBlockParam | Anthropic.ImageBlockParam | Anthropic.ToolResultBlockParam)[];
    }
  | { role: "assistant"; content: Anthropic.ContentBlockParam[] };

/** All of a request but its output limit. It only grows: thinking is bound to what came before it. */
export type Prompt = Omit<Anthropic.MessageCreateParams, "max_tokens" | "system" | "messages" | "stream"> & {
  system?: Anthropic.TextBlockParam[];
  messages: Message[];
};

const cache_control = { type: "ephemeral" } as const;
const FOR_AN_HOUR = { ...cache_control, ttl: "1h" } as const;

/** How many blocks a breakpoint searches, its own included, for an earlier cache entry. */
const LOOKBACK = 20;

/** In one request. */
export const MOST_SEARCHES = 4;

// Called directly, so that each result comes back to us and no code runs on the provider's side.
const WEB_SEARCH: Anthropic.ToolUnion = {
  type: "web_search_20260318",
  name: "web_search",
  max_uses: MOST_SEARCHES,
  allowed_callers: ["direct"],
};

/** Three of the four breakpoints: after the system prompt, what outlasts the phase, and what the phase shares. */
export function openingPrompt(setup: ChatSetup, form: ReplyForm, eager = false): Prompt {
  const { blocks = 0, hour = false } = setup.lasting ?? {};
  const long = hour ? FOR_AN_HOUR : cache_control;
  const effort = takesEffort(setup.model) ? setup.effort : undefined;
  const tools = [
    ...setup.tools.map(toolOf),
    ...form.tools.map((tool) => ({ ...toolOf(tool), ...(eager && { eager_input_streaming: true }) })),
    ...(setup.search ? [WEB_SEARCH] : []),
  ];
  const content = [
    ...cached(setup.shared.slice(0, blocks), long),
    ...cached(setup.shared.slice(blocks), cache_control),
    ...(setup.images ?? []).map(imageBlock),
    ...[setup.task, form.note].map(textBlock),
  ];
  return {
    model: setup.model,
    ...(tools.length > 0 && { tools }),
    ...(hasText(setup.system) && { system: cached([setup.system], long) }),
    ...(effort && { output_config: { effort } }),
    messages: [{ role: "user", content }],
  };
}

function cached(texts: string[], marker: Anthropic.CacheControlEphemeral): Anthropic.TextBlockParam[] {
  return markingLast(texts.filter(hasText).map(textBlock), marker);
}

function markingLast<B>(blocks: B[], marker: Anthropic.CacheControlEphemeral): B[] {
  return blocks.map((block, at) => (at === blocks.length - 1 ? { ...block, cache_control: marker } : block));
}

export function userText(...texts: string[]): Message {
  return { role: "user", content: texts.map(textBlock) };
}

export function toolResults(results: ToolResult[]): Message {
  return {
    role: "user",
    content: results.map(({ id, output, failed }) => ({
      type: "tool_result",
      tool_use_id: id,
      content: sendable(output),
      is_error: failed,
    })),
  };
}

/** The model's turn verbatim, but for what the API sends and will not take back: blank text, or no answer. */
export function replayed(content: Anthropic.ContentBlock[]): Message {
  const kept = content.filter((block) => block.type !== "text" || hasText(block.text));
  const last = kept.at(-1)?.type;
  const answered = last !== undefined && last !== "thinking" && last !== "redacted_thinking";
  return { role: "assistant", content: answered ? kept : [...kept, textBlock(EMPTY)] };
}

/** Marks the tail by hand, since Bedrock and Vertex have refused the top-level marker that would do it. */
export function withBreakpoints(prompt: Prompt): Prompt {
  const tail = prompt.messages.findLastIndex(({ role }) => role === "user");
  const added = prompt.messages.slice(-2).reduce((blocks, { content }) => blocks + content.length, 0);
  // Many tool calls at once put the last cache entry out of the tail's reach. The system prompt lends its breakpoint.
  const far = added >= LOOKBACK;
  const messages = prompt.messages.map((message, index): Message => {
    const marked = message.role === "user" && (index === tail || (far && index === tail - 2));
    return marked ? { role: "user", content: markingLast(message.content, cache_control) } : message;
  });
  return { ...prompt, messages, ...(far && { system: prompt.system?.map(({ text }) => textBlock(text)) }) };
}

/** Without these fields of a tool, or of a cache's marker. */
export function omitting(prompt: Prompt, fields: readonly string[]): Prompt {
  if (fields.length === 0) return prompt;
  const blank = Object.fromEntries(fields.map((field) => [field, undefined]));
  const plain = <B extends object>(block: B): B =>
    "cache_control" in block && fields.includes("ttl") ? { ...block, cache_control } : block;
  return {
    ...prompt,
    tools: prompt.tools?.map((tool) => ({ ...tool, ...blank })),
    system: prompt.system?.map(plain),
    messages: prompt.messages.map((message) =>
      message.role === "user" ? { role: "user", content: message.content.map(plain) } : message,
    ),
  };
}

/** What we wrote in a prompt, all of which a server has to pass on to its model. */
export function textsOf({ system = [], messages }: Prompt): string[] {
  const blocks = [...system, ...messages.flatMap(({ role, content }) => (role === "user" ? content : []))];
  const texts = blocks.map((block) =>
    block.type === "text" ? block.text : block.type === "tool_result" && block.content,
  );
  return texts.filter((text) => typeof text === "string");
}

/** The size of the part of a prompt that is kept for an hour. */
export function hourBytes({ tools = [], system = [], messages: [first] }: Prompt): number {
  const parts = [...tools, ...system, ...(first?.content ?? [])];
  const last = parts.findLastIndex((part) => "cache_control" in part && part.cache_control?.ttl === "1h");
  return last === -1 ? 0 : bytesOf(parts.slice(0, last + 1));
}

function toolOf({ name, description, input }: ToolSpec): Anthropic.Tool {
  return { name, description, input_schema: { ...inputSchema(input), type: "object" } };
}

function imageBlock({ type, base64 }: Image): Anthropic.ImageBlockParam {
  return { type: "image", source: { type: "base64", media_type: type, data: base64 } };
}

function textBlock(text: string): Anthropic.TextBlockParam {
  return { type: "text", text: sendable(text) };
}
