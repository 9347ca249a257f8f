import { cp, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import type { Git } from "./git.ts";

const NOBODY = {
  GIT_AUTHOR_NAME: "Plan Council",
  GIT_AUTHOR_EMAIL: "plan-council@localhost",
  GIT_COMMITTER_NAME: "Plan Council",
  GIT_COMMITTER_EMAIL: "plan-council@localhost",
};

/**
 * A commit on `head` of the work tree as it is, with every file that is not ignored. No ref points to it, and
 * the user's index is only read. It is `head` itself where nothing is uncommitted.
 */
export async function commitWorkTree(git: Git, head: string): Promise<string> {
  if (git.dir === git.gitDir) return head;
  const dir = await mkdtemp(join(tmpdir(), "plan-council-"));
  try {
    const index = join(dir, "index");
    const options = {
      env: { GIT_INDEX_FILE: index, ...NOBODY },
      config: ["core.splitIndex=false", "core.safecrlf=false"],
    };
    // The copy knows what is tracked though ignored, or not checked out. Git goes by its time to tell a fresh edit.
    const own = resolve(git.dir, await git.run(["rev-parse", "--git-path", "index"]));
    await cp(own, index, { preserveTimestamps: true });
    await git.run(["add", "--all"], options);
    const tree = await git.run(["write-tree"], options);
    if (tree === (await git.run(["rev-parse", `${head}^{tree}`]))) return head;
    return await git.run(["commit-tree", tree, "-p", head, "-m", "Uncommitted work"], options);
  } finally {
    await rm(dir, { recursive: true, force: true });
  }
}
