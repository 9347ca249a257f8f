import { fromMarkdown } from "mdast-util-from-markdown";
import { visit } from "unist-util-visit";
import { visible } from "./index.ts";

export interface Slashed {
  /** The word after the slash, in lower case. */
  name: string;
  /** The rest of the comment. */
  rest: string;
}

/** Only a glance, since parsing a comment can take longer than a delivery may. */
export function mayHoldSlash(comment: string, names: readonly string[]): boolean {
  return new RegExp(`/(${names.join("|")})`, "i").test(comment);
}

/** The first command in a comment: at the start of a line of plain prose, so not in a quote, a list or code. */
export function slashIn(comment: string, names: readonly string[]): Slashed | undefined {
  if (!mayHoldSlash(comment, names)) return undefined;
  const atLineStart = new RegExp(String.raw`^[^\S\n]*/(${names.join("|")})(?=[\s:]|$):?`, "gim");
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

  for (const match of text.matchAll(atLineStart)) {
    const slash = match.index + match[0].indexOf("/");
    if (!inside(slash, prose) || inside(slash, spans)) continue;
    return { name: match[1]?.toLowerCase() ?? "", rest: text.slice(match.index + match[0].length).trim() };
  }
  return undefined;
}

/** A command's first word, in lower case, and what follows it. */
export function firstWord(rest: string): { word: string; text: string } {
  const [, word = "", text = ""] = /^([^\s:,.!]*)[:,.!]?\s*([\s\S]*)$/.exec(rest) ?? [];
  return { word: word.toLowerCase(), text };
}
