import { words } from "./words.ts";

/** These bound the memory that an endless vocabulary, such as a file of digests, can take. */
const MAX_CACHED = 500_000;
const LONGEST_CACHED = 24;

const isLower = (code: number) => code >= 97 && code <= 122;
const isUpper = (code: number) => code >= 65 && code <= 90;
const isDigit = (code: number) => code >= 48 && code <= 57;
/** Past ASCII anything may be a letter; `words` decides. */
const isInWord = (code: number) => isLower(code) || isUpper(code) || isDigit(code) || code >= 0xc0;

/**
 * Does what `words` does, fast enough for a whole repository: each distinct piece of an identifier is split
 * and stemmed once, and after that known by its hash, with no string made. A collision miscounts one word.
 */
export class Scanner {
  readonly #numberOf: (word: string) => number;
  readonly #cache = new Map<number, number[]>();

  constructor(numberOf: (word: string) => number) {
    this.#numberOf = numberOf;
  }

  /** Visits the number of each word in turn. */
  scan(text: string, visit: (word: number) => void): void {
    let start = 0;
    let hash = 0;
    let previous = 0;
    for (let at = 0; at <= text.length; at++) {
      const code = at < text.length ? text.charCodeAt(at) : 0;
      const inWord = isInWord(code);
      if (!inWord || (isUpper(code) && isLower(previous))) {
        if (at > start) {
          // Thirty bits, which V8 holds without allocating.
          const known = this.#cache.get(hash >> 2) ?? this.#learn(hash >> 2, text.slice(start, at));
          for (const word of known) visit(word);
        }
        start = inWord ? at : at + 1;
        hash = 0;
      }
      if (inWord) hash = Math.imul(hash ^ code, 0x9e3779b1);
      previous = code;
    }
  }

  #learn(key: number, piece: string): number[] {
    if (this.#cache.size >= MAX_CACHED) this.#cache.clear();
    const numbers = words(piece).map(this.#numberOf);
    if (piece.length <= LONGEST_CACHED) this.#cache.set(key, numbers);
    return numbers;
  }
}
