import type { Git } from "../adapters/git/git.ts";
import { listTree } from "../adapters/git/objects.ts";
import type { Changes } from "../adapters/github/changes.ts";
import { MAX_FILE_BYTES } from "../engine/repo.ts";
import type { ChangedFile } from "./diff.ts";
import { exclusionOf, type Matcher } from "./exclude.ts";
import { hiddenIn } from "./hidden.ts";
import { movedBetween } from "./moves.ts";
import { textsOf } from "./passages.ts";
import { type Redact, redactPatch } from "./patch.ts";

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
  const withCredentials = new Map<string, string[]>();
  for await (const { entry, text } of textsOf(
    git,
    versions.filter(({ path }) => !large.has(path)),
  )) {
    if (redact(text) !== text)
      withCredentials.set(entry.path, [...(withCredentials.get(entry.path) ?? []), text]);
  }

  const byConfig = exclusionOf(own, [], now).excluded;
  const known = new Set([...old, ...now]);
  const formerNames = new Set(
    files.filter(({ path }) => hidden(path)).map(({ previousPath }) => previousPath),
  );
  return {
    files: files.map(({ previousPath, patch, ...file }) => {
      const names = [...new Set([file.path, previousPath])];
      const excluded = hidden(file.path);
      const unseen = excluded || patch === undefined || names.some((name) => large.has(name));
      const texts = names.flatMap((name) => withCredentials.get(name) ?? []);
      return { ...file, excluded, patch: unseen ? undefined : redactPatch(patch, texts, redact) };
    }),
    hidden: now.filter((path) => hidden(path) && !byConfig(path)),
    // A path in neither tree may be where a hidden file stood for a commit or two.
    hides: (path) => hidden(path) || formerNames.has(path) || (formerNames.size > 0 && !known.has(path)),
  };
}
