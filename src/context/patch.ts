export type Redact = (text: string) => string;

/** A hunk may hold only the middle of a key, so its lines are shown as they are in the whole files, redacted. */
export function redactPatch(patch: string, versions: readonly string[], redact: Redact): string {
  const rewritten = new Map<string, string>();
  for (const text of versions) {
    const shown = redact(text).split("\n");
    for (const [index, line] of text.split("\n").entries()) {
      if (line !== shown[index]) rewritten.set(line.trimEnd(), shown[index] ?? "");
    }
  }
  if (rewritten.size === 0) return patch;
  return patch
    .split("\n")
    .map((line) => {
      // After a hunk's numbers, git repeats the start of an earlier line.
      const numbers = /^@@ [^@]+ @@/.exec(line)?.[0];
      return numbers ?? line.slice(0, 1) + (rewritten.get(line.slice(1).trimEnd()) ?? line.slice(1));
    })
    .join("\n");
}
