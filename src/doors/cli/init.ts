import { openGit } from "../../adapters/git/git.ts";
import { screen } from "../../engine/templates.ts";
import { setUp } from "../../setup/init.ts";
import { originOf, repoNamed } from "../addresses.ts";
import { repositoryAt } from "../github.ts";
import { valueIn } from "../variables.ts";
import { print, type RepoOptions, type Terminal, whereFlags } from "./terminal.ts";

export async function init(
  terminal: Terminal,
  options: RepoOptions & { github?: string; uses?: string },
): Promise<void> {
  const { env } = terminal;
  const git = await openGit(options.repo);
  const name = options.github === undefined ? await originOf(git, env) : repoNamed(options.github, env);
  const hasToken = valueIn(env, "GITHUB_TOKEN") !== undefined;
  const setup = await setUp(git, options.uses, name && hasToken ? repositoryAt(env, name) : undefined);
  const data = {
    ...setup,
    ...whereFlags(options),
    github: name ? `${name.owner}/${name.repo}` : null,
    hasToken,
    uses: options.uses ?? null,
  };
  print(terminal, screen("init", data), options.json && setup);
}
