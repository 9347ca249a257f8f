import type { Branch } from "../../engine/branch.ts";
import { Problem, UsageProblem } from "../../engine/errors.ts";
import { signedOff } from "../../text/index.ts";
import { editAt } from "./edit.ts";
import type { Git } from "./git.ts";
import { GitFailure } from "./process.ts";
import { readFolder } from "./repo.ts";
import { type Identity, identityOf, writeCommit } from "./write-commit.ts";

export interface LocalBranchOptions {
  name: string;
  folder: string;
  /** The commit at which a new branch starts. */
  base: string;
  allowedBots?: readonly string[];
  signoff?: boolean;
}

/** A branch of the user's own repository, written without touching the work tree or the index. */
export function localBranch(
  git: Git,
  { name, folder, base, allowedBots, signoff }: LocalBranchOptions,
): Branch {
  const ref = `refs/heads/${name}`;
  const prefix = folder.replace(/\/*$/, "/");
  let identity: Identity | undefined;

  return {
    async load() {
      const sha = await git.resolve(ref);
      if (sha === undefined) return undefined;
      return {
        sha,
        files: await readFolder(git, sha, folder),
        edit: await editAt(git, sha, folder, { allowedBots }),
      };
    },

    async commit({ parent, files, subject, body }) {
      const changes = new Map([...files].map(([path, text]) => [checked(prefix + path), text]));
      await refuseIfCheckedOut(git, name);
      identity ??= await identityOf(git);
      try {
        const text = signoff ? signedOff(body, identity.author) : body;
        const message = `${`${subject}\n\n${text}`.trimEnd()}\n`;
        const sha = await writeCommit(git, { ...identity, parent: parent ?? base, message, files: changes });
        // An empty old value means "must not exist". A rival holds the lock briefly, so we wait for it.
        await git.run(["update-ref", "--no-deref", "-m", "plan-council", ref, sha, parent ?? ""], {
          config: ["core.filesRefLockTimeout=2000"],
        });
        return { sha };
      } catch (error) {
        if (!(error instanceof GitFailure)) throw error;
        if ((await git.resolve(ref)) !== parent) return "moved";
        throw new Problem(
          `Could not commit to the branch ${name}: ${error.reason}\nFix that, then try again.`,
        );
      }
    },
  };
}

/** fast-import would store any of these names, and git could then not check the commit out. */
function checked(path: string): string {
  if (path.includes("\0") || path.split("/").some((part) => /^(\.{0,2}|\.git)$/i.test(part))) {
    throw new Error(`${JSON.stringify(path)} is not a path inside the session's folder`);
  }
  return path;
}

/** Moving a checked-out branch would leave its work tree looking as if someone had undone our commit. */
async function refuseIfCheckedOut(git: Git, name: string): Promise<void> {
  const worktrees = (await git.run(["worktree", "list", "--porcelain"])).split("\n\n");
  const lines = worktrees
    .map((text) => text.split("\n"))
    .find((all) => all.includes(`branch refs/heads/${name}`));
  if (!lines) return;
  const fix = lines.some((line) => line.startsWith("prunable"))
    ? 'That folder is gone: run "git worktree prune"'
    : 'Switch to another branch there, or run "git switch --detach"';
  const dir = lines[0]?.slice("worktree ".length);
  throw new UsageProblem(`The branch ${name} is checked out in ${dir}. ${fix}, then try again.`);
}
