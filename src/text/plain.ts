import { oneLine, printable } from "./characters.ts";
import { applyEdits } from "./edits.ts";
import { COMMAND, closingEdits, FULLWIDTH_AT, MENTION, personaEdits } from "./signals.ts";

const COMMAND_LINE = new RegExp(String.raw`^[^\S\n]*(?=${COMMAND.source})`, "gim");
const STATUS_LIMIT = 140;

/** Several lines for a terminal or an Actions log. The runner obeys `##[` anywhere in a line. */
export function terminal(text: string): string {
  return printable(text)
    .replace(/^([^\S\n]*:)(?=:)/gm, "$1 ")
    .replaceAll("##[", "## [");
}

/** JSON for a terminal or an Actions log. What `terminal` would remove is escaped, so it parses to the same value. */
export function terminalJson(value: unknown): string {
  const escaped = (unit: string) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(value, null, 2).replace(/(?<=##)\[|[\x7f-\x9f\p{Cf}\p{Zl}\p{Zp}]/gu, (mark) =>
    mark.split("").map(escaped).join(""),
  );
}

/** Several lines that are not read as Markdown, so backticks protect nothing. */
export function plain(text: string): string {
  const defused = terminal(text)
    .replace(MENTION, (name) => name.replaceAll("@", FULLWIDTH_AT))
    .replace(COMMAND_LINE, "$&\\")
    .replaceAll("<!--", "< !--");
  return applyEdits(defused, [...closingEdits(defused), ...personaEdits(defused)]);
}

/** Several lines for `reasoning.log`, which indents them under a tag of its own. */
export function logText(text: string): string {
  return plain(text).trimEnd();
}

/** A commit status's description: GitHub refuses a longer one, or one with 4-byte characters. */
export function statusText(text: string): string {
  const line = plain(oneLine(printable(text).replace(/[\u{10000}-\u{10ffff}]/gu, "")));
  return line.length <= STATUS_LIMIT ? line : `${line.slice(0, STATUS_LIMIT - 1).trimEnd()}…`;
}
