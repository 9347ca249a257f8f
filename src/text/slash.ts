import { fromMarkdown } from "mdast-util-from-markdown";
import { visit } from "unist-util-visit";
import { visible } from "./index.ts";

export interface Slash {
  /** The word after the slash, in lower case. */
  name: "plan" | "council";
  /** The rest of the comment. */
  rest: string;
}

const AT_LINE_START = /^[^\S\n]*\/(plan|council)(?=[\s:]|$):?/gim;

/** The first command in a comment: at the start of a line of plain prose, so not in a quote, a list or code. */
export function slashIn(comment: string): Slash | undefined {
  if (!/\/(plan|council)/i.test(comment)) return undefined;
  const text = visible(comment).trimStart();
  const tree = fromMarkdown(text);
  const inside = (offset: number, nodes: readonly { position?: typeof tree.position }[]): boolean =>
    nodes.some(
      ({ position }) => offset >= (position?.start.offset ?? 0) && offset < (position?.end.offset ?? 0),
    );
  // A line with `---` beneath it is a heading to Markdown, but not to whoever typed it.
  const prose = tree.children.filter(({ type }) => type === "paragraph" || type === "heading");
  const spans: { position?: typeof tree.position }[] = [];
  visit(tree, "inlineCode", (node) => void spans.push(node));

  for (const match of text.matchAll(AT_LINE_START)) {
    const slash = match.index + match[0].indexOf("/");
    if (!inside(slash, prose) || inside(slash, spans)) continue;
    const name = match[1]?.toLowerCase() === "plan" ? "plan" : "council";
    return { name, rest: text.slice(match.index + match[0].length).trim() };
  }
  return undefined;
}

/** A command's first word, in lower case, and what follows it. */
export function firstWord(rest: string): { word: string; text: string } {
  const [, word = "", text = ""] = /^([^\s:,.!]*)[:,.!]?\s*([\s\S]*)$/.exec(rest) ?? [];
  return { word: word.toLowerCase(), text };
}
