import { type ZodType, z } from "zod";

export const Effort = z.enum(["low", "medium", "high", "xhigh", "max"]);
export type Effort = z.infer<typeof Effort>;

export const Usage = z.object({
  calls: z.number(),
  /** Input tokens that were neither written to the cache nor read from it. */
  input: z.number(),
  cacheWrite: z.number(),
  cacheRead: z.number(),
  output: z.number(),
  usd: z.number().nonnegative(),
  /** What the same calls would have cost with no prompt caching. */
  uncachedUsd: z.number(),
});
export type Usage = z.infer<typeof Usage>;

/** Dollars per million tokens. */
export interface Price {
  input: number;
  output: number;
  cacheRead: number;
  /** A prompt of more than `above` tokens multiplies the price of the whole call. */
  longPrompt?: { above: number; times: number };
}

/** A page that a web search returned. */
export interface Source {
  url: string;
  title: string;
}

export interface Image {
  /** Where people see it. */
  url: string;
  type: `image/${"png" | "jpeg" | "gif" | "webp"}`;
  base64: string;
}

export interface ToolSpec {
  name: string;
  description: string;
  input: ZodType;
}

export interface ToolCall {
  id: string;
  name: string;
  input: unknown;
}

export interface ToolResult {
  id: string;
  output: string;
  failed: boolean;
}

/** The kinds of reply in a protocol, by name. */
export type Replies = Readonly<Record<string, ZodType>>;

export interface ChatSetup {
  /** The id of the step that asks. */
  step: string;
  model: string;
  effort: Effort | undefined;
  system: string;
  /** Blocks that other conversations share byte for byte, the most shared first, so they are worth caching. */
  shared: readonly string[];
  /** How many of those outlast this phase, and whether their next reader may be over five minutes away. */
  lasting?: { blocks: number; hour: boolean };
  /** What is this conversation's own: the persona and the job. */
  task: string;
  /** They come just before the task. Only for a model that takes them. */
  images?: readonly Image[] | undefined;
  tools: readonly ToolSpec[];
  reply: ZodType;
  /** The replies of the whole session. If `reply` is one of them, its request can begin as all the others do. */
  replies?: Replies | undefined;
  /** In place of the list price. */
  price?: Price | undefined;
  /** Lets the model search the web, where its provider can. */
  search?: boolean;
}

export interface SendOptions {
  maxOutputTokens: number;
  signal: AbortSignal;
  /** Called when the response begins, which is when its prompt can be read from the cache. */
  onStart(): void;
}

/**
 * A conversation at the point where the model speaks next. It never changes: sending it again retries
 * the same request, and a turn that can be continued returns the longer conversation.
 */
export interface Chat {
  /** The most that `send` can cost, in dollars. */
  ceiling(maxOutputTokens: number): number;
  /** Never rejects: an error or an abort is a turn too, because it may have been billed. */
  send(options: SendOptions): Promise<Turn>;
}

export type Turn = { usage: Usage; sources?: Source[] } & Stop;
export type Stop =
  | { stop: "done"; text: string; reply(message: string): Chat }
  | { stop: "tools"; calls: ToolCall[]; answer(results: ToolResult[]): Chat }
  | { stop: "paused"; resumed: Chat }
  /** It ran out of output tokens. */
  | { stop: "cut" }
  | { stop: "refused"; category: string | undefined }
  /** The conversation outgrew the context window, or its reply the `output` tokens that the server allowed. */
  | { stop: "overflow"; output?: number }
  /** The provider could not hold the reply to its schema. */
  | { stop: "malformed" }
  /** `message` names the cause and the fix. With `retry`, the same request may work later. */
  | { stop: "error"; message: string; retry: false | { afterMs: number | undefined } };

export interface Model {
  open(setup: ChatSetup): Chat;
}
