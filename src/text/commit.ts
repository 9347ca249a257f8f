import { oneLine, printable } from "./characters.ts";
import { plain } from "./plain.ts";

const SKIP_CI = /\[(\s*(?:(?:skip|no)[\s_-]+[a-z]+|[a-z]+[\s_-]+skip)\s*)\]/gi;
const TRAILER = /^([ \t]*(?!https?:\/\/)(?:BREAKING CHANGE|[a-z\d-]+))[ \t]*:[ \t]*/gim;
/** Git looks for trailers only above a patch's `---` line or a scissors line. */
const END_OF_MESSAGE = /^(?=---|# -+ >8)/gm;

function withoutSkips(text: string): string {
  return text
    .replace(SKIP_CI, "($1)")
    .replace(/\*{3}(NO_CI)\*{3}/gi, "($1)")
    .replace(/(skip-checks)\s*:/gi, "$1 -");
}

/** One line for a commit's subject, a trailer's value or a pull request's title. */
export function commitLine(text: string): string {
  return plain(withoutSkips(oneLine(text)));
}

/** Several lines for a commit's body. `Token: value` becomes `Token - value`, which is no trailer. */
export function commitBody(text: string): string {
  const body = withoutSkips(printable(text).trim());
  return plain(body.replace(TRAILER, "$1 - ").replace(END_OF_MESSAGE, " "));
}

/** `body` ends with trailers, and `author` is "Name <email>". */
export function signedOff(body: string, author: string): string {
  return `${body.trimEnd()}\nSigned-off-by: ${author}`;
}
