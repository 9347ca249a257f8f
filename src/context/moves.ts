import { basename } from "node:path/posix";
import type { Git } from "../adapters/git/git.ts";
import { MAX_FILE_BYTES, recordOf } from "../engine/repo.ts";
import type { Matcher } from "./exclude.ts";
import {
  COMPARED_BYTES,
  passagesOf,
  secretsOf,
  smallestFirst,
  standingIn,
  TELLING,
  type Tree,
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
export async function movedBetween(git: Git, before: Tree, after: Tree, hidden: Matcher): Promise<string[]> {
  const old = new Map(before.map(({ path, oid }) => [path, oid]));
  const now = new Set(after.map(({ path }) => path));
  const sources = smallestFirst(before.filter(({ path }) => hidden(path)));
  const changed = after.filter(({ path, oid }) => old.get(path) !== oid && !hidden(path));
  if (sources.length === 0 || changed.length === 0) return [];

  const gone = sources.filter(({ path }) => !now.has(path));
  const names = new Set(gone.map(({ path }) => basename(path)));
  const blobs = new Set(gone.flatMap(({ oid, bytes }) => (bytes > 0 ? oid : [])));
  const moved = changed
    .filter(({ path, oid }) => blobs.has(oid) || (!old.has(path) && names.has(basename(path))))
    .map(({ path }) => path);

  const writers = new Map<string, Written[]>();
  const readable = smallestFirst(changed.filter(({ bytes }) => bytes <= MAX_FILE_BYTES));
  for await (const { path, text } of textsOf(git, readable, COMPARED_BYTES)) {
    const lines = passagesOf(text);
    const file = { path, characters: sizeOf(lines) };
    for (const line of lines) writers.set(line, [...(writers.get(line) ?? []), file]);
  }
  // What the changed files held before comes first, in case there is no room for all.
  const edited = new Set(changed.map(({ path }) => path));
  const visible = before.filter(({ path }) => !hidden(path));
  visible.sort((a, b) => Number(edited.has(b.path)) - Number(edited.has(a.path)));
  const open = await standingIn(git, visible, new Set(writers.keys()));

  // Our own records have much in common, and a hidden one must not take the next with it.
  const kept = sources.filter(({ path }) => now.has(path) && !recordOf(path));
  for await (const source of textsOf(git, [...gone, ...kept], COMPARED_BYTES)) {
    const lines = [...secretsOf(source)].filter((line) => !open.has(line));
    const shared = new Map<Written, number>();
    for (const line of lines) {
      for (const file of writers.get(line) ?? []) shared.set(file, (shared.get(file) ?? 0) + line.length);
    }
    const size = sizeOf(lines);
    for (const [{ path, characters }, common] of shared) {
      const inherits = !old.has(path) && !now.has(source.path) && common >= INHERITED_CHARACTERS;
      if (inherits || common >= Math.max(TELLING, Math.min(size, characters) / 2)) moved.push(path);
    }
  }
  return moved;
}
