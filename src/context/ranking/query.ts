import { Scanner } from "./scanner.ts";
import { isFiller, words } from "./words.ts";

const MAX_TERMS = 1000;
const TITLE_WEIGHT = 3;
const PAIR_WEIGHT = 0.5;
const NONE = -1;

const pair = (first: number, second: number) => first * MAX_TERMS + second;

/** The terms in a text, how often each occurs, and the text's length in words. Compact, as every file keeps one. */
export interface Counts {
  terms: Uint16Array;
  times: Uint32Array;
  length: number;
}

/**
 * A request as numbered terms: its words, and its pairs of adjacent words. Pairs match a quoted message,
 * and an identifier however it is spelt (`max_age`, `maxAge`, `--max-age`).
 */
export class Query {
  /** By term number. */
  readonly weights: readonly number[];
  readonly #words = new Map<string, number>();
  readonly #pairs = new Map<number, number>();
  readonly #scanner = new Scanner((word) => this.#words.get(word) ?? NONE);

  constructor(request: string) {
    const terms: { weight: number; times: number }[] = [];
    const see = <Key>(known: Map<Key, number>, key: Key, weight: number, line: number) => {
      if (!known.has(key) && terms.length < MAX_TERMS) {
        known.set(key, terms.length);
        terms.push({ weight: line === 0 ? weight * TITLE_WEIGHT : weight, times: 0 });
      }
      const number = known.get(key) ?? NONE;
      const term = terms[number];
      if (term) term.times++;
      return number;
    };
    // Words first, so that a long request loses pairs before it loses words.
    const lines = request
      .trim()
      .split("\n")
      .map((text, line) => words(text).map((word) => see(this.#words, word, isFiller(word) ? 0 : 1, line)));
    for (const [line, numbers] of lines.entries()) {
      for (const [at, second] of numbers.entries()) {
        const first = numbers[at - 1] ?? NONE;
        if (first === NONE || second === NONE) continue;
        if (terms[first]?.weight || terms[second]?.weight)
          see(this.#pairs, pair(first, second), PAIR_WEIGHT, line);
      }
    }
    this.weights = terms.map(({ weight, times }) => weight * (1 + Math.log(times)));
  }

  count(text: string): Counts {
    const tally = new Map<number, number>();
    const add = (term: number | undefined) => {
      if (term !== undefined && this.weights[term]) tally.set(term, (tally.get(term) ?? 0) + 1);
    };
    let length = 0;
    let previous = NONE;
    this.#scanner.scan(text, (term) => {
      length++;
      if (term !== NONE) {
        add(term);
        if (previous !== NONE) add(this.#pairs.get(pair(previous, term)));
      }
      previous = term;
    });
    return { terms: Uint16Array.from(tally.keys()), times: Uint32Array.from(tally.values()), length };
  }
}
