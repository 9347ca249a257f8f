export interface Entry {
  path: string;
  /** `absent`: the clone lacks its contents, and cannot fetch them. */
  kind: "file" | "symlink" | "submodule" | "absent";
  bytes: number;
}

export interface Match {
  path: string;
  line: number;
  text: string;
}

export interface Search {
  pattern: string;
  /** Whether `pattern` is an extended regular expression rather than literal text. */
  regex: boolean;
  /** A folder or file to search within; "" is the whole repository but for `.plans/`. */
  under: string;
  limit: number;
}

/** A repository at one commit. Hidden files do not exist for any of these methods but `hides`. */
export interface Repo {
  readonly commit: string;
  /** Every path in the tree, in git's order. */
  entries(): Promise<readonly Entry[]>;
  /** Whether there is a file at this path that the other methods do not show. */
  hides(path: string): Promise<boolean>;
  /** A file's text; undefined for anything else: missing, binary, over `MAX_FILE_BYTES`, a link or a submodule. */
  read(path: string): Promise<string | undefined>;
  /** Reads many files in one pass, skipping those that `read` would not return. */
  scan(paths: readonly string[]): AsyncIterable<{ path: string; text: string }>;
  /** Ignores letter case. `more` says that the limit, or the time allowed, cut the list short. */
  search(search: Search): Promise<{ matches: Match[]; more: boolean } | { invalid: string }>;
}

export const MAX_FILE_BYTES = 5_000_000;

/** Where plans and councils keep their records. */
export const RECORDS = ".plans";

/** The folder of the plan or council that a path is part of; undefined for a path outside `.plans/`. */
export function recordOf(path: string): string | undefined {
  return path.startsWith(`${RECORDS}/`) ? path.split("/", 2).join("/") : undefined;
}

/** The repository as if it had no `.plans/`, for a commit whose copy of that is not to be trusted. */
export function withoutRecords(repo: Repo): Repo {
  const kept = ({ path }: { path: string }): boolean => recordOf(path) === undefined;
  return {
    ...repo,
    entries: async () => (await repo.entries()).filter(kept),
    read: async (path) => (kept({ path }) ? repo.read(path) : undefined),
    scan: (paths) => repo.scan(paths.filter((path) => kept({ path }))),
    async search(search) {
      const found = await repo.search(search);
      return "matches" in found ? { ...found, matches: found.matches.filter(kept) } : found;
    },
  };
}
