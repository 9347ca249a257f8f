import type { Git } from "../adapters/git/git.ts";
import { modelDoor } from "../context/door.ts";
import { UsageProblem } from "../engine/errors.ts";
import { STATUS_FILE } from "../engine/session.ts";
import { folderOf } from "../protocols/planning/files.ts";
import { excludeAt } from "./codebase.ts";
import type { Setting } from "./ports.ts";

/** Whether a plan tells of a file that has been hidden since, and so may no longer be shown to a model. */
export async function isWithheld(
  { config, runtime }: Setting,
  git: Git,
  commit: string,
  id: string,
): Promise<boolean> {
  const { repo } = await modelDoor(config.exclude, runtime.secrets).open(
    git,
    commit,
    await excludeAt(git, commit),
  );
  return repo.hides(`${folderOf(id)}/${STATUS_FILE}`);
}

export async function refuseIfWithheld(
  ...[setting, git, commit, id]: Parameters<typeof isWithheld>
): Promise<void> {
  if (!(await isWithheld(setting, git, commit, id))) return;
  throw new UsageProblem(
    `Plan ${id} is excluded, or tells of a file that is, so no model may read it. Narrow exclude in the config, or plan afresh.`,
  );
}
