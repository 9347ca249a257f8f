import { mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import type { Facts, Forum } from "../../engine/forum.ts";
import { unrecordedIn } from "../../engine/spend.ts";
import { type Git, ownFile } from "./git.ts";
import { mergeBase, pathsBetween } from "./history.ts";

export interface LocalPlace {
  folder: string;
  /** A council has only a commit. */
  base: { ref?: string; commit: string };
}

/** What a person should know before they merge a local branch, which we never do. */
export async function localFacts(
  git: Git,
  { folder, base }: LocalPlace,
  sha: string,
): Promise<Partial<Facts>> {
  const { ref: branch, commit } = base;
  const tip = branch && (await git.resolve(`refs/heads/${branch}`));
  const rewritten = tip && (await mergeBase(git, tip, commit)) !== commit;
  const paths = await pathsBetween(git, await mergeBase(git, commit, sha), sha);
  return {
    outside: paths.filter((path) => !path.startsWith(`${folder}/`)),
    lostBase: branch && rewritten ? { kind: "base-rewritten", branch } : undefined,
    merge: "manual",
  };
}

/** Nobody watches a local branch. What could not be committed to it waits in a file among git's own. */
export async function localForum(git: Git, place: LocalPlace, answer: Forum["answer"]): Promise<Forum> {
  const file = await ownFile(git, `${place.folder.split("/").at(-1)}.json`);
  return {
    open: async () => {},
    read: async () => ({
      commands: [],
      unrecorded: unrecordedIn(await readFile(file, "utf8").catch(() => undefined)),
    }),
    answer,
    async publish(_view, _sha, unrecorded) {
      if (unrecorded.length === 0) return rm(file, { force: true });
      await mkdir(dirname(file), { recursive: true });
      await writeFile(file, JSON.stringify(unrecorded));
    },
    look: (sha) => localFacts(git, place, sha),
  };
}
