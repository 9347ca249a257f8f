import { randomUUID } from "node:crypto";
import type OpenAI from "openai";
import { z } from "zod";
import { OutputMeter } from "../counting.ts";
import type { Tokens } from "../prices.ts";
import { jsonIn } from "../text.ts";

/** Gateways in front of Claude give its cache writes under its own name. */
type Counts = Partial<OpenAI.CompletionUsage> & { cache_creation_input_tokens?: number };

const words = z.string().catch("");
const Part = z.looseObject({ type: words, text: words });
const Detail = z.record(z.string(), z.unknown());
type Detail = z.infer<typeof Detail>;

const CallPiece = z.looseObject({
  index: z.number().nullish(),
  id: words,
  function: z.object({ name: words, arguments: z.unknown().optional() }).catch({ name: "" }),
});

/** Whatever is missing, null or of another type counts as empty. */
const Delta = z.object({
  content: z
    .array(Part)
    .or(words.transform((text) => [{ type: "text", text }]))
    .catch([]),
  refusal: words,
  tool_calls: z.array(CallPiece).catch([]),
  reasoning: words,
  reasoning_content: words,
  reasoning_details: z.array(Detail).catch([]),
});

interface Call {
  index: number | null | undefined;
  id: string;
  name: string;
  json: string;
  /** The server's own fields, such as Gemini's thought signature, which it wants back. */
  own: object;
}

/**
 * A reply as far as it has streamed. The package's own collector insists on fields that compatible servers
 * leave out, and keeps only the last piece of any that they add.
 */
export class Completion {
  text = "";
  refusal = "";
  finish = "";
  usage: Counts = {};
  /** Whether `usage` came with or after the last of the output. */
  counted = false;
  readonly output = new OutputMeter();
  readonly calls: Call[] = [];
  readonly #thinking = { reasoning: "", reasoning_content: "" };
  readonly #details: Detail[] = [];

  get ended(): boolean {
    return this.finish !== "" && this.finish !== "error";
  }

  /** Under the names by which it came. Servers want it back while the model uses tools. */
  get thinking(): Record<string, unknown> {
    const all = Object.entries({ ...this.#thinking, reasoning_details: this.#details });
    return Object.fromEntries(all.filter(([, thought]) => thought.length > 0));
  }

  add({ choices, usage }: Partial<OpenAI.ChatCompletionChunk>): void {
    this.finish = choices?.[0]?.finish_reason || this.finish;
    const delta = Delta.parse(choices?.[0]?.delta ?? {});
    this.text += delta.content.map(({ type, text }) => (type === "text" ? text : "")).join("");
    this.refusal += delta.refusal;
    this.#thinking.reasoning += delta.reasoning;
    this.#thinking.reasoning_content += delta.reasoning_content;
    for (const detail of delta.reasoning_details) this.#addDetail(detail);
    const piece = [
      ...delta.content.map((part) => (part.type === "text" ? part.text : JSON.stringify(part))),
      // A server that uses both names for thinking sends the same under each.
      delta.reasoning_content || delta.reasoning,
      delta.refusal,
      ...delta.tool_calls.map((call) => this.#addCall(call)),
    ].join("");
    this.output.add(piece);
    // Some servers pad every chunk with counts of zero.
    const counts = Object.entries(usage ?? {}).filter(([, count]) => count);
    this.usage = { ...this.usage, ...Object.fromEntries(counts) };
    this.counted = Boolean(usage?.completion_tokens) || (this.counted && piece === "");
  }

  /** Servers differ in whether calls have an index or an id of their own, but each begins with its name. */
  #addCall({
    index,
    id,
    type: _type,
    function: { name, arguments: given },
    ...own
  }: z.infer<typeof CallPiece>): string {
    const json = typeof given === "string" ? given : given ? JSON.stringify(given) : "";
    const here = this.calls.filter((known) => known.index === index);
    const last = here.at(-1);
    const goesOn = !name || (!id && (json === "" || jsonIn(last?.json ?? "") === undefined));
    let call = here.find((known) => known.id === id) ?? (goesOn ? last : undefined);
    if (!call) {
      // Nine letters or digits are the only id that Mistral's models take.
      call = { index, id: id || randomUUID().slice(-9), name: "", json: "", own: {} };
      this.calls.push(call);
    }
    call.name ||= name;
    call.json += json;
    Object.assign(call.own, present(own));
    return json;
  }

  /** OpenRouter streams a block of thinking in pieces, and its signature holds only for the whole. */
  #addDetail(piece: Detail): void {
    const last = this.#details.at(-1);
    const key = ["text", "summary"].find((name) => piece.type === `reasoning.${name}`);
    if (!key || !last || last.signature || last.type !== piece.type || last.index !== piece.index)
      this.#details.push(piece);
    else Object.assign(last, present(piece), { [key]: `${last[key] ?? ""}${piece[key] ?? ""}` });
  }

  /** A reply that began is never free: where the server gave no count, `sentTokens` stands in. */
  tokens(sentTokens: number): Tokens {
    const { usage } = this;
    const details = usage.prompt_tokens_details;
    const cacheRead = details?.cached_tokens ?? 0;
    const cacheWrite = details?.cache_write_tokens || (usage.cache_creation_input_tokens ?? 0);
    const cached = cacheRead + cacheWrite;
    const given = usage.prompt_tokens || Math.max(cached, sentTokens);
    // A count below that of the cached tokens has left them out.
    const input = given < cached ? given : given - cached;

    // Reasoning that is counted apart shows in the total, or as a part that is larger than its whole.
    const said = usage.completion_tokens ?? 0;
    const thought = usage.completion_tokens_details?.reasoning_tokens ?? 0;
    const rest = (usage.total_tokens ?? 0) - input - cached;
    const reported = Math.max(thought > said ? said + thought : said, rest);
    return { input, cacheWrite, cacheRead, output: this.output.billed(reported, this.counted) };
  }
}

function present(fields: object): object {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== null));
}
