import { basename } from "node:path/posix";
import type { Git } from "../adapters/git/git.ts";
import type { TreeEntry } from "../adapters/git/objects.ts";
import { MAX_FILE_BYTES, recordOf } from "../engine/repo.ts";
import type { Matcher } from "./exclude.ts";
import { passagesOf, smallestFirst, TELLING_CHARACTERS, textsOf } from "./passages.ts";

/** How much of the hidden files is compared with what a pull request writes. */
const COMPARED_BYTES = 64_000_000;
/** A file that appears as a hidden one goes needs little in common with it to be its successor. */
const INHERITED_CHARACTERS = 10;

interface Written {
  path: string;
  added: boolean;
  characters: number;
}

const sizeOf = (lines: Iterable<string>): number => [...lines].reduce((sum, line) => sum + line.length, 0);
const byPath = (tree: readonly TreeEntry[]): Map<string, TreeEntry> =>
  new Map(tree.map((entry) => [entry.path, entry]));

/**
 * The paths in `after` that took over the contents of a file hidden in `before`. GitHub reports no copies, and
 * shows a file that was moved and much edited as one removed and one added, so the contents are compared.
 */
export async function movedBetween(
  git: Git,
  before: readonly TreeEntry[],
  after: readonly TreeEntry[],
  hidden: Matcher,
): Promise<string[]> {
  const [old, now] = [byPath(before), byPath(after)];
  const sources = smallestFirst(before.filter(({ path }) => hidden(path)));
  const changed = after.filter(({ path, oid }) => old.get(path)?.oid !== oid && !hidden(path));
  if (sources.length === 0 || changed.length === 0) return [];

  const gone = sources.filter(({ path }) => !now.has(path));
  const marks = new Set(
    gone.flatMap(({ path, oid, bytes }) => [basename(path), ...(bytes > 0 ? [oid] : [])]),
  );
  const moved = new Set(
    changed
      .filter(({ path, oid }) => marks.has(oid) || (!old.has(path) && marks.has(basename(path))))
      .map(({ path }) => path),
  );

  const writers = await writersOfLines(git, changed, old);
  // Our own records have much in common, and a hidden one must not take the next with it.
  const kept = sources.filter(({ path }) => now.has(path) && !recordOf(path));
  for await (const { entry, text } of textsOf(git, [...gone, ...kept], COMPARED_BYTES)) {
    const lines = passagesOf(text);
    const shared = new Map<Written, number>();
    for (const line of lines) {
      for (const file of writers.get(line) ?? []) shared.set(file, (shared.get(file) ?? 0) + line.length);
    }
    const size = sizeOf(lines);
    for (const [{ path, added, characters }, common] of shared) {
      const inherits = added && !now.has(entry.path) && common >= INHERITED_CHARACTERS;
      const copies = common >= Math.max(TELLING_CHARACTERS, Math.min(size, characters) / 2);
      if (inherits || copies) moved.add(path);
    }
  }
  return [...moved];
}

/** For each line that is new to a file, the files that gained it. */
async function writersOfLines(
  git: Git,
  changed: readonly TreeEntry[],
  old: ReadonlyMap<string, TreeEntry>,
): Promise<Map<string, Written[]>> {
  const readable = changed.filter(({ bytes }) => bytes <= MAX_FILE_BYTES);
  const earlier = new Map<string, string>();
  const replaced = readable.flatMap(({ path }) => old.get(path) ?? []);
  for await (const { entry, text } of textsOf(git, replaced, COMPARED_BYTES)) earlier.set(entry.path, text);

  const writers = new Map<string, Written[]>();
  for await (const { entry, text } of textsOf(git, smallestFirst(readable), COMPARED_BYTES)) {
    const [had, has] = [passagesOf(earlier.get(entry.path) ?? ""), passagesOf(text)];
    const file = { path: entry.path, added: !old.has(entry.path), characters: sizeOf(has) };
    for (const line of has) {
      if (!had.has(line)) writers.set(line, [...(writers.get(line) ?? []), file]);
    }
  }
  return writers;
}
