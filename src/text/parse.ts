import type { Code, Nodes, Root } from "mdast";
import { fromMarkdown, type Options } from "mdast-util-from-markdown";
import { gfmFromMarkdown } from "mdast-util-gfm";
import { gfm } from "micromark-extension-gfm";
import type { Span } from "./edits.ts";

const SYNTAX = gfm();
// GFM's one transform looks for more bare links, slowly, and leaves nodes without offsets.
const TREE = gfmFromMarkdown().map((extension) => ({ ...extension, transforms: [] }));
// Emphasis decides nothing for us, and pairing its marks takes quadratic time.
const NEVER = ["attention", "strikethrough", "emailAutolink"];

/** Quotes and lists nested this deep overflow the stack. */
const TOO_DEEP = /^[ \t>*+\d.)-]{200}/m;
const MOST_WORK = 10_000_000;

class TooTangled extends Error {}

type Extension = NonNullable<Options["extensions"]>[number];

/**
 * At each line and at some marks the parser may go back over all it has read, so 20,000 brackets take seconds.
 * This matches nothing, and counts that work. A clock would make the result depend on the machine.
 */
function meter(): Extension {
  let work = 0;
  const toll: NonNullable<Extension["text"]>[string] = {
    // Never a reason to stop at a mark, which would change how the others read it.
    previous: () => false,
    tokenize(_effects, _ok, nok) {
      work += this.events.length;
      if (work > MOST_WORK) throw new TooTangled();
      return nok;
    },
  };
  return {
    document: { null: toll },
    text: Object.fromEntries(Array.from("[]`<!", (mark) => [mark.charCodeAt(0), toll])),
  };
}

/** The tree, read without the named micromark constructs. Undefined for text that would take too long. */
export function parse(source: string, without: string[] = []): Root | undefined {
  if (TOO_DEEP.test(source)) return undefined;
  try {
    return fromMarkdown(source, {
      extensions: [SYNTAX, { disable: { null: [...NEVER, ...without] } }, meter()],
      mdastExtensions: TREE,
    });
  } catch (error) {
    if (error instanceof TooTangled) return undefined;
    throw error;
  }
}

/** The tree as it will be once HTML and definitions are escaped, so that code inside them is seen as code. */
export function parseAsDefused(source: string): Root | undefined {
  return parse(source, ["htmlFlow", "htmlText", "definition", "gfmFootnoteDefinition"]);
}

/** Every node, in the order of the source. */
export function nodesOf(tree: Nodes): Nodes[] {
  return "children" in tree ? [tree, ...tree.children.flatMap(nodesOf)] : [tree];
}

export function spanOf(node: Nodes): Span {
  return { start: node.position?.start.offset ?? 0, end: node.position?.end.offset ?? 0 };
}

export function sourceOf(source: string, node: Nodes): string {
  const { start, end } = spanOf(node);
  return source.slice(start, end);
}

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
