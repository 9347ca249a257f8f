import { changedBetween, changesBetween } from "../adapters/git/changes.ts";
import type { Git } from "../adapters/git/git.ts";
import { repoAt } from "../adapters/git/repo.ts";
import { withinLimit } from "../context/diff.ts";
import { modelDoor } from "../context/door.ts";
import type { Tip } from "../engine/tip.ts";
import { scrubber } from "../text/index.ts";
import { excludeAt } from "./codebase.ts";
import type { Runtime, Source } from "./ports.ts";

/** A branch at `commit`. Only the host knows the `signs` of what is done. */
export function tipAt(
  commit: string,
  source: Source,
  runtime: Pick<Runtime, "secrets" | "roots">,
  signs: Tip["signs"],
): Tip {
  async function both(since: string): Promise<Git> {
    await source.gitWith(since);
    return source.gitWith(commit);
  }
  return {
    commit,
    signs,
    scrub: scrubber(runtime),
    repo: async () => repoAt(await source.gitWith(commit), commit, () => false),
    async renames(since) {
      // In a shallow clone, or after a rewrite, a renamed file is simply gone.
      const git = await both(since).catch(() => undefined);
      const files = git && (await git.resolve(since)) ? await changedBetween(git, since, commit) : [];
      return new Map(
        files.flatMap((file) => (file.status === "renamed" ? [[file.previousPath, file.path]] : [])),
      );
    },
    async changes(since, paths) {
      const git = await both(since);
      const named = (path: string): boolean => paths.includes(path);
      const changes = await changesBetween(git, since, commit, named);
      const exclude = [...(await excludeAt(git, since)), ...(await excludeAt(git, commit))];
      const shown = await modelDoor(source.exclude(), runtime.secrets).pull(git, changes, exclude);
      const files = changes.files.flatMap(({ path, previousPath }, at) => {
        const file = shown.files[at];
        return file && [path, previousPath].some(named) ? { ...file, previousPath } : [];
      });
      const { read } = withinLimit(files, files.length);
      const diff = files.map(({ path, previousPath, status, excluded }) => {
        if (excluded) return `${named(path) ? path : previousPath} (hidden)`;
        const name = path === previousPath ? path : `${previousPath} -> ${path}`;
        return `${name} (${status})\n${read.find((one) => one.path === path)?.patch ?? "(not shown)"}`;
      });
      return {
        paths: files.map(({ path, previousPath }) => (named(path) ? path : previousPath)),
        diff: diff.join("\n\n"),
      };
    },
  };
}
