import type { Nodes, Root } from "mdast";
import { missingCloser, nodesOf, parse, spanOf } from "./parse.ts";

const INLINE_SYNTAX = ["labelStartImage", "labelStartLink", "labelEnd", "protocolAutolink", "wwwAutolink"];
const CLOSE_DETAILS = "\n\n</details>";

/**
 * Markdown of at most `limit` characters: unchanged if it fits, else cut and ended with `notice`.
 * The start is what is kept, so a marker belongs there or in the notice.
 */
export function shorten(markdown: string, limit: number, notice: string): string {
  if (markdown.length <= limit) return markdown;
  const room = limit - notice.length - "\n\n".length;
  const kept = room > 0 ? (wholeBlocks(markdown, room) ?? partOfBlock(markdown, room)) : "";
  return kept === "" ? head(notice, limit) : `${kept}\n\n${notice}`;
}

function wholeBlocks(markdown: string, room: number): string | undefined {
  // One more line shows whether the last block that fits goes on.
  const nextLineEnd = markdown.indexOf("\n", room + 2);
  const source = nextLineEnd < 0 ? markdown : markdown.slice(0, nextLineEnd);
  let depth = 0;
  let edge: number | undefined;
  for (const node of parse(source, INLINE_SYNTAX)?.children ?? []) {
    const { end } = spanOf(node);
    if (end > room) break;
    depth = detailsDepth(node, depth);
    if (depth === 0 && saysSomething(node)) edge = end;
  }
  return edge === undefined ? undefined : markdown.slice(0, edge);
}

/** A heading or a marker with nothing under it is no place to end. */
function saysSomething(node: Nodes): boolean {
  return node.type !== "heading" && !(node.type === "html" && node.value.trimStart().startsWith("<!--"));
}

function detailsDepth(tree: Nodes, before: number): number {
  return nodesOf(tree)
    .flatMap((node) => (node.type === "html" ? (node.value.match(/<\/?details(?=[\s>])/gi) ?? []) : []))
    .reduce((depth, tag) => (tag.startsWith("</") ? Math.max(0, depth - 1) : depth + 1), before);
}

/** Cuts inside a block and closes what the cut left open, taking less until the closers fit too. */
function partOfBlock(markdown: string, room: number): string {
  let reserve = 0;
  while (reserve < room) {
    const kept = upToBreak(markdown, room - reserve);
    const tree = parse(kept, INLINE_SYNTAX);
    const closed = tree && close(kept, tree);
    if (closed !== undefined && closed.length <= room) return closed;
    const excess = closed === undefined ? Math.ceil((room - reserve) / 2) : closed.length - room;
    reserve += Math.max(excess, Math.ceil(reserve / 2));
  }
  return "";
}

/** Ends at a line's end, or else a word's, unless that would waste over half of the room. */
function upToBreak(markdown: string, length: number): string {
  const at = ["\n", " "].map((gap) => markdown.lastIndexOf(gap, length)).find((index) => index > length / 2);
  return head(markdown, at ?? length).trimEnd();
}

function close(kept: string, tree: Root): string {
  const inCode = nodesOf(tree).at(-1)?.type === "code";
  const closed = inCode ? kept + missingCloser(kept, tree) : closeLastLine(kept);
  return closed + CLOSE_DETAILS.repeat(detailsDepth(tree, 0));
}

/** Half a code span is live text again, and half a comment or tag would hide the notice. */
function closeLastLine(kept: string): string {
  const lineStart = kept.lastIndexOf("\n") + 1;
  let open = "";
  let halfTag: number | undefined;
  for (const { index, 0: marks } of kept.slice(lineStart).matchAll(/\\+`*|`+|<(?=[a-z/!])|>/gi)) {
    const ticks = marks.replaceAll("\\", "");
    if (open) open = ticks === open ? "" : open;
    else if (marks === "<") halfTag ??= lineStart + index;
    else if (marks === ">") halfTag = undefined;
    else open = ticks.slice((marks.length - ticks.length) % 2);
  }
  if (halfTag !== undefined) return kept.slice(0, halfTag).trimEnd();
  return open ? `${kept}…${open}` : kept;
}

/** The first `length` UTF-16 units, but never half of a character. */
function head(text: string, length: number): string {
  return text.slice(0, Math.max(0, length)).replace(/[\ud800-\udbff]$/, "");
}
