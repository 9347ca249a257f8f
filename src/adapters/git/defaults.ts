/** Settings that a user's config could change, and that would change what we read or write. */
const CONFIG = [
  "color.ui=false",
  "color.diff=false",
  "color.grep=false",
  "commit.gpgSign=false",
  "core.attributesFile=/dev/null",
  "core.fsmonitor=false",
  "core.hooksPath=/dev/null",
  "core.quotePath=false",
  "diff.algorithm=myers",
  "diff.context=3",
  "diff.ignoreSubmodules=none",
  "diff.interHunkContext=0",
  "diff.mnemonicPrefix=false",
  "diff.noprefix=false",
  "diff.orderFile=/dev/null",
  "diff.renames=true",
  "diff.submodule=short",
  "diff.suppressBlankEmpty=false",
  "i18n.commitEncoding=UTF-8",
  "i18n.logOutputEncoding=UTF-8",
  "log.showSignature=false",
  "submodule.recurse=false",
];

/** Laid over the inherited environment; undefined removes a variable. */
export const ENV = {
  // A hook that calls us sets these, and they would win over the folder we were given.
  GIT_COMMON_DIR: undefined,
  GIT_DIR: undefined,
  GIT_INDEX_FILE: undefined,
  GIT_NAMESPACE: undefined,
  GIT_OBJECT_DIRECTORY: undefined,
  GIT_WORK_TREE: undefined,

  GIT_GLOB_PATHSPECS: undefined,
  GIT_ICASE_PATHSPECS: undefined,
  GIT_NOGLOB_PATHSPECS: undefined,
  GIT_LITERAL_PATHSPECS: "1",

  GIT_ATTR_NOSYSTEM: "1",
  GIT_NO_REPLACE_OBJECTS: "1",
  GIT_OPTIONAL_LOCKS: "0",
  GIT_TERMINAL_PROMPT: "0",
  // Untranslated messages, and a search that ignores letter case beyond ASCII.
  LANGUAGE: undefined,
  LC_ALL: "C.UTF-8",
};

/** The full argument list for a git command, with `config` ("key=value") laid over our settings. */
export function withDefaults(args: readonly string[], config: readonly string[] = []): string[] {
  const settings = [...CONFIG, ...config].flatMap((setting) => ["-c", setting]);
  // No setting turns a user's diff programs off; only these flags do.
  const flags = /^(diff|diff-tree|log|show)$/.test(args[0] ?? "") ? ["--no-ext-diff", "--no-textconv"] : [];
  return [...settings, ...args.toSpliced(1, 0, ...flags)];
}
