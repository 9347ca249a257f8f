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

const HOME_FOLDER = /^\/((home|Users|workspaces?)\/[^/]+|root)\/./;
const PATH_OR_GLOB = /[/*?]|\.\w/;

/** Keys and env files, whatever the config says of them. */
export const isSecretByName = matcherOf(EXCLUDED);

/** What else a pattern that matches nothing may have been meant as. The first of these that changes it is taken. */
const SLIPS: ((pattern: string, matches: Matcher) => string[])[] = [
  (pattern) => [pattern.replace(/(\s+|(?<=\/))#.*/, "")],
  (pattern) => [pattern.replace(/^([-–—•]\s*|[*+]\s+|\d+[.)]\s+)/, "")],
  (pattern) => [pattern.replace(/^["'“‘`]+|["'”’`,;]+$/g, "")],
  (pattern) => [pattern.replace(/^\[([^[\]]*[/.,][^[\]]*)\]$/, "$1")],
  (pattern) => pattern.split(/[,，、;|]/),
  (pattern) => [pattern.replace(/\\(?![ #!{}\]])/g, "/")],
  (pattern) => [pattern.replace(/^(!?)\.\//, "$1/").replace(/\/(\.?\/)+/g, "/")],
  (pattern, matches) => [(HOME_FOLDER.test(pattern) && tailsOf(pattern).find(matches)) || pattern],
  (pattern, matches) => [[pattern.replace(/\/$/, "")].find(matches) ?? pattern],
  (pattern, matches) => {
    const parts = pattern.split(/(?<!\\)\s+/);
    const atRoot = parts.every((part) => matches(`/${part}`));
    return atRoot || parts.every((part) => PATH_OR_GLOB.test(part)) ? parts : [pattern];
  },
];

function tailsOf(path: string): string[] {
  return [...path.matchAll(/\/(?=[^/*])/g)].map(({ index }) => path.slice(index));
}

interface Exclusion {
  excluded: Matcher;
  /** The patterns that match no file, however they are read. */
  unmatched: string[];
  /** What was taken in place of each pattern that matches no file as it is written. */
  reread: Map<string, string[]>;
}

/** What the config's `exclude` hides, and what another commit's does. Neither's `!` undoes the other's patterns. */
export function exclusionOf(
  own: readonly string[],
  other: readonly string[],
  paths: readonly string[],
): Exclusion {
  const folded = own.length + other.length > 0 ? paths.map((path) => path.normalize().toLowerCase()) : [];
  const matches = (pattern: string): boolean => {
    const plain = pattern.replace(/^!/, "").normalize().toLowerCase();
    // Looking for its longest word first spares the matcher most of a large tree.
    const [word = ""] = plain.split(/\[.*\]|[*?\\/\s]/).sort((a, b) => b.length - a.length);
    const matcher = matcherOf([plain]);
    return folded.some((path) => path.includes(word) && matcher(path));
  };

  /** Only the tree can tell `Annual report/` from `secrets/ keys/`: what matches a file as it was typed is no slip. */
  function asMeant(pattern: string): string[] {
    if (matches(pattern)) return [pattern];
    const parts = SLIPS.map((slip) => slip(pattern, matches)).find(([first]) => first !== pattern) ?? [];
    // A stray `*` among the parts would hide everything.
    const meant = parts.filter((part) => /[\p{L}\p{N}]/u.test(part)).flatMap((part) => asMeant(part.trim()));
    return meant.length > 0 ? meant : [pattern];
  }

  const unmatched: string[] = [];
  const reread = new Map<string, string[]>();
  function read(typed: string): string[] {
    const meant = asMeant(typed);
    const missing = meant.filter((pattern) => !matches(pattern));
    const found = missing.length < meant.length;
    unmatched.push(...(found ? missing : [typed]));
    if (found && meant[0] !== typed) reread.set(typed, meant);
    return [typed, ...meant];
  }
  const [ours, theirs] = [matcherOf([...EXCLUDED, ...own.flatMap(read)]), matcherOf(other.flatMap(read))];
  return { excluded: (path) => ours(path) || theirs(path), unmatched: [...new Set(unmatched)], reread };
}
