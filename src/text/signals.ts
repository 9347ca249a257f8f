// Phrases that GitHub, a runner or we ourselves act on, in Markdown and in plain text alike.
import { type Edit, editMatches } from "./edits.ts";

/** An `@` that starts a name. After a letter or digit it is part of an address. */
export const MENTION = /(?<![a-z\d])@[a-z\d](?:[\w@./-]*[a-z\d])?/gi;

/** Looks like `@`, and notifies nobody. */
export const FULLWIDTH_AT = "＠";

export const COMMAND = /\/(?:plan|council)(?![a-z\d])/i;

/** Matches the word even when emphasis marks split it. */
const loosely = (word: string) => Array.from(word).join("[*_~]{0,6}");

const KEYWORDS = "closes closed close fixes fixed fix resolves resolved resolve".split(" ").map(loosely);
const GAP = String.raw`(?:[\s:*_~>]|\\[:\n])`;
const OPENING = String.raw`(?:[[<][*_~]{0,6}|&lt;|\[[^\]\n]{0,200}\]\(<?)?`;
const REFERENCE = String.raw`(?:gh\\?-|[\w.:/\\-]{0,200}?(?:#|/(?:issues|pull)\\?/))\d`;
const CLOSING = new RegExp(
  String.raw`(?<![a-z\d])(?:${KEYWORDS.join("|")})(?:(${GAP}+)(?!${GAP})|(?<!/\w{3,8})(?=[\\#[<]))(?=${OPENING}${REFERENCE})`,
  "gi",
);

/** `Fixes #7` becomes `Fixes issue #7`, which reads and links the same and closes nothing. */
export function closingEdits(text: string): Edit[] {
  return editMatches(text, CLOSING, ([phrase, gap]) => `${phrase}${gap ? "" : " "}issue `);
}

const PERSONA_TAG = new RegExp(
  String.raw`\\?[[［]([\s*_~]{0,8}${loosely("persona")}[\s*_~\\]{0,8}[\p{Pd}−][\p{L}\p{N}*_~ -]{0,80})(\\?[\]］])?`,
  "giu",
);

/** `[Persona-05]` becomes `(Persona-05)`. */
export function personaEdits(text: string): Edit[] {
  return editMatches(text, PERSONA_TAG, ([, name, closed]) => `(${name}${closed ? ")" : ""}`);
}
