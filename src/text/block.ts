import type { Code, Heading, Nodes, Root } from "mdast";
import { printable } from "./characters.ts";
import { code, fence } from "./code.ts";
import { applyEdits, type Edit, insert, settle } from "./edits.ts";
import { missingCloser, nodesOf, openerOf, parseAsDefused, sourceOf, spanOf } from "./parse.ts";
import { MAY_BE_ACTIVE, proseEdits } from "./prose.ts";

/** Indentation at the start, a tilde fence, or a heading's underline. */
const MAY_BE_STRUCTURE = /^[ \t]|~~~|[-=][ \t]*(?:\n|$)/;

/** Fences that GitHub turns into something other than code. */
const LIVE_LANGUAGE = /^\s*(?:suggestion|mermaid|math(?![a-z])|geojson|topojson|stl(?![a-z]))/i;

const DEFINITION = /^\[(?:\\[\s\S]|[^\\[\]])*\]:/;

/** Markdown that stands between blank lines. Text too tangled to defuse is shown whole, in a fence. */
export function block(text: string): string {
  const source = trimBlankLines(printable(text));
  if (!MAY_BE_ACTIVE.test(source) && !MAY_BE_STRUCTURE.test(source)) return source;
  return settle(source, pass) ?? fence(source);
}

function pass(source: string): string | undefined {
  const tree = parseAsDefused(source);
  if (!tree) return undefined;
  const nodes = nodesOf(tree);
  const topLevel = new Set<Nodes>(tree.children);
  // Structure goes first, as it decides what is code.
  const structure = [
    ...unindent(source, tree),
    ...nodes.flatMap((node) => structureEdits(source, node, topLevel.has(node))),
  ];
  if (structure.length > 0) return trimBlankLines(applyEdits(source, structure));
  return applyEdits(source, proseEdits(source, nodes)) + missingCloser(source, tree);
}

function trimBlankLines(text: string): string {
  const firstWord = text.length - text.trimStart().length;
  return text.slice(text.lastIndexOf("\n", firstWord) + 1).trimEnd();
}

/** After someone else's list an indented start would join its last item, where code is code no longer. */
function unindent(source: string, { children: [first] }: Root): Edit[] {
  const indent = /^[ \t]+/.exec(source)?.[0];
  if (!first || !indent) return [];
  const { end } = spanOf(first);
  const text =
    first.type === "code" && !openerOf(source, first)
      ? fence(first.value)
      : source.slice(0, end).replace(new RegExp(`^ {1,${indent.length}}`, "gm"), "");
  return [{ start: 0, end, text }];
}

function structureEdits(source: string, node: Nodes, topLevel: boolean): Edit[] {
  switch (node.type) {
    case "heading":
      return [boldLine(source, node, topLevel)];
    case "code":
      return renameLiveFence(source, node);
    case "inlineCode":
      // Its later lines could start an HTML block, which outranks the span.
      return sourceOf(source, node).includes("\n") ? [{ ...spanOf(node), text: code(node.value) }] : [];
    case "paragraph":
    case "tableRow":
      return DEFINITION.test(sourceOf(source, node)) ? [insert(spanOf(node).start, "\\")] : [];
    default:
      return [];
  }
}

function boldLine(source: string, heading: Heading, topLevel: boolean): Edit {
  const { start, end } = spanOf(heading);
  const [first, last] = [heading.children[0], heading.children.at(-1)];
  const words = first && last ? source.slice(spanOf(first).start, spanOf(last).end) : "";
  const marks = words === "" || /^\*\*[^*]+\*\*$/.test(words) ? "" : words.includes("*") ? "__" : "**";
  // A heading needs no blank lines around it, but a paragraph does.
  const before = topLevel && /[^\n]\n$/.test(source.slice(Math.max(0, start - 2), start)) ? "\n" : "";
  const after = topLevel && /^\n[^\n]/.test(source.slice(end, end + 2)) ? "\n" : "";
  return { start, end, text: `${before}${marks}${words}${marks}${after}` };
}

function renameLiveFence(source: string, node: Code): Edit[] {
  const opener = openerOf(source, node);
  if (!opener || !LIVE_LANGUAGE.test(`${node.lang ?? ""} ${node.meta ?? ""}`)) return [];
  const { start } = spanOf(node);
  const lineEnd = source.indexOf("\n", start);
  return [{ start: start + opener.length, end: lineEnd < 0 ? source.length : lineEnd, text: "text" }];
}
