import { z } from "zod";
import { kindOf } from "./ranking/kinds.ts";

/** Characters of diff that a council reads, in all and of any one file. */
export const DIFF_LIMIT = 120_000;
const FILE_LIMIT = 40_000;
const PATHS_NAMED = 5;

export interface ChangedFile {
  path: string;
  status: string;
  /** Lines added and removed. */
  changes: number;
  /** Undefined when the file is binary, or its diff was too large for GitHub. */
  patch: string | undefined;
  excluded: boolean;
}

export const Coverage = z.object({
  /** By path, the first and last line of each hunk of the diff that was read. */
  hunks: z.record(z.string(), z.array(z.tuple([z.int(), z.int()]))),
  /** The changed files whose diff was not read: how many, and the first few, by reason. */
  unread: z.array(
    z.object({
      why: z.enum(["binary", "large", "excluded", "limit", "unlisted"]),
      count: z.int(),
      paths: z.array(z.string()),
    }),
  ),
});

type Why = Diff["unread"][number]["why"];

export interface Diff extends z.infer<typeof Coverage> {
  read: { path: string; status: string; patch: string }[];
}

/** Chooses what to read of a pull request that changes `total` files, and accounts for the rest. */
export function withinLimit(files: readonly ChangedFile[], total: number): Diff {
  const read: Diff["read"] = [];
  const skipped = new Map<Why, string[]>();
  let room = DIFF_LIMIT;
  // What tools wrote is the first to go when a diff is too long.
  const machineMade = new Set(files.filter(({ path }) => kindOf(path) === "foreign"));
  for (const file of [...files.filter((one) => !machineMade.has(one)), ...machineMade]) {
    const { path, status, patch = "" } = file;
    const size = path.length + patch.length + 40;
    const why = unreadable(file) ?? (size > room ? "limit" : undefined);
    if (why) {
      skipped.set(why, [...(skipped.get(why) ?? []), path]);
    } else {
      room -= size;
      read.push({ path, status, patch });
    }
  }
  const unread = [...skipped].map(([why, paths]) => ({
    why,
    count: paths.length,
    paths: paths.slice(0, PATHS_NAMED),
  }));
  if (total > files.length) unread.push({ why: "unlisted", count: total - files.length, paths: [] });
  return { read, unread, hunks: Object.fromEntries(read.map(({ path, patch }) => [path, hunksOf(patch)])) };
}

function unreadable({ excluded, patch, changes, status }: ChangedFile): Why | undefined {
  if (excluded) return "excluded";
  if (patch !== undefined) return patch.length > FILE_LIMIT ? "large" : undefined;
  if (changes > 0) return "large";
  return status === "renamed" ? undefined : "binary";
}

/** The lines of the new file that a review may comment on. */
function hunksOf(patch: string): [number, number][] {
  return [...patch.matchAll(/^@@ -\S+ \+(\d+)(?:,(\d+))? @@/gm)]
    .map(([, start, length = "1"]): [number, number] => [Number(start), Number(start) + Number(length) - 1])
    .filter(([first, last]) => first <= last);
}
