import type { Kind } from "./kinds.ts";
import type { Scores } from "./scores.ts";

export interface File {
  path: string;
  bytes: number;
  kind: Kind;
}

const KIND_WEIGHT: Record<Kind, number> = {
  source: 1,
  other: 0.5,
  test: 0.5,
  example: 0.5,
  prose: 0.5,
  foreign: 0,
};

/** Adds up signals, and orders files by the sum. */
export class Ranking {
  readonly #files: readonly File[];
  readonly #sums: Scores = new Map();
  readonly #firm: Scores = new Map();

  constructor(files: readonly File[]) {
    this.#files = files;
  }

  add(scores: Scores, weight: number): void {
    for (const [path, score] of scores) this.#sums.set(path, (this.#sums.get(path) ?? 0) + score * weight);
  }

  /** Adds a signal that is as good for a document or a test as for source. */
  addForAnyKind(scores: Scores, weight: number): void {
    for (const [path, score] of scores) this.#firm.set(path, (this.#firm.get(path) ?? 0) + score * weight);
  }

  /** The files that match best, of whatever kind: a test is a poor answer but a good lead. */
  leads(count: number): (File & { score: number })[] {
    return this.#sorted(() => 1)
      .slice(0, count)
      .filter(({ score }) => score > 0);
  }

  best(count: number): File[] {
    return this.#sorted((kind) => KIND_WEIGHT[kind]).slice(0, count);
  }

  /** With nothing else to go by, large source files are where most changes land. Last comes git's order. */
  #sorted(weight: (kind: Kind) => number) {
    return this.#files
      .map(({ path, bytes, kind }) => ({
        path,
        bytes,
        kind,
        score: (this.#sums.get(path) ?? 0) * weight(kind) + (this.#firm.get(path) ?? 0),
      }))
      .sort((a, b) => b.score - a.score || KIND_WEIGHT[b.kind] - KIND_WEIGHT[a.kind] || b.bytes - a.bytes);
  }
}
