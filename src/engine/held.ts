/** Part of a file, from a line on. */
export interface Shown {
  path: string;
  from: number;
  text: string;
}

/** The lines of the repository that one conversation holds, so that none is paid for twice. */
export class Held {
  readonly #lines = new Map<string, string>();

  constructor(passages: readonly Shown[] = []) {
    for (const { path, from, text } of passages) this.add(path, from, text.split(/\r?\n/));
  }

  add(path: string, from: number, lines: readonly string[]): void {
    for (const [at, line] of lines.entries()) this.#lines.set(`${from + at} ${path}`, line);
  }

  /** By its text too, since a line may have been shown cut short. */
  has(path: string, number: number, line: string): boolean {
    return this.#lines.get(`${number} ${path}`) === line;
  }
}
