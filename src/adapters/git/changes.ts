import type { Changes } from "../github/changes.ts";
import type { Git } from "./git.ts";

/** Beyond these, a patch would not be read anyway. */
const MOST_PATCHES = 300;
const MOST_LINES = 3_000;

const STATUSES: Readonly<Record<string, string>> = { A: "added", D: "removed", R: "renamed" };

type Changed = Omit<Changes["files"][number], "patch">;

/** Every file that differs between two commits. */
export async function changedBetween(git: Git, from: string, to: string): Promise<Changed[]> {
  const flags = ["-r", "-z", "-M", "--raw", "--numstat", "--ignore-submodules=none"];
  const fields = (await git.run(["diff-tree", ...flags, from, to, "--"])).split("\0").reverse();
  const next = (): string => fields.pop() ?? "";
  const files: Omit<Changed, "changes">[] = [];
  while (fields.at(-1)?.startsWith(":")) {
    const letter = next().split(" ")[4]?.[0] ?? "";
    const previousPath = next();
    files.push({
      previousPath,
      path: letter === "R" ? next() : previousPath,
      status: STATUSES[letter] ?? "modified",
    });
  }
  // The counts follow in the same order, a rename's with both of its paths after it.
  return files.map((file) => {
    const [added, removed] = next().split("\t");
    if (file.status === "renamed") fields.length -= 2;
    return { ...file, changes: Number(added) + Number(removed) || 0 };
  });
}

/** Two commits' difference in the form that GitHub gives a pull request's. Only `wanted` paths get a patch. */
export async function changesBetween(
  git: Git,
  from: string,
  commit: string,
  wanted: (path: string) => boolean = () => true,
): Promise<Changes> {
  const files: Changes["files"] = [];
  let patches = 0;
  for (const file of await changedBetween(git, from, commit)) {
    const { path, previousPath, changes } = file;
    const read = changes > 0 && changes <= MOST_LINES && [path, previousPath].some(wanted);
    const whole =
      read && patches++ < MOST_PATCHES
        ? await git.run(["diff-tree", "-r", "-p", "-M", from, commit, "--", previousPath, path])
        : undefined;
    // A path can be a file on one side and a folder on the other, whose files are no part of this patch.
    files.push({ ...file, patch: whole?.slice(whole.indexOf("\n@@") + 1).split("\ndiff --git ")[0] });
  }
  return { commit, from, target: "", files, fileCount: files.length };
}
