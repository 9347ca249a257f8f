import { type Failure, final } from "./failure.ts";
import { roughTokens } from "./text.ts";

/** No tokenizer averages more, once runs of one character are left aside. */
const MOST_CHARACTERS_PER_TOKEN = 6;

function fewestTokens(text: string): number {
  return Math.floor(text.replace(/(.)(?=\1)/gs, "").length / MOST_CHARACTERS_PER_TOKEN);
}

/** The failure of a call whose server counted fewer tokens than these texts can be. 0 is no count. */
export function truncation(model: string, sent: readonly string[], seen: number): Failure | undefined {
  const fewest = fewestTokens(sent.join(""));
  if (!(seen > 0 && seen < fewest)) return undefined;
  return final(
    `The server read only ${seen} tokens of a prompt of at least ${fewest}, so the context window of ${model} seems to be about ${seen} tokens, and the rest was dropped. Raise it (in Ollama with OLLAMA_CONTEXT_LENGTH or num_ctx, in llama.cpp with --ctx-size) or choose another model, then resume.`,
  );
}

/** Our own count of a reply as it streams: its text, its tools' arguments and its thinking. */
export class OutputMeter {
  #text = "";
  #bytes = 0;
  #pieces = 0;

  add(piece: string): void {
    if (piece === "") return;
    this.#text += piece;
    this.#bytes += Buffer.byteLength(piece);
    this.#pieces++;
  }

  /** Each piece of a stream is at least one token. */
  get tokens(): number {
    return Math.max(roughTokens(this.#bytes), this.#pieces);
  }

  /** The server's count, unless it came before the reply's end or cannot cover what arrived. */
  billed(reported: number, ended: boolean): number {
    const sound = ended && reported > 0 && reported >= fewestTokens(this.#text);
    return sound ? reported : Math.max(reported, this.tokens);
  }
}
