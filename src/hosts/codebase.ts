import type { Git } from "../adapters/git/git.ts";
import { readCommitted } from "../adapters/git/objects.ts";
import { CONFIG_BYTES_TO_READ, loadExclude } from "../config/config.ts";
import type { ModelDoor } from "../context/door.ts";
import { preamble } from "../context/preamble.ts";
import { type RankedFiles, rankFiles } from "../context/ranking/index.ts";
import { toolsFor } from "../context/tools.ts";
import type { Codebase, Topic } from "../engine/ports.ts";
import { templates } from "./templates.ts";

export function excludeAt(git: Git, commit: string): Promise<string[]> {
  return loadExclude((path) => readCommitted(git, commit, path, CONFIG_BYTES_TO_READ), commit.slice(0, 8));
}

/** The commit's own `exclude` applies too, unless it is the head of a pull request, which has no say. */
export async function openCodebase(
  door: ModelDoor,
  git: Git,
  { commit, request, hidden }: Topic,
): Promise<Codebase & { ranking(): Promise<RankedFiles>; warnings: string[] }> {
  const { repo, warnings } = await door.open(git, commit, hidden ? [] : await excludeAt(git, commit), hidden);
  let ranked: Promise<RankedFiles> | undefined;
  let text: Promise<string> | undefined;
  const ranking = (): Promise<RankedFiles> => {
    ranked ??= rankFiles(repo, request);
    return ranked;
  };
  return {
    repo,
    warnings,
    ranking,
    tools: toolsFor(repo),
    preamble() {
      text ??= ranking().then(async (files) => templates.prompt(await preamble(repo, files)));
      return text;
    },
  };
}
