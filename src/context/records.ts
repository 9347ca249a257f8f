import type { Git } from "../adapters/git/git.ts";
import type { TreeEntry } from "../adapters/git/objects.ts";
import { MAX_FILE_BYTES, recordOf } from "../engine/repo.ts";
import { EXCLUDED, type Matcher, matcherOf } from "./exclude.ts";
import { passagesOf, smallestFirst, TELLING_CHARACTERS, textsOf, wordsOf } from "./passages.ts";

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
  const telling = new Set<string>();
  const records = tree.filter(
    ({ path, bytes }) => recordOf(path) && !hidden(path) && bytes <= MAX_FILE_BYTES,
  );
  if (records.length === 0) return telling;

  const sources = tree.filter(({ path }) => !recordOf(path) && hidden(path));
  // Many a plan mentions `.env`, and none could read it.
  const alwaysHidden = matcherOf(EXCLUDED);
  const names = new Set(sources.flatMap(({ path }) => (alwaysHidden(path) ? [] : path.normalize())));
  const quotes = await quoting(git, sources);
  for await (const { entry, text } of textsOf(git, records)) {
    const record = recordOf(entry.path) ?? "";
    if (telling.has(record)) continue;
    const cites = [...text.matchAll(CITED)].some(([, path = ""]) => !recordOf(path) && hidden(path));
    if (cites || mentions(text, names) || quotes(text)) telling.add(record);
  }
  return telling;
}

function mentions(text: string, names: ReadonlySet<string>): boolean {
  if (names.size === 0) return false;
  return [...text.normalize().matchAll(NAMED)].some(([word, code]) => {
    const name = (code ?? word).replace(/^\.?\/|\.$|\\/g, "");
    return names.has(name) && (code !== undefined || /[./]/.test(name));
  });
}

/** A test of whether a text holds a whole line of one of these files. */
async function quoting(git: Git, sources: readonly TreeEntry[]): Promise<(text: string) => boolean> {
  const lines = new Set<string>();
  const lengths = new Map<string, Set<number>>();
  for await (const { text } of textsOf(git, smallestFirst(sources), QUOTABLE_BYTES)) {
    for (const line of passagesOf(text)) {
      if (line.length < TELLING_CHARACTERS) continue;
      const start = line.slice(0, TELLING_CHARACTERS);
      lines.add(line);
      lengths.set(start, (lengths.get(start) ?? new Set<number>()).add(line.length));
    }
  }
  return (text) => {
    const words = lines.size > 0 ? ` ${wordsOf(text)}` : "";
    for (let at = words.indexOf(" ") + 1; at > 0; at = words.indexOf(" ", at) + 1) {
      for (const length of lengths.get(words.slice(at, at + TELLING_CHARACTERS)) ?? []) {
        if (lines.has(words.slice(at, at + length))) return true;
      }
    }
    return false;
  };
}
