import { screen } from "../../engine/templates.ts";
import { examineClone } from "../../setup/doctor/index.ts";
import { originOf, repoNamed } from "../addresses.ts";
import { modelFrom } from "../environment.ts";
import { NO_TOKEN, repositoryAt } from "../github.ts";
import { valueIn } from "../variables.ts";
import { EXIT } from "./exit.ts";
import { print, type RepoOptions, type Terminal, withRuntime } from "./terminal.ts";

const NO_KEY =
  "Set ANTHROPIC_API_KEY to plan from here. A repository's secret is checked by running its workflow by hand.";
const NO_ORIGIN = "The remote origin is not on GitHub. Name the repository with --github owner/repo.";

export async function doctor(
  terminal: Terminal,
  options: RepoOptions & { github?: string },
): Promise<number> {
  const { env } = terminal;
  const named = options.github === undefined ? undefined : repoNamed(options.github, env);
  const diagnosis = await withRuntime(terminal, (runtime) =>
    examineClone(options.repo, { ...runtime, model: () => modelFrom(env, NO_KEY) }, async (git) => {
      const name = named ?? (await originOf(git, env));
      if (!name) return NO_ORIGIN;
      return valueIn(env, "GITHUB_TOKEN") ? repositoryAt(env, name) : NO_TOKEN;
    }),
  );
  print(terminal, screen("doctor", diagnosis), options.json && diagnosis);
  return diagnosis.problems > 0 ? EXIT.needsPerson : EXIT.passed;
}
