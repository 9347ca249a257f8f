import { getHeapStatistics } from "node:v8";
import { UsageProblem } from "../../engine/errors.ts";
import type { Entry } from "../../engine/repo.ts";
import { decode, NUL } from "./bytes.ts";
import type { Git } from "./git.ts";
import { fetchBlobs, promisorOf, streamOffline } from "./partial.ts";

export interface TreeEntry extends Entry {
  mode: string;
  oid: string;
}

const KINDS: Readonly<Record<string, Entry["kind"]>> = { 120000: "symlink", 160000: "submodule" };

const MOST_ENTRIES = 1_000_000;
/** The whole listing is held in memory. Ranking was measured to take this much for it. */
const HEAP_BYTES = { entry: 1_500, pathByte: 12 };
/** The rest is the program's own, and the collector's room to work. */
const HEAP_SHARE = 0.6;

/** Every entry of the commit's tree, or of those under `prefix`, which ends with a slash. */
export async function listTree(git: Git, commit: string, prefix?: string): Promise<TreeEntry[]> {
  const what = ["-rz", "--full-tree", "--", commit, ...(prefix === undefined ? [] : [prefix])];
  const [promisor] = await Promise.all([
    promisorOf(git),
    refuseIfTooLarge(git.stream(["ls-tree", "--name-only", ...what])),
  ]);
  const args = ["ls-tree", "--long", ...what];
  if (promisor === undefined) return entriesIn(git.stream(args));

  const here = await entriesIn(streamOffline(git, args));
  const absent = here.flatMap(({ kind, oid }) => (kind === "absent" ? oid : []));
  const fetched = absent.length > 0 && (await fetchBlobs(git, promisor, absent));
  return fetched ? entriesIn(streamOffline(git, args)) : here;
}

/** Names alone come quickly, and are only counted. */
async function refuseIfTooLarge(names: AsyncIterable<Buffer>): Promise<void> {
  const advice = "against a branch that holds only the part that matters.";
  let [count, bytes] = [0, 0];
  for await (const chunk of names) {
    bytes += chunk.length;
    for (let at = chunk.indexOf(NUL); at !== -1; at = chunk.indexOf(NUL, at + 1)) count++;
    if (count > MOST_ENTRIES)
      throw new UsageProblem(`The repository has over ${MOST_ENTRIES} files. Plan ${advice}`);
  }
  const needed = (count * HEAP_BYTES.entry + bytes * HEAP_BYTES.pathByte) / HEAP_SHARE;
  if (needed <= getHeapStatistics().heap_size_limit) return;
  throw new UsageProblem(
    `The repository has ${count} files, too many for the memory that Node may use. ` +
      `Set NODE_OPTIONS=--max-old-space-size=${Math.ceil(needed / 2 ** 20)}, or plan ${advice}`,
  );
}

async function entriesIn(listing: AsyncIterable<Buffer>): Promise<TreeEntry[]> {
  const entries: TreeEntry[] = [];
  let rest = Buffer.alloc(0);
  for await (const chunk of listing) {
    const bytes = Buffer.concat([rest, chunk]);
    const end = bytes.lastIndexOf(NUL) + 1;
    rest = bytes.subarray(end);
    for (const record of decode(bytes.subarray(0, end)).split("\0").slice(0, -1))
      entries.push(entryOf(record));
  }
  return entries;
}

function entryOf(record: string): TreeEntry {
  const tab = record.indexOf("\t");
  const [mode = "", , oid = "", size] = record.slice(0, tab).split(/ +/);
  const kind = size === "BAD" ? "absent" : (KINDS[mode] ?? "file");
  return { path: record.slice(tab + 1), kind, bytes: Number(size) || 0, mode, oid };
}
