import { decode } from "../adapters/git/bytes.ts";
import type { Git } from "../adapters/git/git.ts";
import { isBinary, readBlobs, type TreeEntry } from "../adapters/git/objects.ts";

/** Fewer characters than this may well be in two files by chance. */
export const TELLING_CHARACTERS = 20;

/** The words alone, so that a passage is known again under other quotes, separators or escapes. */
export function wordsOf(text: string): string {
  return text.replace(/[^\p{L}\p{N}]+/gu, " ").trim();
}

export function passagesOf(text: string): Set<string> {
  return new Set(text.split(/[\r\n]+/).flatMap((line) => wordsOf(line) || []));
}

export function smallestFirst(entries: readonly TreeEntry[]): TreeEntry[] {
  return entries.toSorted((a, b) => a.bytes - b.bytes);
}

/** The unredacted texts of as many of these files as fit in `room` bytes. They are compared, and never shown. */
export async function* textsOf(
  git: Git,
  entries: readonly TreeEntry[],
  room = Number.POSITIVE_INFINITY,
): AsyncGenerator<{ entry: TreeEntry; text: string }> {
  let left = room;
  const fitting = entries.filter(({ kind, bytes }) => {
    const fits = kind === "file" && bytes <= left;
    if (fits) left -= bytes;
    return fits;
  });
  for await (const { entry, content } of readBlobs(git, fitting)) {
    if (!isBinary(content)) yield { entry, text: decode(content) };
  }
}
