import type { Block, Body } from "./body.ts";

/** A request, in the terms that a test's script thinks in. */
export interface Call {
  /** From the `<task step="...">` that opens the task; empty when there is none. */
  step: string;
  /** How many assistant messages the conversation has so far. */
  turn: number;
  model: string;
  system: string;
  shared: string[];
  task: string;
  /** The tool that the task names for the reply, which is then how a scripted reply is given. */
  replyTool: string | undefined;
  /** Those of the latest user message. */
  toolResults: { output: string; failed: boolean }[];
  /** Why the latest reply was sent back. */
  repair: string | undefined;
  /** Whether web search is on offer. */
  searches: boolean;
  body: Body;
}

export interface HttpError {
  status: number;
  type: string;
  message: string;
  errorCode?: string;
  headers?: Record<string, string>;
}

type Fault = "drop" | "error-event" | "early-close" | "stall";

export type Answer = (
  | { reply: object }
  | { text: string }
  | { tools: { name: string; input: unknown }[] }
  | { stop: string; category?: string; text?: string }
  | { error: HttpError }
  /** Strikes halfway through the stream. */
  | { fault: Fault }
) & {
  /** Pages that one web search finds, before the rest of the answer. */
  found?: { url: string; title: string }[];
  /** The time from the request's arrival to the first event. */
  startMs?: number;
  /** The time from the first event to the last. */
  takesMs?: number;
};

export type Respond = (call: Call) => Answer | Promise<Answer>;

export interface LoggedCall extends Call {
  /** Tokens billed so far. */
  usage: { input: number; cacheWrite: number; cacheRead: number; output: number };
  /** The part of `cacheWrite` that is kept for an hour. */
  hourWrite: number;
  /** Milliseconds since the epoch. */
  startedAt: number;
  /** Infinity while the call is running. */
  endedAt: number;
}

export function callOf(body: Body): Call {
  const [first, ...later] = body.messages.filter(({ role }) => role === "user").map(({ content }) => content);
  const opening = textsOf(first ?? []);
  const note = /^<reply-(tool|schema)>/.test(opening.at(-1) ?? "") ? opening.pop() : undefined;
  const task = opening.at(-1) ?? "";
  const replies = body.messages
    .flatMap(({ content }) => content)
    .flatMap((block) => (block.type === "tool_use" && block.name.startsWith("reply") ? block.id : []));
  const repairs = later.flatMap((blocks) => [
    ...textsOf(blocks).slice(0, 1),
    ...blocks.flatMap((block) =>
      block.type === "tool_result" && replies.includes(block.tool_use_id) ? block.content : [],
    ),
  ]);
  return {
    step: /^<task step="([^"]*)"/.exec(task)?.[1] ?? "",
    turn: body.messages.filter(({ role }) => role === "assistant").length,
    model: body.model,
    system: textsOf(body.system).join("\n"),
    shared: opening.slice(0, -1),
    task,
    replyTool: /^<reply-tool>(\w+)</.exec(note ?? "")?.[1],
    toolResults: (later.at(-1) ?? []).flatMap((block) =>
      block.type === "tool_result" ? [{ output: block.content, failed: block.is_error }] : [],
    ),
    repair: repairs.at(-1),
    searches: body.tools.some(({ name }) => name === "web_search"),
    body,
  };
}

function textsOf(blocks: Block[]): string[] {
  return blocks.flatMap((block) => (block.type === "text" ? [block.text] : []));
}
