import { openGit } from "../../adapters/git/git.ts";
import { UsageProblem } from "../../engine/errors.ts";
import { screen } from "../../engine/templates.ts";
import { fileIssues } from "../../hosts/github/step-issues.ts";
import { findSession, lookUp } from "../../hosts/local/archive.ts";
import { planning } from "../../protocols/planning/protocol.ts";
import { originOf, repoNamed } from "../addresses.ts";
import { repositoryAt } from "../github.ts";
import { print, type RepoOptions, type Terminal } from "./terminal.ts";

export async function issues(
  terminal: Terminal,
  typed: string,
  options: RepoOptions & { to?: string },
): Promise<void> {
  const git = await openGit(options.repo);
  const { id } = await lookUp(git, typed, [planning]);
  const { session, where } = await findSession(git, planning, id);
  if (where !== "HEAD") {
    throw new UsageProblem(
      `Session ${id} is not merged into this checkout. Merge and push it, or pull, and try again.`,
    );
  }
  const { env } = terminal;
  const name = options.to === undefined ? await originOf(git, env) : repoNamed(options.to, env);
  if (!name) throw new UsageProblem("Name the repository on GitHub with --to owner/repo.");
  const repository = repositoryAt(env, name);
  const data = await fileIssues(repository, session, session.sha);
  print(terminal, screen("planning/issues", data), options.json && data);
}
