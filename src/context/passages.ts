import { decode } from "../adapters/git/bytes.ts";
import type { Git } from "../adapters/git/git.ts";
import { isBinary, readBlobs } from "../adapters/git/objects.ts";
import type { TreeEntry } from "../adapters/git/tree.ts";
import { MAX_FILE_BYTES, recordOf } from "../engine/repo.ts";

export type Tree = readonly TreeEntry[];
type Text = { path: string; text: string };

/** Fewer characters than this may well be in two files by chance. */
export const TELLING = 20;
/** How much of the hidden files, and of the others, is compared. */
export const COMPARED_BYTES = 64_000_000;

// A setting that is commented out is no part of either.
const REMARK = /^[ \t]*#[^=\n]*$/gm;
const FIRST_COMMENT = /^(?:\/\*[\s\S]{0,3000}?\*\/|(?:(?:#|\/\/|--)(?!.*\w ?=).*\r?\n){1,40})/;
const LICENCE = /copyright|SPDX-License|licensed (under|to)/i;

/** The words alone, so that a passage is known again under other quotes, separators or escapes. */
export function wordsOf(text: string): string {
  return text.replace(/[^\p{L}\p{N}]+/gu, " ").trim();
}

export function passagesOf(text: string): Set<string> {
  return new Set(text.split(/[\r\n]+/).flatMap((line) => wordsOf(line) || []));
}

export function withoutLicence(text: string): string {
  return text.replace(FIRST_COMMENT, (comment) => (LICENCE.test(comment) ? "" : comment));
}

/** The passages of a hidden file, less its licence and an env file's remarks. */
export function secretsOf({ path, text }: Text): Set<string> {
  return passagesOf(/\.env(\.[^/]*)?$/.test(path) ? text.replace(REMARK, "") : withoutLicence(text));
}

/** Those of the passages that stand in one of these visible files, and so give nothing away. */
export async function standingIn(git: Git, visible: Tree, passages: Set<string>): Promise<Set<string>> {
  const found = new Set<string>();
  const readable = visible.filter(({ path, bytes }) => bytes <= MAX_FILE_BYTES && !recordOf(path));
  for await (const { text } of textsOf(git, passages.size > 0 ? readable : [], COMPARED_BYTES)) {
    for (const passage of passagesOf(text)) if (passages.has(passage)) found.add(passage);
  }
  return found;
}

export const smallestFirst = (tree: Tree): Tree => tree.toSorted((a, b) => a.bytes - b.bytes);

/** The unredacted texts of as many of these files as fit in `room` bytes. They are compared, and never shown. */
export async function* textsOf(git: Git, entries: Tree, room = Infinity): AsyncGenerator<Text> {
  let left = room;
  const fitting = entries.filter(({ kind, bytes }) => {
    const fits = kind === "file" && bytes <= left;
    if (fits) left -= bytes;
    return fits;
  });
  for await (const { entry, content } of readBlobs(git, fitting)) {
    if (!isBinary(content)) yield { path: entry.path, text: decode(content) };
  }
}
