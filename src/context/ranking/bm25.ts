import type { Counts } from "./query.ts";

/** One signal's opinion, by path. */
export type Scores = Map<string, number>;

// The textbook constants.
const K1 = 1.2;
const B = 0.75;

/** Scores each path's counts. Paths that match nothing are left out. */
export function bm25(texts: ReadonlyMap<string, Counts>, weights: readonly number[]): Scores {
  const holders = new Map<number, number>();
  let total = 0;
  for (const { terms, length } of texts.values()) {
    total += length;
    for (const term of terms) holders.set(term, (holders.get(term) ?? 0) + 1);
  }
  const worth = weights.map(
    (weight, term) => weight * Math.log((texts.size + 1) / ((holders.get(term) ?? 0) + 0.5)),
  );
  const scores: Scores = new Map();
  for (const [path, { terms, times, length }] of texts) {
    const damping = K1 * (1 - B + (B * length * texts.size) / total);
    const score = times.reduce(
      (sum, count, at) => sum + ((worth[terms[at] ?? 0] ?? 0) * count) / (count + damping),
      0,
    );
    if (score > 0) scores.set(path, score);
  }
  return scores;
}
