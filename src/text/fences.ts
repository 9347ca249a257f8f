import type { Code, Root } from "mdast";
import { nodesOf, sourceOf, spanOf } from "./parse.ts";

/** The backticks or tildes that open a code block; undefined when it is an indented one. */
export function openerOf(source: string, node: Code): string | undefined {
  return /^(?:`{3,}|~{3,})/.exec(sourceOf(source, node))?.[0];
}

/** What to append to close a fence that is still open where the source ends; else nothing. */
export function missingCloser(source: string, tree: Root): string {
  const node = nodesOf(tree).at(-1);
  if (node?.type !== "code" || spanOf(node).end < source.length) return "";
  const opener = openerOf(source, node);
  if (!opener) return "";

  const lines = sourceOf(source, node).split("\n");
  const contentLines = node.value === "" ? 0 : node.value.split("\n").length;
  if (lines.length >= contentLines + 2 && lines.at(-1)?.includes(opener)) return "";

  const { start } = spanOf(node);
  const containers = source.slice(source.lastIndexOf("\n", start) + 1, start);
  return `\n${containers.replace(/[^>\t]/g, " ")}${opener}`;
}
