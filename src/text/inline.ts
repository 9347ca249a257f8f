import { oneLine } from "./characters.ts";
import { code } from "./code.ts";
import { applyEdits, editMatches, settle } from "./edits.ts";
import { nodesOf, parseAsDefused } from "./parse.ts";
import { isEscaped, MAY_BE_ACTIVE, proseEdits } from "./prose.ts";

/** Matches up to the character that would open a block, were the text to start a line. */
const BLOCK_START = new RegExp(
  `^(?:${[
    String.raw`\d{1,9}(?=[.)](?:\s|$))`,
    String.raw`(?=(?:#{1,6}|[-+*]|\[[ xX]\])(?:\s|$)|>|~~~)`,
    // A rule, a heading's underline or a table's delimiter row.
    String.raw`(?=[-=_*:|\s]+$)`,
    // A definition, or the start of one that what follows could finish.
    String.raw`(?=\[(?:\\.|[^\\[\]])*(?:\]:|\]?$))`,
    "(?=`{3,}[^`]*$)",
  ].join("|")})`,
);

/** One line for a paragraph, list item or heading. Text too tangled to defuse is shown whole, as code. */
export function inline(text: string): string {
  const source = oneLine(text);
  return settle(source, pass) ?? code(source);
}

/** Like `inline`, for a table cell, which a pipe would end even inside a code span. */
export function cell(text: string): string {
  const line = inline(text);
  return applyEdits(
    line,
    editMatches(line, /\|/g, ({ index }) => (isEscaped(line, index) ? undefined : "\\|")),
  );
}

function pass(line: string): string | undefined {
  const source = escapeEnd(line.replace(BLOCK_START, "$&\\"));
  if (!MAY_BE_ACTIVE.test(source)) return source;
  const tree = parseAsDefused(source);
  return tree && applyEdits(source, proseEdits(source, nodesOf(tree)));
}

/** A last backslash would escape what we write next, and a heading would drop last hashes. */
function escapeEnd(line: string): string {
  return isEscaped(line, line.length) ? `${line}\\` : line.replace(/(?<=[ \t])#+$/, "\\$&");
}
