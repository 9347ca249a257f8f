import { type Definition, declarations } from "./declarations.ts";
import { headings } from "./headings.ts";
import { isProse } from "./kinds.ts";

const WIDTH = 100;

/** Found by line patterns and no parser, so an unusual declaration may be missed, or a stray line taken. */
export function definitions(path: string, text: string): Definition[] {
  const lines = text.replace(/^\ufeff/, "").split(/\r?\n/);
  return isProse(path) ? headings(lines, /\.(md|mdx|markdown)$/i.test(path)) : declarations(lines);
}

/** A file's definitions, or its headings if it is prose. Lines count from 1. */
export function outline(path: string, text: string): { line: number; text: string }[] {
  return definitions(path, text).map(({ line, text }) => ({ line, text: shorten(text) }));
}

function shorten(text: string): string {
  const characters = [...text.trim().replace(/ \{$/, "")];
  return characters.length > WIDTH ? `${characters.slice(0, WIDTH - 1).join("")}…` : characters.join("");
}
