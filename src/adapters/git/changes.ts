import type { Changes } from "../github/changes.ts";
import type { Git } from "./git.ts";
import { unlessRefused } from "./process.ts";

/** Beyond these, a patch would not be read anyway. Git takes a larger file for binary. */
const MOST_PATCHES = 300;
const LARGEST_FILE = "core.bigFileThreshold=2m";

const STATUSES: Readonly<Record<string, string>> = { A: "added", D: "removed", R: "renamed" };

type Changed = Pick<Changes["files"][number], "path" | "previousPath" | "status"> & { same: boolean };

/** Every file that differs between two commits. Where a clone lacks contents, only exact renames are seen. */
export async function changedBetween(git: Git, from: string, to: string): Promise<Changed[]> {
  const list = (renames: string): Promise<string> =>
    git.run(["diff-tree", "-r", "-z", renames, "--ignore-submodules=none", from, to, "--"]);
  const fields = ((await unlessRefused(list("-M"))) ?? (await list("-M100%"))).split("\0").reverse();
  const next = (): string => fields.pop() ?? "";
  const files: Changed[] = [];
  while (fields.at(-1)?.startsWith(":")) {
    const [, , before, after, how = ""] = next().split(" ");
    const status = STATUSES[how.charAt(0)] ?? "modified";
    const previousPath = next();
    files.push({
      previousPath,
      path: status === "renamed" ? next() : previousPath,
      status,
      same: before === after,
    });
  }
  return files;
}

/** Two commits' difference in the form that GitHub gives a pull request's. Only `wanted` paths get a patch. */
export async function changesBetween(
  git: Git,
  from: string,
  commit: string,
  wanted: (path: string) => boolean,
): Promise<Changes> {
  const files: Changes["files"] = [];
  let patches = 0;
  for (const { same, ...file } of await changedBetween(git, from, commit)) {
    const paths = [file.previousPath, file.path];
    const read = !same && paths.some(wanted) && patches++ < MOST_PATCHES;
    const args = ["diff-tree", "-r", "-p", "-M", from, commit, "--", ...paths];
    const whole = read ? await unlessRefused(git.run(args, { config: [LARGEST_FILE] })) : undefined;
    const start = whole?.indexOf("\n@@") ?? -1;
    // Only the lines of hunks are kept: a file that became a link has two patches, each with its header.
    const patch = whole?.slice(start + 1).replace(/\ndiff --git [\s\S]*?(?=\n@@|$)/g, "");
    files.push({
      ...file,
      changes: Number(!same && (start >= 0 || whole === undefined)),
      patch: same ? "" : start < 0 ? undefined : patch,
    });
  }
  return { commit, from, target: "", files, fileCount: files.length };
}
