import { randomUUID } from "node:crypto";
import type OpenAI from "openai";
import { OutputMeter } from "../counting.ts";
import type { Reasoned } from "./request.ts";

type Delta = OpenAI.ChatCompletionChunk.Choice.Delta & Reasoned & { reasoning?: string };

/** Gateways in front of Claude give its cache writes under its own name. */
export type Counts = Partial<OpenAI.CompletionUsage> & { cache_creation_input_tokens?: number };

/**
 * A reply as far as it has streamed. The package's own collector insists on fields that compatible servers
 * leave out, and keeps only the last piece of any that they add.
 */
export class Completion {
  text = "";
  reasoning = "";
  refusal = "";
  finish: string | null = null;
  usage: Counts = {};
  /** Whether `usage` came with or after the last of the output. */
  counted = false;
  started = false;
  readonly output = new OutputMeter();
  readonly calls: { id: string; name: string; json: string; index: number }[] = [];

  add({ choices, usage }: Partial<OpenAI.ChatCompletionChunk>): void {
    this.started = true;
    this.finish = choices?.[0]?.finish_reason || this.finish;
    const delta: Delta = choices?.[0]?.delta ?? {};
    this.text += delta.content ?? "";
    this.reasoning += delta.reasoning_content ?? "";
    this.refusal += delta.refusal ?? "";
    for (const { index, id, function: part } of delta.tool_calls ?? []) {
      // Some servers give every call the same index, and some give none an id.
      let call = this.calls.findLast((known) => known.index === index && (!id || known.id === id));
      if (!call) {
        call = { index, id: id || `call_${randomUUID()}`, name: "", json: "" };
        this.calls.push(call);
      }
      call.name ||= part?.name ?? "";
      call.json += part?.arguments ?? "";
    }
    // A server that uses both names for thinking sends the same under each.
    const thought = delta.reasoning_content || delta.reasoning;
    const called = delta.tool_calls?.map((call) => call.function?.arguments) ?? [];
    const piece = [delta.content, thought, delta.refusal, ...called].join("");
    this.output.add(piece);
    // Some servers pad every chunk with counts of zero.
    const counts = Object.entries(usage ?? {}).filter(([, count]) => count);
    this.usage = { ...this.usage, ...Object.fromEntries(counts) };
    this.counted = Boolean(usage?.completion_tokens) || (this.counted && piece === "");
  }
}
