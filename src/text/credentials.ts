import querystring from "node:querystring";
import { applyEdits } from "./edits.ts";
import { ENCODED, JWK_MEMBER, KEY_EDGE, privateKeysIn } from "./private-keys.ts";
import { isStandInPassword, isStandInToken, PASSWORDS, TOKENS } from "./tokens.ts";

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
function withoutKeys(text: string, encodings = 2): string {
  const edits = privateKeysIn(text).map(({ start, end }) => {
    const key = text.slice(start, end).replace(KEY_EDGE, "edge");
    return { start, end, text: key.replace(KEY_LINE, `$1${REDACTED}`) };
  });
  const rest = withoutJwks(applyEdits(text, edits));
  if (encodings === 0) return rest;
  const holdsKey = (decoded: string): boolean => withoutKeys(decoded, encodings - 1) !== decoded;
  return rest.replace(ENCODED, (run) =>
    decodingsOf(run).some(holdsKey) ? run.replace(/\S+/g, REDACTED) : run,
  );
}

/** A `+` may be a space, and base64 may follow letters that are no part of it. */
function decodingsOf(run: string): string[] {
  if (run.includes("%")) return [run, run.replaceAll("+", " ")].map((text) => querystring.unescape(text));
  return [0, 1, 2, 3].map((skipped) => Buffer.from(run.slice(skipped), "base64").toString("latin1"));
}

function withoutJwks(text: string): string {
  if (!text.includes("kty")) return text;
  return text.replace(/[^{}]+/g, (members) =>
    /kty\\*["']?\s*:/.test(members) ? without(members, [JWK_MEMBER]) : members,
  );
}

/** Each pattern's first group stays, and its second is the secret. */
function without(text: string, patterns: readonly RegExp[], isHarmless = isStandInToken): string {
  const redacted = (whole: string, lead: string, secret: string): string =>
    isHarmless(secret) ? whole : lead + REDACTED;
  return patterns.reduce((rest, pattern) => rest.replace(pattern, redacted), text);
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
  const isHarmless = (password: string): boolean => isStandInPassword(password) || isStandInToken(password);

  return (text) =>
    without(without(withoutKeys(text).replace(literal, REDACTED), TOKENS), PASSWORDS, isHarmless);
}
