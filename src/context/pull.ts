import type { Git } from "../adapters/git/git.ts";
import { listTree } from "../adapters/git/tree.ts";
import type { Changes } from "../adapters/github/changes.ts";
import { MAX_FILE_BYTES } from "../engine/repo.ts";
import type { ChangedFile } from "./diff.ts";
import { exclusionOf, type Matcher } from "./exclude.ts";
import { hiddenIn } from "./hidden.ts";
import type { Redact } from "./model.ts";
import { movedBetween } from "./moves.ts";
import { textsOf } from "./passages.ts";

/** A pull request as models may see it. */
export interface ShownPull {
  files: ChangedFile[];
  /** What is hidden at its head that the config alone would not say, for whoever runs the council next. */
  hidden: string[];
  /** Whether a review thread on this path is to be left out. */
  hides: Matcher;
}

/** `own` is the config's `exclude`, and `other` that of the branch which the pull request is for. */
export async function shownPull(
  git: Git,
  { from, commit, files }: Changes,
  { own, other, redact }: { own: readonly string[]; other: readonly string[]; redact: Redact },
): Promise<ShownPull> {
  const [before, after] = [await listTree(git, from), await listTree(git, commit)];
  const [old, now] = [before.map(({ path }) => path), after.map(({ path }) => path)];
  const excludedAfter = exclusionOf(own, other, now).excluded;
  const { hides: hiddenBefore } = await hiddenIn(git, before, exclusionOf(own, other, old).excluded);
  const moved = new Set([
    ...files.filter(({ previousPath }) => hiddenBefore(previousPath)).map(({ path }) => path),
    ...(await movedBetween(git, before, after, hiddenBefore)),
  ]);
  const excluded: Matcher = (path) => moved.has(path) || hiddenBefore(path) || excludedAfter(path);
  const { hides: hidden } = await hiddenIn(git, after, excluded);

  const shown = files.filter(({ path, patch }) => patch !== undefined && !hidden(path));
  const wanted = new Set(shown.flatMap(({ path, previousPath }) => [path, previousPath]));
  const versions = [...before, ...after].filter(({ path }) => wanted.has(path));
  // A patch of a file that is too large to redact as a whole is not shown.
  const large = new Set(versions.filter(({ bytes }) => bytes > MAX_FILE_BYTES).map(({ path }) => path));
  const small = versions.filter(({ path }) => !large.has(path));
  const rewritten: { path: string; line: string; shown: string }[] = [];
  for await (const { path, text } of textsOf(git, small)) {
    const redacted = redact(text).split("\n");
    for (const [index, line] of text.split("\n").entries()) {
      if (line !== redacted[index]) rewritten.push({ path, line, shown: redacted[index] ?? "" });
    }
  }

  const byConfig = exclusionOf(own, [], now).excluded;
  const known = new Set([...old, ...now]);
  const formerNames = new Set(files.flatMap(({ path, previousPath }) => (hidden(path) ? previousPath : [])));
  return {
    files: files.map(({ previousPath, patch, ...file }) => {
      const excluded = hidden(file.path);
      const unseen = excluded || patch === undefined || large.has(file.path) || large.has(previousPath);
      const its = rewritten.filter(({ path }) => path === file.path || path === previousPath);
      const lines = new Map(its.map(({ line, shown }) => [line.trimEnd(), shown]));
      return { ...file, excluded, patch: unseen ? undefined : redactPatch(patch, lines) };
    }),
    hidden: now.filter((path) => hidden(path) && !byConfig(path)),
    // A path in neither tree may be where a hidden file stood for a commit or two.
    hides: (path) => hidden(path) || formerNames.has(path) || (formerNames.size > 0 && !known.has(path)),
  };
}

/** A hunk may hold only the middle of a key, so its lines are shown as they are in the whole files, redacted. */
function redactPatch(patch: string, redacted: ReadonlyMap<string, string>): string {
  if (redacted.size === 0) return patch;
  return patch.replace(/[^\n]+/g, (line) => {
    // After a hunk's numbers, git repeats the start of an earlier line.
    const numbers = /^@@ [^@]+ @@/.exec(line)?.[0];
    return numbers ?? line.slice(0, 1) + (redacted.get(line.slice(1).trimEnd()) ?? line.slice(1));
  });
}
