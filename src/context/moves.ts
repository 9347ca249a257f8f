import { basename } from "node:path/posix";
import type { Git } from "../adapters/git/git.ts";
import type { TreeEntry } from "../adapters/git/objects.ts";
import { MAX_FILE_BYTES, recordOf } from "../engine/repo.ts";
import type { Matcher } from "./exclude.ts";
import {
  COMPARED_BYTES,
  passagesOf,
  secretPassagesOf,
  smallestFirst,
  standingIn,
  TELLING_CHARACTERS,
  textsOf,
} from "./passages.ts";

/** A file that appears as a hidden one goes needs little in common with it to be its successor. */
const INHERITED_CHARACTERS = 10;

interface Written {
  path: string;
  characters: number;
}

const sizeOf = (lines: Iterable<string>): number => [...lines].reduce((sum, line) => sum + line.length, 0);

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
  const old = new Map(before.map(({ path, oid }) => [path, oid]));
  const now = new Set(after.map(({ path }) => path));
  const sources = smallestFirst(before.filter(({ path }) => hidden(path)));
  const changed = after.filter(({ path, oid }) => old.get(path) !== oid && !hidden(path));
  if (sources.length === 0 || changed.length === 0) return [];

  const gone = sources.filter(({ path }) => !now.has(path));
  const marks = new Set(
    gone.flatMap(({ path, oid, bytes }) => [basename(path), ...(bytes > 0 ? [oid] : [])]),
  );
  const moved = changed
    .filter(({ path, oid }) => marks.has(oid) || (!old.has(path) && marks.has(basename(path))))
    .map(({ path }) => path);

  const writers = await writersOfLines(git, changed);
  // What a changed file held before comes first, in case there is no room for all.
  const edited = new Set(changed.map(({ path }) => path));
  const visible = smallestFirst(before.filter(({ path }) => !hidden(path)));
  const open = await standingIn(
    git,
    [...visible.filter(({ path }) => edited.has(path)), ...visible],
    writers.keys(),
  );
  // Our own records have much in common, and a hidden one must not take the next with it.
  const kept = sources.filter(({ path }) => now.has(path) && !recordOf(path));
  for await (const { entry, text } of textsOf(git, [...gone, ...kept], COMPARED_BYTES)) {
    const lines = secretPassagesOf(entry.path, text);
    const shared = new Map<Written, { secret: number; open: number }>();
    for (const line of lines) {
      for (const file of writers.get(line) ?? []) {
        const common = shared.get(file) ?? { secret: 0, open: 0 };
        common[open.has(line) ? "open" : "secret"] += line.length;
        shared.set(file, common);
      }
    }
    const size = sizeOf(lines);
    for (const [{ path, characters }, common] of shared) {
      const inherits = !old.has(path) && !now.has(entry.path) && common.secret >= INHERITED_CHARACTERS;
      const half = (Math.min(size, characters) - common.open) / 2;
      if (inherits || common.secret >= Math.max(TELLING_CHARACTERS, half)) moved.push(path);
    }
  }
  return moved;
}

/** For each line of these files, those that hold it. */
async function writersOfLines(git: Git, changed: readonly TreeEntry[]): Promise<Map<string, Written[]>> {
  const readable = smallestFirst(changed.filter(({ bytes }) => bytes <= MAX_FILE_BYTES));
  const writers = new Map<string, Written[]>();
  for await (const { entry, text } of textsOf(git, readable, COMPARED_BYTES)) {
    const lines = passagesOf(text);
    const file = { path: entry.path, characters: sizeOf(lines) };
    for (const line of lines) writers.set(line, [...(writers.get(line) ?? []), file]);
  }
  return writers;
}
