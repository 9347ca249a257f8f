import { z } from "zod";

/** A request that the real API would turn down. */
export class Refusal extends Error {
  status: number;
  type: string;

  constructor(message: string, status = 400, type = "invalid_request_error") {
    super(message);
    this.status = status;
    this.type = type;
  }
}

const cache_control = z
  .strictObject({ type: z.literal("ephemeral"), ttl: z.enum(["5m", "1h"]).optional() })
  .nullish();
const Schema = z.record(z.string(), z.unknown());
const Text = z.strictObject({
  type: z.literal("text"),
  text: z.string(),
  citations: z.null().optional(),
  cache_control,
});

const caller = z.strictObject({ type: z.literal("direct") }).optional();
const WebSearch = z.strictObject({
  type: z.literal("web_search_20260318"),
  name: z.literal("web_search"),
  max_uses: z.int().min(1).optional(),
  allowed_callers: z.array(z.literal("direct")).optional(),
  cache_control,
});

const Block = z.discriminatedUnion("type", [
  Text,
  z.strictObject({
    type: z.literal("image"),
    source: z.strictObject({
      type: z.literal("base64"),
      media_type: z.enum(["image/png", "image/jpeg", "image/gif", "image/webp"]),
      data: z.string().max(5 * 2 ** 20, "image exceeds 5 MB maximum"),
    }),
    cache_control,
  }),
  z.strictObject({ type: z.literal("thinking"), thinking: z.string(), signature: z.string() }),
  z.strictObject({
    type: z.literal("tool_use"),
    id: z.string(),
    name: z.string(),
    input: Schema,
    caller,
    cache_control,
  }),
  z.strictObject({
    type: z.literal("server_tool_use"),
    id: z.string(),
    name: z.string(),
    input: Schema,
    caller,
  }),
  z.strictObject({
    type: z.literal("web_search_tool_result"),
    tool_use_id: z.string(),
    content: z.array(z.looseObject({ url: z.string(), encrypted_content: z.string() })),
    caller,
  }),
  z.strictObject({
    type: z.literal("tool_result"),
    tool_use_id: z.string(),
    content: z.string().default(""),
    is_error: z.boolean().default(false),
    cache_control,
  }),
]);
export type Block = z.infer<typeof Block>;

const asBlocks = (content: unknown) =>
  typeof content === "string" ? [{ type: "text", text: content }] : content;

const Message = z.strictObject({
  role: z.enum(["user", "assistant"]),
  content: z.preprocess(asBlocks, z.array(Block).min(1)),
});
export type Message = z.infer<typeof Message>;

// Strict, as the API is: temperature, top_p and top_k are refused as unknown keys.
const Body = z.strictObject({
  model: z.string(),
  max_tokens: z.int().min(1),
  stream: z.literal(true, "the stand-in only streams"),
  system: z.preprocess(asBlocks, z.array(Text)).default([]),
  messages: z.array(Message).min(1),
  tools: z
    .array(
      z
        .strictObject({
          name: z.string().regex(/^[\w-]{1,128}$/),
          description: z.string().optional(),
          eager_input_streaming: z.boolean().optional(),
          input_schema: z.looseObject({ type: z.literal("object") }),
          cache_control,
        })
        .or(WebSearch),
    )
    .default([]),
  tool_choice: z.looseObject({ type: z.enum(["auto", "none"], "a tool cannot be forced") }).optional(),
  thinking: z.strictObject({ type: z.literal("adaptive", "thinking is always adaptive") }).optional(),
  output_config: z
    .strictObject({
      effort: z.enum(["low", "medium", "high", "xhigh", "max"]).nullish(),
      format: z.strictObject({ type: z.literal("json_schema"), schema: Schema }).nullish(),
    })
    .default({}),
  cache_control,
});
/** A request's JSON, with `system` and each message's content as lists of blocks. */
export type Body = z.infer<typeof Body>;

export function parseBody(json: string): Body {
  const parsed = Body.safeParse(
    JSON.parse(json, (_key, value) => {
      if (typeof value === "string" && /\p{Surrogate}/u.test(value)) {
        throw new Refusal("The request body is not valid JSON: lone surrogate in string");
      }
      return value;
    }),
  );
  if (parsed.success) return parsed.data;
  throw new Refusal(
    parsed.error.issues.map(({ path, message }) => `${path.join(".") || "body"}: ${message}`).join("; "),
  );
}

/** What a part of the prompt says. A cache marker is no part of that, and may move between requests. */
export function unmarked(part: object): string {
  return JSON.stringify({ ...part, cache_control: undefined });
}

export function isMarked(part: object): boolean {
  return "cache_control" in part && Boolean(part.cache_control);
}

export function isForAnHour(part: { cache_control?: { ttl?: string } | null }): boolean {
  return part.cache_control?.ttl === "1h";
}
