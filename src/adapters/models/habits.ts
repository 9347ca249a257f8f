import type { Failure } from "./failure.ts";

/** What a request is held to: its output cap, and the optional fields that it leaves out. */
export interface Terms {
  cap: number;
  without: readonly string[];
}

export interface Negotiation<Body, Result> {
  model: string;
  wanted: number;
  /** The fields that a request can do without, each with the words by which a server objects to it. */
  optional: Readonly<Record<string, RegExp>>;
  bodyOn(terms: Terms): Body;
  /** `complaint` is what a server said that turned the request down as invalid, which is free. */
  send(body: Body, cap: number): Promise<Result & { complaint?: string | undefined }>;
}

/** No reply of ours fits in less. */
const LEAST_CAP = 2_000;

/** What one server has shown that it will not take, by model. */
export class Habits {
  readonly #known = new Map<string, Terms>();

  /** Sends a request, and again on narrower terms for as long as the server's complaint suggests some. */
  async negotiate<Body, Result>(talk: Negotiation<Body, Result>): Promise<Result & { cap: number }> {
    const known = this.#known.get(talk.model) ?? { cap: Number.POSITIVE_INFINITY, without: [] };
    let lasting = known;
    let room = talk.wanted;
    for (;;) {
      const cap = Math.min(room, lasting.cap);
      const body = talk.bodyOn({ ...lasting, cap });
      const result = { ...(await talk.send(body, cap)), cap };
      const { complaint } = result;
      if (complaint === undefined) {
        if (lasting !== known) this.#known.set(talk.model, lasting);
        return result;
      }
      const left = roomIn(complaint, cap);
      const most = capIn(complaint, cap);
      const sent = JSON.stringify(body);
      const [field] =
        Object.entries(talk.optional).find(
          ([name, words]) =>
            !lasting.without.includes(name) && sent.includes(`"${name}":`) && words.test(complaint),
        ) ?? [];
      // The room that a prompt leaves is its own, and so is not remembered.
      if (left !== undefined && left < LEAST_CAP) return result;
      if (left !== undefined) room = left;
      else if (most !== undefined) lasting = { ...lasting, cap: most };
      else if (field) lasting = { ...lasting, without: [...lasting.without, field] };
      else return result;
    }
  }
}

/**
 * For a reply that was cut. It is no use to ask for more if the cap was the server's, or if the reply's
 * `counted` tokens are far below it, as when it has filled a local server's context.
 */
export function cutAt(cap: number, wanted: number, counted?: number): Failure {
  const output = counted && counted < cap / 2 ? counted : cap;
  return output < wanted ? { stop: "overflow", output } : { stop: "cut" };
}

const CONTEXT = /context (length|limit|size|window)|`inputs` tokens/i;
const WINDOW = /(?:context length is|must be <=) (\d+)/;
const PROMPT = /(\d+) (?:in the messages|in your prompt|of text input|input tokens|`inputs`)/;

/** Where prompt and cap together outgrew the context. Some give only a floor for the prompt, so at least halve. */
function roomIn(complaint: string, cap: number): number | undefined {
  if (!CONTEXT.test(complaint) || !numbersIn(complaint).includes(cap)) return undefined;
  const left = Number(WINDOW.exec(complaint)?.[1]) - Number(PROMPT.exec(complaint)?.[1]);
  return Math.floor(Math.min(cap / 2, Number.isNaN(left) ? cap : left));
}

const CAP = /max(imum)?[ _]?((allowed|completion|output|new)[ _]?)*tokens|output tokens/i;

function capIn(complaint: string, cap: number): number | undefined {
  if (!CAP.test(complaint) || CONTEXT.test(complaint)) return undefined;
  const named = numbersIn(complaint).filter((number) => number >= 1_000 && number < cap);
  return named.length > 0 ? Math.max(...named) - Number(complaint.includes("(exclusive)")) : undefined;
}

/** Those that stand alone, and not in a model's name. */
function numbersIn(text: string): number[] {
  const numbers = text.match(/(?<![\w.:-])(\d{1,3}(,\d{3})+|\d+)(?![\w-])/g) ?? [];
  return numbers.map((number) => Number(number.replaceAll(",", "")));
}
