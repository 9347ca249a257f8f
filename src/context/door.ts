import type { Git } from "../adapters/git/git.ts";
import { repoAt } from "../adapters/git/repo.ts";
import { listTree } from "../adapters/git/tree.ts";
import type { Changes } from "../adapters/github/changes.ts";
import type { Model } from "../engine/model.ts";
import type { Repo } from "../engine/repo.ts";
import { credentialRedactor } from "../text/credentials.ts";
import { exclusionOf, type Matcher } from "./exclude.ts";
import { hiddenIn } from "./hidden.ts";
import { redacting } from "./model.ts";
import { type ShownPull, shownPull } from "./pull.ts";

const PATHS_NAMED = 10;

/** The one way from a repository to a model. Nothing hidden and no credential passes it. */
export interface ModelDoor {
  /** The model, with all that is sent to it redacted. */
  model(model: Model): Model;
  /** The repository as models see it. `exclude` is the commit's own, and `hidden` is a `ShownPull`'s. */
  open(
    git: Git,
    commit: string,
    exclude: readonly string[],
    hidden?: readonly string[],
  ): Promise<{ repo: Repo; warnings: string[] }>;
  /** `exclude` is that of the branch which the pull request is for. */
  pull(git: Git, changes: Changes, exclude: readonly string[]): Promise<ShownPull>;
}

export function modelDoor(own: readonly string[], secrets: string[]): ModelDoor {
  const redact = credentialRedactor(secrets);
  return {
    model: (model) => redacting(model, redact),
    async open(git, commit, other, hidden) {
      const tree = await listTree(git, commit);
      const paths = tree.map(({ path }) => path);
      const { excluded, unmatched, reread } = exclusionOf(own, other, paths);
      const also = new Set(hidden);
      const listed: Matcher = (path) => also.has(path) || excluded(path);
      const { hides, copies, records } = await hiddenIn(git, tree, listed);
      const warnings = [
        // A pull request may well remove the last file that a pattern matched.
        ...(hidden ? [] : unmatched).map(
          (pattern) =>
            `"${pattern}" in exclude matches no file at commit ${commit.slice(0, 8)}. Mend its spelling, or delete it.`,
        ),
        ...[...reread].map(
          ([typed, meant]) =>
            `In exclude, read "${typed}" as "${meant.join('" and "')}". Write it so, or mend it.`,
        ),
        ...hiddenAs("copies of excluded files", [...copies]),
        ...hiddenAs("records that cite, name or quote a hidden file", [...records]),
        ...lacking(tree.flatMap(({ kind, path }) => (kind === "absent" && !hides(path) ? path : []))),
      ];
      return { repo: repoAt(git, commit, hides, { tree, redact }), warnings: warnings.map(redact) };
    },
    pull: (git, changes, other) => shownPull(git, changes, { own, other, redact }),
  };
}

function some(paths: readonly string[]): string {
  const more = paths.length > PATHS_NAMED ? ` and ${paths.length - PATHS_NAMED} more` : "";
  return paths.slice(0, PATHS_NAMED).join(", ") + more;
}

function lacking(paths: readonly string[]): string[] {
  if (paths.length === 0) return [];
  return [`This clone lacks the contents of ${some(paths)}, and cannot fetch them. No model can read them.`];
}

function hiddenAs(what: string, paths: readonly string[]): string[] {
  if (paths.length === 0) return [];
  return [`Hidden from models as ${what}: ${some(paths)}. If they hold no secret, narrow exclude.`];
}
