import type { Edit } from "../../engine/branch.ts";
import { LOG_FILE, STATUS_FILE } from "../../engine/session.ts";
import { isListed } from "../bots.ts";
import type { Git } from "./git.ts";

/** Further back than this, a run of people's commits is not looked into. */
const MOST_COMMITS = 100;
const MOST_CHARACTERS = 30_000;

/** How GitHub marks a bot's address, and the names and addresses that workflows commonly commit under. */
const BOT = /([\w.-]+)\[bot\]|[<+](?:actions?|github-actions)@|<>|[ _-](?:bot|actions?) </i;

export interface Editors {
  allowedBots?: readonly string[] | undefined;
  /** Makes sure that a commit is there. */
  fetch?(commit: string): Promise<void>;
}

/** What maintainers' commits since our last one changed in `folder`. A bot's changes are no one's wish. */
export async function editAt(
  git: Git,
  sha: string,
  folder: string,
  editors: Editors = {},
): Promise<Edit | undefined> {
  const authors = new Set<string>();
  /** Unbroken runs of maintainers' commits, oldest first. */
  const spans: { from: string; to: string }[] = [];
  let at = sha;
  for (let depth = 0; ; depth++) {
    // A shallow repository hides parents from `git log`, but not from the commit itself.
    const commit = await git.run(["cat-file", "commit", at]);
    if (/^Plan-Step: /m.test(commit)) break;
    const parent = /^parent (\w+)$/m.exec(commit)?.[1];
    const inSession = await git.run(["ls-tree", "--name-only", at, "--", `${folder}/${STATUS_FILE}`]);
    if (!parent || (depth === 0 && !inSession) || depth === MOST_COMMITS) return undefined;
    await editors.fetch?.(parent);
    // A workflow often commits in the name of whoever set it off, so the committer counts too.
    const bots = ["author", "committer"].map((role) =>
      BOT.exec(new RegExp(`^${role} .*`, "m").exec(commit)?.[0] ?? ""),
    );
    if (bots.every((bot) => !bot || isListed(bot[1] ?? "github-actions", editors.allowedBots ?? []))) {
      authors.add(/^author (.*?) </m.exec(commit)?.[1] ?? "");
      if (spans[0]?.from === at) spans[0].from = parent;
      else spans.unshift({ from: parent, to: at });
    }
    at = parent;
  }

  if (spans.length === 0) return undefined;
  const flags = ["diff-tree", "-r", "-p", "--no-renames", `--relative=${folder}/`];
  // A huge file that has come and gone is named, and not spelt out.
  const between = (from: string, to: string): Promise<string> =>
    git.run([...flags, from, to, "--"], { config: ["core.bigFileThreshold=1m"] });
  const patches = await Promise.all(spans.map(({ from, to }) => between(from, to)));
  // Whoever puts back what a bot changed asks for nothing new.
  const changed = (await between(at, sha)).split("\n");
  const diff = patches
    .filter(Boolean)
    .join("\n")
    .split(/^(?=diff --git )/m)
    .filter((part) => changed.includes(part.split("\n", 1)[0] ?? ""))
    .filter((part) => ![STATUS_FILE, LOG_FILE].some((name) => part.startsWith(`diff --git a/${name} `)))
    .map((part) => part.replace(/^index .*\n/m, ""))
    .join("");
  if (diff === "") return undefined;
  const cut = diff.length > MOST_CHARACTERS ? `${diff.slice(0, MOST_CHARACTERS).toWellFormed()}\n…` : diff;
  return { sha: spans.at(-1)?.to ?? sha, by: [...authors].join(", "), diff: cut };
}
