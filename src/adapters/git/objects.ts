import { Problem, UsageProblem } from "../../engine/errors.ts";
import { ByteReader, NEWLINE, NUL } from "./bytes.ts";
import type { Git } from "./git.ts";
import type { TreeEntry } from "./tree.ts";

/** The entries' contents, in order, from one process. It is asked for object ids, so no path needs quoting. */
export async function* readBlobs(
  git: Git,
  entries: readonly TreeEntry[],
): AsyncGenerator<{ entry: TreeEntry; content: Buffer }> {
  if (entries.length === 0) return;
  const absent = entries.find(({ kind }) => kind === "absent");
  if (absent) throw lacking(git, absent);
  const input = entries.map(({ oid }) => `${oid}\n`).join("");
  const reader = new ByteReader(git.stream(["cat-file", "--batch", "--buffer"], { input }));
  try {
    for (const entry of entries) {
      const [, type, size] = String(await reader.until(NEWLINE)).split(" ");
      if (type !== "blob") throw lacking(git, entry);
      const content = await reader.take(Number(size) + 1);
      yield { entry, content: content.subarray(0, -1) };
    }
  } finally {
    await reader.close();
  }
}

function lacking({ dir }: Git, { path }: TreeEntry): Problem {
  return new Problem(
    `${dir} lacks the contents of ${path}. If it is a partial clone, go online; if not, run "git fsck".`,
  );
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
