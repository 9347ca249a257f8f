import { UsageProblem } from "../../engine/errors.ts";
import { screen } from "../../engine/templates.ts";
import { signsOfIssues } from "../../hosts/github/life/base.ts";
import { Filing } from "../../hosts/github/life/filing.ts";
import { planAt } from "../../hosts/local/plan-at.ts";
import { stepsIn } from "../../plan/progress.ts";
import { standingOf } from "../../protocols/planning/refresh.ts";
import { originOf, repoNamed } from "../addresses.ts";
import { secretsIn } from "../environment.ts";
import { repositoryAt } from "../github.ts";
import { print, type RepoOptions, type Terminal } from "./terminal.ts";

export async function issues(
  terminal: Terminal,
  typed: string,
  steps: readonly string[],
  options: RepoOptions & { to?: string },
): Promise<void> {
  const { env } = terminal;
  const { git, plans, current, tip } = await planAt(
    options.repo,
    { id: typed },
    { secrets: secretsIn(env), roots: [] },
  );
  const { id, supersededBy } = current;
  if (!(await plans.session(id))) {
    throw new UsageProblem(
      `Session ${id} is not merged into this checkout. Merge and push it, or pull, and try again.`,
    );
  }
  if (supersededBy) throw new UsageProblem(`Plan ${id} is superseded. Make the issues of ${supersededBy}.`);
  const name = options.to === undefined ? await originOf(git, env) : repoNamed(options.to, env);
  if (!name) throw new UsageProblem("Name the repository on GitHub with --to owner/repo.");
  const repository = repositoryAt(env, name);
  const standing = await standingOf(current, {
    ...tip,
    signs: async (since, names) => [
      ...(await tip.signs(since, names)),
      ...(await signsOfIssues(repository, plans, names)),
    ],
  });
  const filing = await Filing.of(repository, plans, current, plans.commit);
  await filing.follow(standing);
  const data = await filing.file(
    standing,
    stepsIn(steps.join(" "), id).map(({ step }) => step),
  );
  print(terminal, screen("planning/issues", data), options.json && data);
}
