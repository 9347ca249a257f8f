import { splitPath } from "./kinds.ts";

/** Files that stand for their folder. */
const INDEX = /^(index|__init__|mod)$/;
const REFERENCE = /[\p{L}\p{N}_@-]+(?:(?:[./\\]+|::)[\p{L}\p{N}_@-]+)*/gu;
/** A name that more files share than this points at none of them. */
const MOST_NAMESAKES = 5;

const segmentsOf = (text: string) =>
  text
    .toLowerCase()
    .replaceAll("-", "_")
    .split(/[./\\:]+/);

interface Named {
  path: string;
  /** The path's segments without the extension, last first. */
  reversed: string[];
  extension: string;
}

/** Finds the files meant by a path, a stack frame or a module name, whatever prefix it has elsewhere. */
export class Names {
  readonly #files = new Map<string, Named[]>();

  constructor(files: readonly { path: string }[]) {
    for (const { path } of files) {
      const { stem, name, extension } = splitPath(path);
      const reversed = segmentsOf(stem).reverse();
      this.#add({ path, reversed, extension });
      if (INDEX.test(name)) this.#add({ path, reversed: reversed.slice(1), extension: "" });
    }
  }

  #add(file: Named): void {
    const key = file.reversed[0] ?? "";
    const namesakes = this.#files.get(key);
    if (namesakes) namesakes.push(file);
    else this.#files.set(key, [file]);
  }

  /**
   * The files that a text refers to, each with a certainty up to 1. `least` is how many segments must agree,
   * the extension included. Among namesakes, those nearest to the file `from` win.
   */
  find(text: string, least: number, from = ""): Map<string, number> {
    const found = new Map<string, number>();
    for (const reference of new Set(text.match(REFERENCE))) {
      const paths = this.#resolve(segmentsOf(reference), least, from);
      if (paths.length > MOST_NAMESAKES) continue;
      for (const path of paths) found.set(path, Math.max(found.get(path) ?? 0, 1 / paths.length));
    }
    return found;
  }

  #resolve(segments: string[], least: number, from: string): string[] {
    let best = new Set<string>();
    let bestFit = least;
    for (const [at, segment] of segments.entries()) {
      for (const { path, reversed, extension } of this.#files.get(segment) ?? []) {
        let depth = 1;
        while (depth < reversed.length && reversed[depth] === segments[at - depth]) depth++;
        const fit = depth + (segments[at + 1] === extension ? 1 : 0) + nearness(path, from);
        if (fit > bestFit) [best, bestFit] = [new Set(), fit];
        if (fit === bestFit && path !== from) best.add(path);
      }
    }
    return [...best];
  }
}

/** Grows with the folders that two paths share, and stays under 1, so that it only breaks ties. */
function nearness(a: string, b: string): number {
  let shared = 0;
  for (let at = 0; at < a.length && a[at] === b[at]; at++) if (a[at] === "/") shared++;
  return shared / (shared + 1);
}
