import { randomUUID } from "node:crypto";
import { BYTES_PER_TOKEN, tokensIn } from "./models.ts";
import type { Answer, HttpError, LoggedCall } from "./script.ts";
import { signatureOf } from "./signature.ts";

export type Streamed = Exclude<Answer, { error: HttpError }>;

export interface Event {
  data: { type: string; [field: string]: unknown };
  /** The output that this event carries, which is what it is billed for. */
  output?: string;
}

interface Part {
  block: object;
  text: string;
  delta(piece: string): object;
  signature?: string;
}

const THINKING = "Weighing the task.";
const FILLER = "This is as far as the reply goes, and it is no use to anyone. ".repeat(8);

/** The whole stream for an answer, cut short like the real one if it outgrows `max_tokens`. */
export function eventsOf(scripted: Streamed, call: LoggedCall): Event[] {
  const answer =
    "reply" in scripted && call.replyTool
      ? { ...scripted, tools: [{ name: call.replyTool, input: scripted.reply }] }
      : scripted;
  const content: Event[] = [];
  let stop = "stop" in answer ? answer.stop : "tools" in answer ? "tool_use" : "end_turn";
  let room = call.body.max_tokens * BYTES_PER_TOKEN;

  for (const [index, part] of partsOf(answer, call).entries()) {
    const text = firstBytes(part.text, room);
    room -= Buffer.byteLength(text);
    const delta = (delta: object) => ({ type: "content_block_delta", index, delta });
    content.push(
      { data: { type: "content_block_start", index, content_block: part.block } },
      ...piecesOf(text).map((piece) => ({ data: delta(part.delta(piece)), output: piece })),
      ...(part.signature ? [{ data: delta({ type: "signature_delta", signature: part.signature }) }] : []),
      { data: { type: "content_block_stop", index } },
    );
    if (text !== part.text) {
      stop = "max_tokens";
      break;
    }
  }

  const category = ("category" in answer && answer.category) || null;
  const stop_details = stop === "refusal" ? { type: "refusal", category, explanation: null } : null;
  // The counts at the end are totals for the whole message.
  const usage = {
    ...inputUsage(call),
    output_tokens: outputTokens(content),
    output_tokens_details: null,
    server_tool_use: answer.found ? { web_search_requests: 1, web_fetch_requests: 0 } : null,
  };
  return [
    { data: { type: "message_start", message: emptyMessage(call) } },
    { data: { type: "ping" } },
    ...content,
    {
      data: {
        type: "message_delta",
        delta: { stop_reason: stop, stop_sequence: null, stop_details, container: null },
        usage,
      },
    },
    { data: { type: "message_stop" } },
  ];
}

export function outputTokens(events: Event[]): number {
  return tokensIn(events.map(({ output }) => output ?? "").join(""));
}

function partsOf(answer: Streamed, { body }: LoggedCall): Part[] {
  const paused = "stop" in answer && answer.stop === "pause_turn";
  const thinking: Part = {
    block: { type: "thinking", thinking: "", signature: "" },
    text: THINKING,
    delta: (thinking) => ({ type: "thinking_delta", thinking }),
    signature: signatureOf(body, body.messages.length, THINKING, paused),
  };
  const opening = [thinking, ...(answer.found ? searchParts(answer.found) : [])];
  if ("tools" in answer) return [...opening, ...answer.tools.map(toolPart)];
  const text = "reply" in answer ? JSON.stringify(answer.reply) : "text" in answer ? answer.text : undefined;
  const block = { type: "text", text: "", citations: null };
  return [...opening, { block, text: text ?? FILLER, delta: (text) => ({ type: "text_delta", text }) }];
}

function toolPart({ name, input }: { name: string; input: unknown }): Part {
  return {
    block: { type: "tool_use", id: idOf("toolu"), name, input: {}, caller: { type: "direct" } },
    text: JSON.stringify(input ?? {}),
    delta: (partial_json) => ({ type: "input_json_delta", partial_json }),
  };
}

function searchParts(found: { url: string; title: string }[]): Part[] {
  const [id, caller] = [idOf("srvtoolu"), { type: "direct" }];
  const content = found.map((page) => ({
    type: "web_search_result",
    ...page,
    encrypted_content: "c2VhbGVk",
    page_age: null,
  }));
  const query = toolPart({ name: "web_search", input: { query: "the need" } });
  return [
    { ...query, block: { type: "server_tool_use", id, name: "web_search", input: {}, caller } },
    { ...query, block: { type: "web_search_tool_result", tool_use_id: id, content, caller }, text: "" },
  ];
}

function inputUsage({ usage }: LoggedCall): object {
  return {
    input_tokens: usage.input,
    cache_creation_input_tokens: usage.cacheWrite,
    cache_read_input_tokens: usage.cacheRead,
  };
}

function emptyMessage(call: LoggedCall): object {
  return {
    id: idOf("msg"),
    type: "message",
    role: "assistant",
    model: call.model,
    container: null,
    diagnostics: null,
    content: [],
    stop_reason: null,
    stop_sequence: null,
    stop_details: null,
    usage: {
      ...inputUsage(call),
      cache_creation: {
        ephemeral_5m_input_tokens: call.usage.cacheWrite - call.hourWrite,
        ephemeral_1h_input_tokens: call.hourWrite,
      },
      output_tokens: 1,
      output_tokens_details: null,
      server_tool_use: null,
      inference_geo: null,
      service_tier: "standard",
      speed: null,
    },
  };
}

function piecesOf(text: string): string[] {
  return text.match(/.{1,64}/gsu) ?? [];
}

function firstBytes(text: string, bytes: number): string {
  if (Buffer.byteLength(text) <= bytes) return text;
  return text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(bytes)).read);
}

function idOf(kind: string): string {
  return `${kind}_${randomUUID().replaceAll("-", "")}`;
}
