import type { Held } from "../engine/held.ts";

const MOST_LINES = 400;
const MOST_CHARACTERS = 24_000;
const LINE_CHARACTERS = 1_000;
/** A pointer in place of fewer lines would save nothing, and break the reading. */
const FEWEST_POINTED_AT = 5;

/** Line numbers, inclusive. */
export interface Range {
  from: number;
  to: number;
}

export function linesOf(text: string): string[] {
  return text.replace(/\r?\n$/, "").split(/\r?\n/);
}

/** The parts of these ranges that a file has, in order, with those that touch made one. */
export function within(lines: readonly string[], ranges: readonly Range[]): Range[] {
  const merged: Range[] = [];
  for (const range of ranges.toSorted((a, b) => a.from - b.from)) {
    const [from, to] = [Math.max(1, range.from), Math.min(lines.length, range.to)];
    if (from > to) continue;
    const last = merged.at(-1);
    if (last && from <= last.to + 1) last.to = Math.max(last.to, to);
    else merged.push({ from, to });
  }
  return merged;
}

/** What one call of a tool shows of files: numbered lines while there is room, and pointers for those held. */
export class Excerpts {
  readonly #held: Held;
  #lines = MOST_LINES;
  #characters = MOST_CHARACTERS;

  constructor(held: Held) {
    this.#held = held;
  }

  /** `to` is the last line that there was room for. */
  of(path: string, lines: readonly string[], range: Range): { text: string; to: number } {
    const shown: string[] = [];
    let next = range.from;
    while (next <= range.to) {
      let past = next;
      while (past <= range.to && this.#held.has(path, past, clipped(lines[past - 1]))) past++;
      if (past - next >= FEWEST_POINTED_AT) {
        shown.push(`[lines ${next}-${past - 1} are already in this conversation]`);
        next = past;
        continue;
      }
      const line = clipped(lines[next - 1]);
      if (this.#lines === 0 || line.length > this.#characters) break;
      this.#lines--;
      this.#characters -= line.length;
      this.#held.add(path, next, [line]);
      shown.push(`${next++}\t${line}`);
    }
    const to = next - 1;
    return { text: [`${path}, lines ${range.from}-${to} of ${lines.length}`, ...shown].join("\n"), to };
  }
}

function clipped(line = ""): string {
  return line.length > LINE_CHARACTERS ? `${line.slice(0, LINE_CHARACTERS).toWellFormed()}…` : line;
}
