import type { Git } from "../adapters/git/git.ts";
import { listTree, readCommitted } from "../adapters/git/objects.ts";
import { repoAt } from "../adapters/git/repo.ts";
import type { Changes } from "../adapters/github/changes.ts";
import { CONFIG_BYTES_TO_READ, type Config, loadExclude } from "../config/config.ts";
import type { Model } from "../engine/model.ts";
import type { Repo } from "../engine/repo.ts";
import { credentialRedactor } from "../text/credentials.ts";
import { exclusionOf } from "./exclude.ts";
import { hiddenIn } from "./hidden.ts";
import { redacting } from "./model.ts";
import { type ShownPull, shownPull } from "./pull.ts";

/** The one way from a repository to a model. Nothing hidden and no credential passes it. */
export interface ModelDoor {
  /** The model, with all that is sent to it redacted. */
  model(model: Model): Model;
  /**
   * The repository as models see it. The commit's own `exclude` applies too, unless it is the head of a pull
   * request, which has no say: for one of those, give `ShownPull.hidden`.
   */
  open(git: Git, commit: string, hidden?: readonly string[]): Promise<{ repo: Repo; warnings: string[] }>;
  /** `exclude` is that of the branch which the pull request is for. */
  pull(git: Git, changes: Changes, exclude: readonly string[]): Promise<ShownPull>;
}

export function modelDoor({ exclude: own }: Pick<Config, "exclude">, secrets: string[]): ModelDoor {
  const redact = credentialRedactor(secrets);
  return {
    model: (model) => redacting(model, redact),
    async open(git, commit, hidden) {
      const other = hidden
        ? []
        : await loadExclude(
            (path) => readCommitted(git, commit, path, CONFIG_BYTES_TO_READ),
            commit.slice(0, 8),
          );
      const tree = await listTree(git, commit);
      const { excluded, unmatched } = exclusionOf(
        own,
        other,
        tree.map(({ path }) => path),
      );
      const also = new Set(hidden);
      const hides = await hiddenIn(git, tree, (path) => also.has(path) || excluded(path));
      return {
        repo: repoAt(git, commit, hides, { tree, redact }),
        // A pull request may well remove the last file that a pattern matched.
        warnings: (hidden ? [] : unmatched).map(
          (pattern) =>
            `"${redact(pattern)}" in exclude matches no file at commit ${commit.slice(0, 8)}. Mend its spelling, or delete it.`,
        ),
      };
    },
    pull: (git, changes, other) => shownPull(git, changes, { own, other, redact }),
  };
}
