import { UsageProblem } from "../../engine/errors.ts";
import { fileIssues } from "../../hosts/github/step-issues.ts";
import { findSession, lookUp, type Named, PLANS } from "../../hosts/local/archive.ts";
import { type Order, openLocal } from "../../hosts/local/host.ts";
import { addressLocally } from "../../hosts/local/local-council.ts";
import { commandLocally } from "../../hosts/local/local-plan.ts";
import { originOf, repoNamed } from "../addresses.ts";
import { repositoryAt } from "../github.ts";
import { adjourn } from "./council.ts";
import { conclude } from "./plan.ts";
import { modelIfNeeded, print, type RepoOptions, type Terminal, withRuntime } from "./terminal.ts";

/** Gives a command to a session. `kind` is left out for one that plans and councils both take. */
export async function steer(
  terminal: Terminal,
  typed: string,
  order: Order,
  options: RepoOptions,
  kind?: Named["kind"],
): Promise<number> {
  const local = await openLocal(options.repo);
  const found = await lookUp(local.git, typed, kind);
  const model = ["stop", "accept", "decide"].includes(order.verb) ? modelIfNeeded(terminal) : undefined;
  return found.kind === "plan"
    ? conclude(
        terminal,
        await withRuntime(terminal, (runtime) => commandLocally(local, found.id, order, runtime), model),
        options,
      )
    : adjourn(
        terminal,
        await withRuntime(terminal, (runtime) => addressLocally(local, found.id, order, runtime), model),
        options,
      );
}

export async function issues(
  terminal: Terminal,
  typed: string,
  options: RepoOptions & { to?: string },
): Promise<void> {
  const { git } = await openLocal(options.repo);
  const { id } = await lookUp(git, typed, "plan");
  const { session, where } = await findSession(git, PLANS, id);
  if (where !== "HEAD") {
    throw new UsageProblem(
      `Session ${id} is not merged into this checkout. Merge and push it, or pull, and try again.`,
    );
  }
  const { env } = terminal;
  const name = options.to === undefined ? await originOf(git, env) : repoNamed(options.to, env);
  if (!name) throw new UsageProblem("Name the repository on GitHub with --to owner/repo.");
  const repository = repositoryAt(env, name);
  print(terminal, options.json, "planning/issues", await fileIssues(repository, session, session.sha));
}
