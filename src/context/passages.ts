import { decode } from "../adapters/git/bytes.ts";
import type { Git } from "../adapters/git/git.ts";
import { isBinary, readBlobs, type TreeEntry } from "../adapters/git/objects.ts";
import { MAX_FILE_BYTES, recordOf } from "../engine/repo.ts";

/** Fewer characters than this may well be in two files by chance. */
export const TELLING_CHARACTERS = 20;
/** How much of the hidden files, and of the others, is compared. */
export const COMPARED_BYTES = 64_000_000;

/** It ends before a setting that is commented out. */
const FIRST_COMMENT = /^(?:\/\*[\s\S]{0,3000}?\*\/|(?:(?:#|\/\/|--)(?!.*\w ?=).*\r?\n){1,40})/;

/** The words alone, so that a passage is known again under other quotes, separators or escapes. */
export function wordsOf(text: string): string {
  return text.replace(/[^\p{L}\p{N}]+/gu, " ").trim();
}

export function passagesOf(text: string): Set<string> {
  return new Set(text.split(/[\r\n]+/).flatMap((line) => wordsOf(line) || []));
}

export function withoutLicence(text: string): string {
  return text.replace(FIRST_COMMENT, (comment) =>
    /copyright|SPDX-License|licensed (under|to)/i.test(comment) ? "" : comment,
  );
}

/** The passages of a hidden file, less its licence and an env file's remarks. A setting in a comment stays. */
export function secretPassagesOf(path: string, text: string): Set<string> {
  return passagesOf(
    /\.env(\.[^/]*)?$/.test(path) ? text.replace(/^[ \t]*#[^=\n]*$/gm, "") : withoutLicence(text),
  );
}

/** Those of these passages that stand in one of these visible files, and so give nothing away. */
export async function standingIn(
  git: Git,
  visible: readonly TreeEntry[],
  passages: Iterable<string>,
): Promise<Set<string>> {
  const [wanted, found] = [new Set(passages), new Set<string>()];
  const readable = visible.filter(({ path, bytes }) => bytes <= MAX_FILE_BYTES && !recordOf(path));
  for await (const { text } of textsOf(git, wanted.size > 0 ? readable : [], COMPARED_BYTES)) {
    for (const passage of passagesOf(text)) if (wanted.has(passage)) found.add(passage);
  }
  return found;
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
