import type Anthropic from "@anthropic-ai/sdk";
import { zodOutputFormat } from "@anthropic-ai/sdk/helpers/zod";
import type { ChatSetup, ToolResult, ToolSpec } from "../../../engine/model.ts";
import { isClaude, takesEffort } from "../catalog.ts";
import { EMPTY, hasText, inputSchema, schemaNote, sendable } from "../text.ts";

export type Message =
  | { role: "user"; content: (Anthropic.TextBlockParam | Anthropic.ToolResultBlockParam)[] }
  | { role: "assistant"; content: Anthropic.ContentBlockParam[] };

/** All of a request but its output limit. It only grows: thinking is bound to what came before it. */
export type Prompt = Omit<Anthropic.MessageCreateParams, "max_tokens" | "messages" | "stream"> & {
  messages: Message[];
};

const cache_control = { type: "ephemeral" } as const;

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

export function openingPrompt(setup: ChatSetup): Prompt {
  const shared = setup.shared.filter(hasText).map((text) => ({ ...textBlock(text), cache_control }));
  // Without the helper's parser, which throws away the whole message when one text block is not JSON.
  const { type, schema } = zodOutputFormat(setup.reply);
  const effort = takesEffort(setup.model) ? setup.effort : undefined;
  const tools = [...setup.tools.map(toolOf), ...(setup.search ? [WEB_SEARCH] : [])];
  // Servers that offer other models through this API tend to drop `format` in silence.
  const system = isClaude(setup.model) ? setup.system : `${setup.system}\n\n${schemaNote(setup.reply)}`;
  return {
    model: setup.model,
    ...(tools.length > 0 && { tools }),
    ...(hasText(system) && { system: sendable(system) }),
    output_config: { ...(effort && { effort }), format: { type, schema } },
    messages: [{ role: "user", content: [...shared, textBlock(setup.task)] }],
  };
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
export function withBreakpoints(messages: Message[]): Message[] {
  const tail = messages.findLastIndex(({ role }) => role === "user");
  const added = messages.slice(-2).reduce((blocks, { content }) => blocks + content.length, 0);
  // Many tool calls at once put the last cache entry out of the tail's reach; the spare breakpoint finds it.
  const marked = added < LOOKBACK ? [tail] : [tail - 2, tail];
  return messages.map((message, index) => {
    if (message.role !== "user" || !marked.includes(index)) return message;
    const last = message.content.length - 1;
    const content = message.content.map((block, at) => (at === last ? { ...block, cache_control } : block));
    return { role: "user", content };
  });
}

/** What we wrote in a prompt, all of which a server has to pass on to its model. */
export function textsOf({ system, messages }: Prompt): string[] {
  const blocks = messages.flatMap((message) => (message.role === "user" ? message.content : []));
  const texts = [system, ...blocks.map((block) => (block.type === "text" ? block.text : block.content))];
  return texts.filter((text) => typeof text === "string");
}

function toolOf({ name, description, input }: ToolSpec): Anthropic.Tool {
  return { name, description, input_schema: { ...inputSchema(input), type: "object" } };
}

function textBlock(text: string): Anthropic.TextBlockParam {
  return { type: "text", text: sendable(text) };
}
