import { randomUUID } from "node:crypto";
import { z } from "zod";
import { type Body, parseBody, Refusal } from "../body.ts";
import { type Event, eventsOf, outputTokens } from "../events.ts";
import { limitsOf, tokensIn } from "../models.ts";
import type { LoggedCall } from "../script.ts";
import type { Dialect } from "../wire.ts";
import { API_KEY } from "./anthropic.ts";
import { checkStrict, openai } from "./openai.ts";

const InputText = z.strictObject({
  type: z.literal("input_text"),
  text: z.string(),
  prompt_cache_breakpoint: z.strictObject({ mode: z.literal("explicit") }).optional(),
});

const Item = z.union([
  z.strictObject({ role: z.literal("user"), content: z.string().or(z.array(InputText)) }),
  z.object({ type: z.literal("message"), content: z.array(z.object({ text: z.string() })) }),
  z.object({ type: z.literal("reasoning"), id: z.string(), encrypted_content: z.string().optional() }),
  z.object({
    type: z.literal("function_call"),
    call_id: z.string(),
    name: z.string(),
    arguments: z.string(),
  }),
  z.strictObject({ type: z.literal("function_call_output"), call_id: z.string(), output: z.string() }),
]);

const Request = z.strictObject({
  model: z.string(),
  instructions: z.string(),
  input: z.array(Item).min(1),
  tools: z.array(
    z.strictObject({
      type: z.literal("function"),
      name: z.string().regex(/^[\w-]{1,64}$/),
      description: z.string(),
      parameters: z.record(z.string(), z.unknown()),
      strict: z.boolean(),
    }),
  ),
  prompt_cache_key: z.string().max(64).optional(),
  reasoning: z.strictObject({ effort: z.string() }).optional(),
  include: z.array(z.literal("reasoning.encrypted_content")).optional(),
  max_output_tokens: z.int().min(16),
  store: z.literal(false),
  stream: z.literal(true),
});
type Request = z.infer<typeof Request>;

const REASONS = { max_tokens: "max_output_tokens", refusal: "content_filter" };

/** OpenAI's Responses API. Its Chat Completions refuse tools, as they do for its newer models. */
export function responses(): Dialect & { requests: Request[] } {
  const requests: Request[] = [];
  const frame = ({ data }) => `event: ${data.type}\ndata: ${JSON.stringify(data)}\n\n`;
  return {
    ...openai(),
    requests,
    accept({ headers, url }, json) {
      if (headers.authorization !== `Bearer ${API_KEY}`)
        throw new Refusal(`Incorrect API key provided: ${headers.authorization?.slice(7)}`, 401);
      if (url === "/v1/chat/completions")
        throw new Refusal(
          "Function tools with reasoning_effort are not supported here. Please use /v1/responses instead.",
        );
      if (url !== "/v1/responses") throw new Refusal(`Invalid URL (POST ${url})`, 404);
      const { data, error } = Request.safeParse(JSON.parse(json));
      if (!data) throw new Refusal(z.prettifyError(error));
      requests.push(data);
      check(data);
      return asMessages(data);
    },
    events: (answer, call) => streamOf(eventsOf(answer, call), call, Boolean(requests.at(-1).include)),
    frame,
    overloaded: frame({
      data: {
        type: "response.failed",
        response: { status: "failed", error: { code: "server_error", message: "Overloaded" } },
      },
    }),
  };
}

function check({ model, input, tools, reasoning, include, max_output_tokens: most }: Request): void {
  const { context, output, effort: reasons } = limitsOf(model);
  if (most > output)
    throw new Refusal(`max_output_tokens is too large: ${most}. This model supports at most ${output}.`);
  if (!reasons && reasoning) throw new Refusal("Unsupported parameter: 'reasoning.effort'.");
  if (!reasons && include) throw new Refusal("Encrypted content is not supported with this model.");
  if (!reasons && JSON.stringify(input).includes('"prompt_cache_breakpoint":'))
    throw new Refusal("prompt_cache_breakpoint is not supported on this model.");
  if (tokensIn(JSON.stringify(input)) > context)
    throw new Refusal("Your input exceeds the context window of this model.");
  for (const { strict, parameters } of tools) if (strict) checkStrict(parameters);

  const ids = (type: string) => input.flatMap((item) => (item.type === type ? item.call_id : [])).join();
  if (ids("function_call") !== ids("function_call_output"))
    throw new Refusal("No tool output found for function call.");
  for (const [at, { type, encrypted_content }] of input.entries()) {
    if (type === "reasoning" && !encrypted_content)
      throw new Refusal("Items are not persisted when store is false.", 404);
    if (reasons && type === "function_call" && !["reasoning", "function_call"].includes(input[at - 1].type))
      throw new Refusal("A function_call was provided without its required reasoning item.");
  }
}

/** The same conversation in the Messages API's terms, so that one script can answer every host. */
function asMessages({ model, instructions, input, max_output_tokens }: Request): Body {
  const messages = [];
  for (const item of input) {
    const role = item.role ?? (item.type === "function_call_output" ? "user" : "assistant");
    if (messages.at(-1)?.role !== role) messages.push({ role, content: [] });
    messages.at(-1).content.push(...blocksOf(item));
  }
  return parseBody(
    JSON.stringify({ model, max_tokens: max_output_tokens, stream: true, system: instructions, messages }),
  );
}

function blocksOf({ type, content = [], call_id, name, arguments: json, output }): object[] {
  if (type === "function_call") return [{ type: "tool_use", id: call_id, name, input: JSON.parse(json) }];
  if (type === "function_call_output") {
    const result = { content: output.replace(/^Error: /, ""), is_error: output.startsWith("Error: ") };
    return [{ type: "tool_result", tool_use_id: call_id, ...result }];
  }
  return (typeof content === "string" ? [{ text: content }] : content).map(
    ({ text, prompt_cache_breakpoint }) => ({
      type: "text",
      text,
      cache_control: prompt_cache_breakpoint && { type: "ephemeral" },
    }),
  );
}

function streamOf(events: Event[], { usage: billed }: LoggedCall, sealed: boolean): Event[] {
  const output = [];
  return events.flatMap(({ data: { type, content_block: block, delta }, output: piece }): Event[] => {
    if (type === "message_start")
      return [{ data: { type: "response.created", response: { status: "in_progress" } } }];
    if (block) output.push(itemOf(block, sealed));
    const item = output.at(-1);
    if (delta?.type === "thinking_delta") return [{ data: { type: "response.in_progress" }, output: piece }];
    if (piece) {
      if (item.type === "message") item.content[0].text += piece;
      else item.arguments += piece;
      const kind = item.type === "message" ? "output_text" : "function_call_arguments";
      return [{ data: { type: `response.${kind}.delta`, delta: piece }, output: piece }];
    }
    if (type !== "message_delta") return [];
    const whole = ["end_turn", "tool_use"].includes(delta.stop_reason);
    const status = whole ? "completed" : "incomplete";
    const usage = {
      input_tokens: billed.input + billed.cacheWrite + billed.cacheRead,
      input_tokens_details: { cached_tokens: billed.cacheRead, cache_write_tokens: billed.cacheWrite },
      output_tokens: outputTokens(events),
    };
    const incomplete_details = whole ? null : { reason: REASONS[delta.stop_reason] ?? delta.stop_reason };
    return [
      { data: { type: `response.${status}`, response: { status, incomplete_details, output, usage } } },
    ];
  });
}

function itemOf({ type, id, name }, sealed: boolean): object {
  if (type === "tool_use") return { type: "function_call", id: `fc_${id}`, call_id: id, name, arguments: "" };
  if (type === "thinking")
    return {
      type: "reasoning",
      id: `rs_${randomUUID()}`,
      summary: [],
      ...(sealed && { encrypted_content: "c2VhbGVk" }),
    };
  const content = [{ type: "output_text", text: "", annotations: [] }];
  return { type: "message", id: `msg_${randomUUID()}`, role: "assistant", status: "completed", content };
}
