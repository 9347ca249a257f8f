import { applyEdits } from "./edits.ts";
import { KEY_EDGE, privateKeysIn } from "./private-keys.ts";
import { INTRODUCED, isStandInPassword, isStandInToken, TOKEN, URL_PASSWORD } from "./tokens.ts";

export const REDACTED = "[REDACTED]";

/** Shorter values are stand-ins such as `x` or `test`, and redacting them would shred the text. */
const SHORTEST_SECRET = 6;

/** A line of a key, less its number and marks, which are the first group, and the quote that may close it. */
const KEY_LINE =
  /^((?:[ \t]*\d{1,7}[ \t:|])?[^A-Za-z\d\r\n]*)[A-Za-z\d].*?(?=(?:\\[nr]){0,2}["'][^A-Za-z\d\r\n]{0,9}$|$)/gm;

export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

/** Keeps the line ends and indentation, and so the line numbers and any YAML, diff or Markdown around. */
function withoutKeys(text: string): string {
  const edits = privateKeysIn(text).map(({ start, end }) => {
    const key = text.slice(start, end).replace(KEY_EDGE, "edge");
    return { start, end, text: key.replace(KEY_LINE, `$1${REDACTED}`) };
  });
  return applyEdits(text, edits);
}

function withoutTokens(text: string): string {
  const redacted = (token: string): string => (isStandInToken(token) ? token : REDACTED);
  return INTRODUCED.reduce(
    (rest, pattern) => rest.replace(pattern, (_, lead: string, secret: string) => lead + redacted(secret)),
    text,
  )
    .replace(TOKEN, redacted)
    .replace(URL_PASSWORD, (whole, lead: string, password: string) =>
      isStandInPassword(password) || isStandInToken(password) ? whole : lead + REDACTED,
    );
}

/** A function that redacts these secrets and any credential of a well-known kind, line for line, in linear time. */
export function credentialRedactor(secrets: string[]): (text: string) => string {
  const literals = secrets
    // A key's first and last lines are the same for all, and code names them.
    .flatMap((secret) => secret.replace(KEY_EDGE, "").split(/[\r\n]+/))
    .map((line) => line.trim().toWellFormed())
    .filter((line) => line.length >= SHORTEST_SECRET)
    .flatMap((line) => [line, JSON.stringify(line).slice(1, -1), encodeURIComponent(line)])
    .sort((a, b) => b.length - a.length);
  // Our own mark matches too, so a secret that is part of it is not found there.
  const literal = new RegExp([...literals, REDACTED].map(escapeRegExp).join("|"), "g");

  return (text) => withoutTokens(withoutKeys(text).replace(literal, REDACTED));
}
