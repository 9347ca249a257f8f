import type { Git } from "../adapters/git/git.ts";
import { MAX_FILE_BYTES, recordOf } from "../engine/repo.ts";
import { isSecretByName, type Matcher } from "./exclude.ts";
import { secretsOf, smallestFirst, standingIn, TELLING, type Tree, textsOf, wordsOf } from "./passages.ts";

/** How much of the hidden files is held in memory, to know a quotation that names no file. */
const QUOTABLE_BYTES = 8_000_000;

/** A citation as our documents print it. */
const CITED = /`([^`\n]+):\d+(?:-\d+)?`/g;
const NAMED = /`([^`\n]+)`|[^\s"'`()<>,:;*]+/g;

/** The folders in `.plans/` whose plan or council cites, names or quotes a hidden file. */
export async function recordsThatTell(git: Git, tree: Tree, hidden: Matcher): Promise<Set<string>> {
  const visible = tree.filter(({ path, bytes }) => !hidden(path) && bytes <= MAX_FILE_BYTES);
  const records = visible.filter(({ path }) => recordOf(path));
  const telling = new Set<string>();
  if (records.length === 0) return telling;

  const sources = tree.filter(({ path }) => !recordOf(path) && hidden(path));
  // What cannot be compared might be quoted in any of them.
  if (sources.some(({ kind }) => kind === "absent"))
    return new Set(records.flatMap(({ path }) => recordOf(path) ?? []));
  // Many a plan mentions `.env`, and none could read it.
  const names = new Set(sources.flatMap(({ path }) => (isSecretByName(path) ? [] : path.normalize())));
  const quotesIn = await quoting(git, sources);
  const quotes: { record: string; line: string }[] = [];
  for await (const { path, text } of textsOf(git, records)) {
    const record = recordOf(path) ?? "";
    const cites = [...text.matchAll(CITED)].some(([, cited = ""]) => !recordOf(cited) && hidden(cited));
    if (cites || mentions(text, names)) telling.add(record);
    else for (const line of quotesIn(text)) quotes.push({ record, line });
  }
  const open = await standingIn(git, visible, new Set(quotes.map(({ line }) => line)));
  for (const { record, line } of quotes) if (!open.has(line)) telling.add(record);
  return telling;
}

function mentions(text: string, names: ReadonlySet<string>): boolean {
  if (names.size === 0) return false;
  return [...text.normalize().matchAll(NAMED)].some(([word, code]) => {
    const name = (code ?? word).replace(/^\.?\/|\.$|\\/g, "");
    return names.has(name) && (code !== undefined || /[./]/.test(name));
  });
}

/** A function that finds the whole lines of these files in a text. */
async function quoting(git: Git, sources: Tree): Promise<(text: string) => Iterable<string>> {
  const byStart = new Map<string, Set<string>>();
  for await (const source of textsOf(git, smallestFirst(sources), QUOTABLE_BYTES)) {
    for (const line of secretsOf(source)) {
      const start = line.slice(0, TELLING);
      if (line.length >= TELLING) byStart.set(start, (byStart.get(start) ?? new Set<string>()).add(line));
    }
  }
  return function* (text) {
    const words = byStart.size > 0 ? ` ${wordsOf(text)}` : "";
    for (let at = words.indexOf(" ") + 1; at > 0; at = words.indexOf(" ", at) + 1) {
      const lines = byStart.get(words.slice(at, at + TELLING)) ?? [];
      for (const line of lines) if (words.startsWith(line, at)) yield line;
    }
  };
}
