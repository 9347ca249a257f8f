import type { Git } from "../adapters/git/git.ts";
import type { TreeEntry } from "../adapters/git/objects.ts";
import { MAX_FILE_BYTES, recordOf } from "../engine/repo.ts";
import { isSecretByName, type Matcher } from "./exclude.ts";
import {
  secretPassagesOf,
  smallestFirst,
  standingIn,
  TELLING_CHARACTERS,
  textsOf,
  wordsOf,
} from "./passages.ts";

/** How much of the hidden files is held in memory, to know a quotation that names no file. */
const QUOTABLE_BYTES = 8_000_000;

/** A citation as our documents print it. */
const CITED = /`([^`\n]+):\d+(?:-\d+)?`/g;
const NAMED = /`([^`\n]+)`|[^\s"'`()<>,:;*]+/g;

/** The folders in `.plans/` whose plan or council cites, names or quotes a hidden file. */
export async function recordsThatTell(
  git: Git,
  tree: readonly TreeEntry[],
  hidden: Matcher,
): Promise<Set<string>> {
  const records = tree.filter(
    ({ path, bytes }) => recordOf(path) && !hidden(path) && bytes <= MAX_FILE_BYTES,
  );
  if (records.length === 0) return new Set();

  const sources = tree.filter(({ path }) => !recordOf(path) && hidden(path));
  // Many a plan mentions `.env`, and none could read it.
  const names = new Set(sources.flatMap(({ path }) => (isSecretByName(path) ? [] : path.normalize())));
  const quotesIn = await quoting(git, sources);
  const said: { record: string; points: boolean; quotes: string[] }[] = [];
  for await (const { entry, text } of textsOf(git, records)) {
    const cites = [...text.matchAll(CITED)].some(([, path = ""]) => !recordOf(path) && hidden(path));
    said.push({
      record: recordOf(entry.path) ?? "",
      points: cites || mentions(text, names),
      quotes: quotesIn(text),
    });
  }
  const visible = tree.filter(({ path }) => !hidden(path));
  const open = await standingIn(
    git,
    visible,
    said.flatMap(({ quotes }) => quotes),
  );
  const telling = said.filter(({ points, quotes }) => points || quotes.some((quote) => !open.has(quote)));
  return new Set(telling.map(({ record }) => record));
}

function mentions(text: string, names: ReadonlySet<string>): boolean {
  if (names.size === 0) return false;
  return [...text.normalize().matchAll(NAMED)].some(([word, code]) => {
    const name = (code ?? word).replace(/^\.?\/|\.$|\\/g, "");
    return names.has(name) && (code !== undefined || /[./]/.test(name));
  });
}

/** A function that finds the whole lines of these files in a text. */
async function quoting(git: Git, sources: readonly TreeEntry[]): Promise<(text: string) => string[]> {
  const lines = new Set<string>();
  const lengths = new Map<string, Set<number>>();
  for await (const { entry, text } of textsOf(git, smallestFirst(sources), QUOTABLE_BYTES)) {
    for (const line of secretPassagesOf(entry.path, text)) {
      if (line.length < TELLING_CHARACTERS) continue;
      const start = line.slice(0, TELLING_CHARACTERS);
      lines.add(line);
      lengths.set(start, (lengths.get(start) ?? new Set<number>()).add(line.length));
    }
  }
  return (text) => {
    const found = new Set<string>();
    const words = lines.size > 0 ? ` ${wordsOf(text)}` : "";
    for (let at = words.indexOf(" ") + 1; at > 0; at = words.indexOf(" ", at) + 1) {
      for (const length of lengths.get(words.slice(at, at + TELLING_CHARACTERS)) ?? []) {
        if (lines.has(words.slice(at, at + length))) found.add(words.slice(at, at + length));
      }
    }
    return [...found];
  };
}
