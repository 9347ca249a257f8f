import { z } from "zod";
import { type Body, parseBody, Refusal } from "../body.ts";
import { type Event, eventsOf, outputTokens } from "../events.ts";
import { limitsOf, tokensIn } from "../models.ts";
import type { Dialect } from "../wire.ts";
import { API_KEY } from "./anthropic.ts";

const Schema = z.record(z.string(), z.unknown());
const ToolCall = z.strictObject({
  id: z.string().min(1),
  type: z.literal("function"),
  function: z.strictObject({ name: z.string(), arguments: z.string() }),
});

const Request = z.strictObject({
  model: z.string(),
  messages: z.array(
    z.discriminatedUnion("role", [
      z.strictObject({ role: z.enum(["system", "user"]), content: z.string() }),
      z.strictObject({ role: z.literal("tool"), tool_call_id: z.string(), content: z.string() }),
      z.strictObject({
        role: z.literal("assistant"),
        content: z.string().nullable(),
        tool_calls: z.array(ToolCall).min(1).optional(),
        reasoning_content: z.string().optional(),
      }),
    ]),
  ),
  tools: z
    .array(
      z.strictObject({
        type: z.literal("function"),
        function: z.strictObject({
          name: z.string().regex(/^[\w-]{1,64}$/),
          description: z.string(),
          parameters: Schema,
        }),
      }),
    )
    .min(1)
    .optional(),
  tool_choice: z.enum(["auto", "none"]).optional(),
  response_format: z
    .strictObject({
      type: z.literal("json_schema"),
      json_schema: z.strictObject({ name: z.string(), strict: z.boolean().optional(), schema: Schema }),
    })
    .optional(),
  reasoning_effort: z.enum(["none", "minimal", "low", "medium", "high", "xhigh", "max"]).optional(),
  max_tokens: z.int().min(1).optional(),
  stream: z.literal(true),
  stream_options: z.strictObject({ include_usage: z.literal(true) }),
});
type Request = z.infer<typeof Request>;

const FINISH = { end_turn: "stop", tool_use: "tool_calls", max_tokens: "length", refusal: "content_filter" };

/**
 * The Chat Completions API. As `local`, it has the habits of servers on one's own machine: no key, no token
 * counts, reasoning in the stream, tool calls with one index and no reason of their own to finish, and no
 * tools while a schema is enforced.
 */
export function openai({ local = false } = {}): Dialect & { requests: Request[] } {
  const requests: Request[] = [];
  const frame = ({ data }) => `data: ${data.type === "done" ? "[DONE]" : JSON.stringify(data.chunk)}\n\n`;
  return {
    requests,
    accept({ headers, url }, json) {
      if (headers.authorization !== (local ? undefined : `Bearer ${API_KEY}`)) {
        throw new Refusal(`Incorrect API key provided: ${headers.authorization?.slice(7)}`, 401);
      }
      if (url !== "/v1/chat/completions") throw new Refusal(`Invalid URL (POST ${url})`, 404);
      const { data, error } = Request.safeParse(JSON.parse(json));
      if (!data) throw new Refusal(z.prettifyError(error));
      requests.push(data);
      check(data, local);
      return asMessages(data);
    },
    errorBody: ({ type, message, errorCode = null }) => ({
      error: { message, type, param: null, code: errorCode },
    }),
    contentType: "text/event-stream",
    events(answer, call) {
      const events = eventsOf(answer, call);
      const { input, cacheWrite, cacheRead } = call.usage;
      const usage = {
        prompt_tokens: input + cacheWrite + cacheRead,
        completion_tokens: outputTokens(events),
        prompt_tokens_details: { cached_tokens: cacheRead },
      };
      const counted = local ? [] : [{ data: { type: "chunk", chunk: { choices: [], usage } } }];
      return [...events.flatMap((event) => chunkOf(event, local)), ...counted, { data: { type: "done" } }];
    },
    frame,
    overloaded: frame({
      data: { type: "chunk", chunk: { error: { type: "server_error", message: "Overloaded" } } },
    }),
  };
}

function check(request: Request, local: boolean): void {
  const { context, output, effort } = limitsOf(request.model);
  const { messages, tools, tool_choice, response_format, max_tokens: most = 0 } = request;
  if (most > output)
    throw new Refusal(`max_tokens is too large: ${most}. This model supports at most ${output}.`);
  if (request.reasoning_effort && !effort)
    throw new Refusal("Unrecognized request argument: reasoning_effort");
  if (tokensIn(JSON.stringify(messages)) + most > context) {
    throw new Refusal(`This model's maximum context length is ${context} tokens.`);
  }
  if (tool_choice && !tools) throw new Refusal("tool_choice is only allowed when tools are specified.");
  if (local && tools && response_format && tool_choice !== "none")
    throw new Refusal("Cannot use a grammar with tools.");
  if (/"pattern":"/.test(JSON.stringify([tools, response_format])))
    throw new Refusal("Failed to parse the pattern.");
  if (response_format?.json_schema.strict) checkStrict(response_format.json_schema.schema);

  let open: string[] = [];
  for (const message of [...messages, { role: "end" as const }]) {
    if (message.role === "tool") {
      if (!open.includes(message.tool_call_id)) throw new Refusal("A tool message must answer a tool call.");
      open = open.filter((id) => id !== message.tool_call_id);
      continue;
    }
    if (open.length > 0) throw new Refusal(`These tool calls have no response messages: ${open}`);
    if (message.role !== "assistant") continue;
    if (message.content === null && !message.tool_calls)
      throw new Refusal("content: expected a string, got null.");
    if (message.reasoning_content && !local) throw new Refusal("Unrecognized property: reasoning_content");
    if (message.tool_calls && local && !message.reasoning_content)
      throw new Refusal("Missing reasoning_content");
    open = message.tool_calls?.map(({ id }) => id) ?? [];
  }
}

export function checkStrict(node): void {
  if (node.oneOf || node.allOf) throw new Refusal("Invalid schema: oneOf and allOf are not permitted.");
  const names = Object.keys(node.properties ?? {});
  if (
    node.type === "object" &&
    (node.additionalProperties !== false || names.some((name) => !node.required?.includes(name)))
  ) {
    throw new Refusal("Invalid schema: an object must be closed, and require all its properties.");
  }
  [...Object.values({ ...node.properties, ...node.$defs }), ...(node.anyOf ?? []), node.items]
    .filter(Boolean)
    .forEach(checkStrict);
}

/** The same conversation in the Messages API's terms, so that one script can answer every host. */
function asMessages({ model, messages: [system, ...rest], max_tokens: most }: Request): Body {
  const text = (text: string) => ({ type: "text", text });
  const messages = [];
  for (const [index, message] of rest.entries()) {
    const content = message.content ?? "";
    if (message.role === "tool") {
      if (rest[index - 1].role !== "tool") messages.push({ role: "user", content: [] });
      const is_error = content.startsWith("Error: ");
      const result = {
        tool_use_id: message.tool_call_id,
        content: content.replace(/^Error: /, ""),
        is_error,
      };
      messages.at(-1).content.push({ type: "tool_result", ...result });
    } else if (index === 0) {
      const at = content.lastIndexOf("<task step=");
      const shared = { ...text(content.slice(0, at)), cache_control: { type: "ephemeral" } };
      messages.push({
        role: "user",
        content: [
          shared,
          ...content
            .slice(at)
            .split(/\n\n(?=<reply-)/)
            .map(text),
        ],
      });
    } else {
      messages.push({ role: message.role, content: [text(content)] });
    }
  }
  const max_tokens = most ?? limitsOf(model).output;
  return parseBody(JSON.stringify({ model, max_tokens, stream: true, system: system.content, messages }));
}

function chunkOf({ data, output }: Event, local: boolean): Event[] {
  const { type, content_block: block, delta = {} } = data;
  const chunk = (delta: object, finish_reason = null) => [
    {
      data: {
        type: "chunk",
        chunk: { object: "chat.completion.chunk", choices: [{ index: 0, delta, finish_reason }] },
      },
      output,
    },
  ];
  const index = local ? 0 : data.index - 1;
  if (type === "message_start") return chunk({ role: "assistant", content: "" });
  if (block?.type === "tool_use") {
    return chunk({
      tool_calls: [{ index, id: block.id, type: "function", function: { name: block.name, arguments: "" } }],
    });
  }
  if (delta.type === "input_json_delta")
    return chunk({ tool_calls: [{ index, function: { arguments: output } }] });
  if (delta.type === "text_delta") return chunk({ content: output });
  if (delta.type === "thinking_delta") return chunk(local ? { reasoning_content: output } : {});
  if (type !== "message_delta") return [];
  return chunk(
    {},
    local && delta.stop_reason === "tool_use" ? "stop" : (FINISH[delta.stop_reason] ?? delta.stop_reason),
  );
}
