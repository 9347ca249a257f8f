import type { Link, Nodes } from "mdast";
import { applyEdits, type Edit, editMatches, insert, type Span } from "./edits.ts";
import { spanOf } from "./parse.ts";
import { COMMAND, closingEdits, FULLWIDTH_AT, MENTION, personaEdits } from "./signals.ts";

/** References that can spell nothing we defuse. Any other is shown as it was typed. */
const HARMLESS = "amp|lt|gt|quot|apos|copy|reg|trade|deg|times|le|ge|ne|[mn]dash|hellip|[lrh]arr";
const REFERENCE = new RegExp(String.raw`&(?!(?:${HARMLESS});)(?=#\d+;|#[xX][\da-fA-F]+;|\w{2,32};)`, "g");

/** What follows a line's indentation, list and quote marks, and emphasis. */
const LINE_START = new RegExp(
  String.raw`^((?:[^\S\n]|[>*_~+\d.)-]|\[[ x]\])*)(?:\\?(${COMMAND.source})|(?=::|\[\^))`,
  "gim",
);

/** A word with angle brackets, such as `Map<K, V>` or `/users/<id>`. */
const ANGLED_WORD =
  /(?<![^\s("'])[\w./:-]{0,80}<\/?[a-z](?:[\w.:/[\]<>?,-]| (?:\| )?(?=\w)){0,80}>(?:[\w./-]{0,80}\w|\(\)|\[\])?(?![^\s().,:;!?"'])/gi;

/** Text without any of these has nothing for `proseEdits` to do. */
export const MAY_BE_ACTIVE = /[`<[\]［#@&]|::|gh\\?-|\/(?:plan|council|issues|pull)/i;

/** The edits that leave everything outside code inert. */
export function proseEdits(source: string, nodes: Nodes[]): Edit[] {
  const codeSpans = nodes.filter(({ type }) => type === "code" || type === "inlineCode").map(spanOf);
  const prose = blankOut(source, codeSpans);
  const links = nodes.filter((node) => node.type === "link");
  const addresses = links.map((link) => addressOf(source, link));
  const outsideAddresses = blankOut(prose, addresses);
  const soundLinks = new Set(links.filter(isSound).map((link) => addressOf(source, link).start));
  const backslash = (at: number) => (isEscaped(prose, at) ? undefined : `\\${prose[at]}`);

  return [
    // As code it is inert, and whoever reads the source, as models do, finds it as it was typed.
    ...editMatches(outsideAddresses, ANGLED_WORD, ([word]) => `\`${word}\``),
    // Not a backslash: a bare URL just before it would swallow that and free the tag.
    ...editMatches(prose, /(\\?)<(?=[a-z/!?]|$)/gi, ({ index, 1: slash }) => {
      if (soundLinks.has(index)) return undefined;
      return slash && isEscaped(prose, index) ? "\\&lt;" : "&lt;";
    }),
    ...personaEdits(prose),
    ...editMatches(prose, REFERENCE, ({ index }) => (isEscaped(prose, index) ? undefined : "&amp;")),
    ...editMatches(prose, /`|(?<=!|##)\[/g, ({ index }) => backslash(index)),
    // An unfinished link could take the next field's opening backtick into its address.
    ...editMatches(prose, /(?<=\])\(/g, ({ index }) => (soundLinks.has(index - 1) ? undefined : "\\(")),
    ...Array.from(prose.matchAll(MENTION), ({ index, 0: name }) =>
      outsideAddresses[index] === "@"
        ? asCode(source, index, name, name.replaceAll("@", FULLWIDTH_AT))
        : { start: index, end: index + 1, text: "%40" },
    ),
    ...Array.from(prose.matchAll(LINE_START), ({ index, 0: matched, 2: command = "" }) => {
      const at = index + matched.length - command.length;
      return command ? asCode(source, at, command, `${command} `) : insert(at, "\\");
    }),
    ...closingEdits(prose),
    ...spansGluedToAddresses(prose, nodes),
  ];
}

export function isEscaped(source: string, at: number): boolean {
  let start = at;
  while (source[start - 1] === "\\") start--;
  return (at - start) % 2 === 1;
}

/** Keeps offsets. NUL stands in for what is blanked, as `printable` text has none of its own. */
function blankOut(source: string, spans: Span[]): string {
  return applyEdits(
    source,
    spans.map((span) => ({ ...span, text: "\0".repeat(span.end - span.start) })),
  );
}

/** All of a bare or `<angled>` link, and from the `]` on of any other. */
function addressOf(source: string, link: Link): Span {
  const { start, end } = spanOf(link);
  if (source[start] !== "[") return { start, end };
  const label = link.children.at(-1);
  return { start: source.indexOf("]", label ? spanOf(label).end : start), end };
}

/** A link that hides no text, and that no parser could take for something else. */
function isSound({ title, children, url }: Link): boolean {
  return !title && children.length > 0 && /^(?:https?:|mailto:|[^:]*$)/i.test(url) && !/[`|]/.test(url);
}

/** Wraps a word in backticks, or writes `otherwise` where they would run into others. */
function asCode(source: string, at: number, word: string, otherwise: string): Edit {
  const start = isEscaped(source, at) ? at - 1 : at;
  const end = at + word.length;
  const touchesBacktick = source[start - 1] === "`" || source[end] === "`";
  return { start, end, text: touchesBacktick ? otherwise : `\`${word}\`` };
}

/** Parsers disagree on where a bare URL begins, and one that ran on would swallow the opening backtick. */
function spansGluedToAddresses(prose: string, nodes: Nodes[]): Edit[] {
  const starts = new Set(nodes.filter(({ type }) => type === "inlineCode").map((node) => spanOf(node).start));
  // A link's own address ends at its parenthesis, whatever follows.
  return Array.from(prose.matchAll(/(?:(?<!\]\(https?):\/\/|(?<!\/)www\.)[^ \t\n<\0]*/gi))
    .map(({ index, 0: address }) => index + address.length)
    .filter((end) => starts.has(end))
    .map((end) => insert(end, " "));
}
