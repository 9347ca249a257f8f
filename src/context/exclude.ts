import ignore from "ignore";

/** In .gitignore syntax. A repository's `exclude` comes after, so it can add to these or undo one with `!`. */
export const EXCLUDED = [
  ".env",
  ".env.*",
  "*.env",
  "!.env.example",
  "!.env.sample",
  "!.env.template",
  "*.pem",
  "*.key",
  "*.p8",
  "*.p12",
  "*.pfx",
  "*.jks",
  "*.keystore",
  "*.ppk",
  "id_rsa",
  "id_dsa",
  "id_ecdsa",
  "id_ed25519",
];

export type Matcher = (path: string) => boolean;

/** As .gitignore matches, but brackets and a first `#` also stand for themselves, and accents have one form. */
export function matcherOf(patterns: readonly string[]): Matcher {
  const spellings = patterns.flatMap((typed) => {
    const pattern = typed.normalize().replace(/^#/, "\\#");
    return [...new Set([pattern, pattern.replace(/(?<!\\)[[\]]/g, "\\$&")])];
  });
  const rules = ignore({ allowRelativePaths: true }).add(spellings);
  return (path) => rules.ignores(path.normalize());
}

const MACHINE_FOLDER = /^\/(home|Users|root|tmp|var|private|mnt|opt|srv|work\w*)\/[^/]+\/./;

/** What else a pattern that matches nothing may have been meant as. The first of these that changes it is taken. */
const SLIPS: ((pattern: string, matches: Matcher) => string[])[] = [
  (pattern) => [pattern.replace(/(\s+|(?<=\/))#.*/, "")],
  (pattern) => [pattern.replace(/^([-–—•]\s*|[*+]\s+|\d+[.)]\s+)/, "")],
  (pattern) => [pattern.replace(/^["'“‘`]+|["'”’`,;]+$/g, "")],
  (pattern) => [pattern.replace(/^\[([^[\]]*[/.,][^[\]]*)\]$/, "$1")],
  (pattern) => pattern.split(/[,，、;|]/),
  (pattern) => [pattern.replace(/\\(?![ #!{}\]])/g, "/")],
  (pattern) => [pattern.replace(/^(!?)\.\//, "$1/").replace(/\/(\.?\/)+/g, "/")],
  (pattern, matches) => [(MACHINE_FOLDER.test(pattern) && tailsOf(pattern).find(matches)) || pattern],
  (pattern, matches) => [[pattern.replace(/\/$/, "")].find(matches) ?? pattern],
  (pattern) => pattern.split(/(?<!\\)\s+/),
];

function tailsOf(path: string): string[] {
  return [...path.matchAll(/\/(?=[^/*])/g)].map(({ index }) => path.slice(index));
}

interface Reading {
  patterns: string[];
  /** Those that match no file, however they are read. */
  unmatched: string[];
}

/** Only the tree can tell `Annual report/` from `secrets/ keys/`: what matches a file as it was typed is no slip. */
function asMeant(typed: readonly string[], paths: readonly string[]): Reading {
  const folded = typed.length > 0 ? paths.map((path) => path.normalize().toLowerCase()) : [];
  const matches = (pattern: string): boolean => {
    const plain = pattern.replace(/^!/, "").normalize().toLowerCase();
    // Looking for its longest word first spares the matcher most of a large tree.
    const [word = ""] = plain.split(/\[.*\]|[*?\\/\s]/).sort((a, b) => b.length - a.length);
    const matcher = matcherOf([plain]);
    return folded.some((path) => path.includes(word) && matcher(path));
  };

  const patterns: string[] = [];
  function take(pattern: string): { found: boolean; unmatched: string[] } {
    patterns.push(pattern);
    if (matches(pattern)) return { found: true, unmatched: [] };
    const parts = SLIPS.map((slip) => slip(pattern, matches)).find(([first]) => first !== pattern) ?? [];
    // A stray `*` among the parts would hide everything.
    const taken = parts.filter((part) => /[\p{L}\p{N}]/u.test(part)).map((part) => take(part.trim()));
    const found = taken.some((part) => part.found);
    return { found, unmatched: found ? taken.flatMap((part) => part.unmatched) : [pattern] };
  }
  return { unmatched: typed.flatMap((pattern) => take(pattern).unmatched), patterns };
}

/** What the config's `exclude` hides, and what another commit's does. Neither's `!` undoes the other's patterns. */
export function exclusionOf(
  own: readonly string[],
  other: readonly string[],
  paths: readonly string[],
): { excluded: Matcher; unmatched: string[] } {
  const ours = asMeant(own, paths);
  const theirs = asMeant(other.join("\n") === own.join("\n") ? [] : other, paths);
  const matchers = [[...EXCLUDED, ...ours.patterns], theirs.patterns]
    .filter((patterns) => patterns.length > 0)
    .map(matcherOf);
  return {
    excluded: (path) => matchers.some((matcher) => matcher(path)),
    unmatched: [...new Set([...ours.unmatched, ...theirs.unmatched])],
  };
}
