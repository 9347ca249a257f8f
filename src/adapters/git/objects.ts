import { Problem, UsageProblem } from "../../engine/errors.ts";
import type { Entry } from "../../engine/repo.ts";
import { ByteReader, decode, NEWLINE, NUL } from "./bytes.ts";
import type { Git } from "./git.ts";

export interface TreeEntry extends Entry {
  mode: string;
  oid: string;
}

const KINDS: Readonly<Record<string, Entry["kind"]>> = { 120000: "symlink", 160000: "submodule" };

/** The whole listing is held in memory. */
const MOST_ENTRIES = 1_000_000;

/** Every entry of the commit's tree, or of those under `prefix`, which ends with a slash. */
export async function listTree(git: Git, commit: string, prefix?: string): Promise<TreeEntry[]> {
  const paths = prefix === undefined ? [] : [prefix];
  const entries: TreeEntry[] = [];
  let rest = Buffer.alloc(0);
  for await (const chunk of git.stream(["ls-tree", "-rlz", "--full-tree", "--", commit, ...paths])) {
    const bytes = Buffer.concat([rest, chunk]);
    const end = bytes.lastIndexOf(NUL) + 1;
    rest = bytes.subarray(end);
    for (const record of decode(bytes.subarray(0, end)).split("\0").slice(0, -1))
      entries.push(entryOf(record));
    if (entries.length > MOST_ENTRIES) {
      throw new UsageProblem(
        `The repository has over ${MOST_ENTRIES} files. Plan against a branch that holds only the part that matters.`,
      );
    }
  }
  return entries;
}

function entryOf(record: string): TreeEntry {
  const tab = record.indexOf("\t");
  const [mode = "", , oid = "", size] = record.slice(0, tab).split(/ +/);
  return { path: record.slice(tab + 1), kind: KINDS[mode] ?? "file", bytes: Number(size) || 0, mode, oid };
}

/** The entries' contents, in order, from one process. It is asked for object ids, so no path needs quoting. */
export async function* readBlobs(
  git: Git,
  entries: readonly TreeEntry[],
): AsyncGenerator<{ entry: TreeEntry; content: Buffer }> {
  if (entries.length === 0) return;
  const input = entries.map(({ oid }) => `${oid}\n`).join("");
  const reader = new ByteReader(git.stream(["cat-file", "--batch", "--buffer"], { input }));
  try {
    for (const entry of entries) {
      const [, type, size] = String(await reader.until(NEWLINE)).split(" ");
      if (type !== "blob") {
        throw new Problem(
          `${git.dir} lacks the contents of ${entry.path}. Fetch it again, or run "git fsck".`,
        );
      }
      const content = await reader.take(Number(size) + 1);
      yield { entry, content: content.subarray(0, -1) };
    }
  } finally {
    await reader.close();
  }
}

/** Git's own rule, so that reading and searching agree. */
export function isBinary(content: Buffer): boolean {
  return content.subarray(0, 8000).includes(NUL);
}

/** A file of settings, through any links within the commit. What is there but unreadable must not pass for none. */
export async function readCommitted(
  git: Git,
  commit: string,
  path: string,
  mostBytes: number,
): Promise<string | undefined> {
  const answer = await git.run(["cat-file", "--batch-check", "--follow-symlinks"], {
    input: `${commit}:${path}\n`,
  });
  const [oid = "", type, size] = answer.split(" ");
  if (type === "blob" && Number(size) <= mostBytes) return git.run(["cat-file", "blob", oid]);
  // A submodule is "missing" too.
  const absent = type === "missing" || oid === "notdir";
  if (absent && (await git.run(["ls-tree", "--full-tree", commit, "--", path])) === "") return undefined;
  throw new UsageProblem(
    `${path} at ${commit.slice(0, 8)} is a link that leads nowhere, too large or no file. Commit it as a plain file.`,
  );
}
