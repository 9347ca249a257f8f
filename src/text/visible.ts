import type { Html, Nodes } from "mdast";
import { printable } from "./characters.ts";
import { applyEdits, type Edit, editMatches, remove, settle } from "./edits.ts";
import { hiddenHtmlEdits } from "./hidden-html.ts";
import { nodesOf, openerOf, parse, sourceOf, spanOf } from "./parse.ts";

const MAY_HIDE = /[<[|]|&#|```|~~~/;

/** Inbound Markdown without what a reader of the rendered page cannot see. */
export function visible(markdown: string): string {
  const source = markdown.replace(/\r\n?/g, "\n");
  return settle(source, pass) ?? withoutParsing(printable(source));
}

// Invisible characters go last: one that spoils a fence leaves a comment inside it hidden on the page.
function pass(text: string): string | undefined {
  const source = text.replace(/^\ufeff+/, "");
  if (!MAY_HIDE.test(source)) return printable(source);
  const tree = parse(source);
  if (!tree) return undefined;
  const nodes = nodesOf(tree);
  const unused = unusedDefinitions(nodes).map((node) => remove(spanOf(node)));
  return printable(applyEdits(source, [...unused, ...nodes.flatMap((node) => hiddenEdits(source, node))]));
}

function unusedDefinitions(nodes: Nodes[]): Nodes[] {
  const wanted = new Set<string>();
  for (const node of nodes) {
    if (node.type === "footnoteReference") wanted.add(`footnoteDefinition ${node.identifier}`);
    if (node.type === "linkReference" || node.type === "imageReference") {
      wanted.add(`definition ${node.identifier}`);
    }
  }
  // Only the first definition of a name counts, hence `delete`.
  return nodes.filter(
    (node) =>
      (node.type === "definition" || node.type === "footnoteDefinition") &&
      !wanted.delete(`${node.type} ${node.identifier}`),
  );
}

const address = (url: string) => url.replace(/[\s()<>]/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`);

function hiddenEdits(source: string, node: Nodes): Edit[] {
  const { start, end } = spanOf(node);
  switch (node.type) {
    case "html":
      return htmlEdits(source, node);
    case "text":
      return shift(invisibleReferences(sourceOf(source, node)), start);
    case "image":
      return [{ start, end, text: `![](${address(node.url)})` }];
    case "imageReference":
      return [{ start, end, text: `![][${node.label}]` }];
    case "link": {
      const label = node.children.at(-1);
      if (!label) return [remove({ start, end })];
      return node.title ? [{ start: spanOf(label).end, end, text: `](${address(node.url)})` }] : [];
    }
    case "definition":
      return node.title ? [{ start, end, text: `[${node.label}]: ${address(node.url)}` }] : [];
    case "code": {
      // What follows a fence's language is never shown.
      const info =
        node.meta && openerOf(source, node) && /^([`~]+[ \t]*[^ \t]+).*/.exec(sourceOf(source, node));
      return info ? [{ start, end: start + info[0].length, text: info[1] ?? "" }] : [];
    }
    case "table":
      // Nor are cells beyond the header's.
      return node.children.flatMap((row) => {
        const extra = row.children[node.align?.length ?? 0];
        return extra ? [{ start: spanOf(extra).start, end: spanOf(row).end, text: "|" }] : [];
      });
    default:
      return [];
  }
}

function htmlEdits(source: string, node: Html): Edit[] {
  const html = sourceOf(source, node);
  const { start } = spanOf(node);
  return shift([...hiddenHtmlEdits(html), ...invisibleReferences(html)], start).map((edit) => {
    // A browser lets a comment that its block left open hide the rest of the page.
    const markup = source.slice(edit.start, edit.end);
    return markup.startsWith("<!--") && !markup.endsWith("-->") ? { ...edit, end: source.length } : edit;
  });
}

function invisibleReferences(text: string): Edit[] {
  return editMatches(text, /&#(\d{1,7}|x[\da-f]{1,6});/gi, ([, digits]) => {
    const point = Number(`0${digits}`);
    return point <= 0x10ffff && printable(String.fromCodePoint(point)) === "" ? "" : undefined;
  });
}

function shift(edits: Edit[], by: number): Edit[] {
  return edits.map(({ start, end, text }) => ({ start: start + by, end: end + by, text }));
}

/** For text too tangled to parse: removes whatever might be hidden, in code too, and leaves no link or tag. */
function withoutParsing(source: string): string {
  return applyEdits(source, hiddenHtmlEdits(source))
    .replace(/!\[[^\]]*\]?|(?<=\])\([^)]*\)?|(?<=\]):.*/g, "")
    .replace(/<(?=[!?])/g, "&lt;");
}
