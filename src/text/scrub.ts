import { credentialRedactor, REDACTED } from "./credentials.ts";
import { PROJECT_ROOT, pathScrubber } from "./paths.ts";

/** What stands where something was taken out. */
export const MARKS = [PROJECT_ROOT, REDACTED];

/** Our mark's brackets must not make a link, an image or a definition of the Markdown around them. */
const MARK_AS_LINK = /\[REDACTED\](?=\()|^[ \t>*+\d.)-]*\[REDACTED\](?=:)/gm;

/** A function that redacts credentials and takes this run's folders out of paths, line for line. */
export function scrubber(known: { secrets: string[]; roots: string[] }): (text: string) => string {
  const redact = credentialRedactor(known.secrets);
  const withoutRoots = pathScrubber(known.roots);
  return (text) => {
    // Secrets go first, as one may hold a path.
    const redacted = redact(text);
    return withoutRoots(redacted === text ? text : redacted.replace(MARK_AS_LINK, "$& "));
  };
}
