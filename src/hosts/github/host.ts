import type { Mirror } from "../../adapters/git/mirror.ts";
import { listTree } from "../../adapters/git/tree.ts";
import { githubBranch } from "../../adapters/github/branch.ts";
import type { Connection } from "../../adapters/github/client.ts";
import type { Base } from "../../adapters/github/facts.ts";
import type { Repository } from "../../adapters/github/repository.ts";
import { type Config, ConfigProblem } from "../../config/config.ts";
import { UsageProblem } from "../../engine/errors.ts";
import type { Landing } from "../../engine/forum.ts";
import type { Phased } from "../../engine/route.ts";
import { readSession, type Session } from "../../engine/session.ts";
import type { Headline, Protocol, Report } from "../../protocols/protocol.ts";
import type { Runtime, Source } from "../ports.ts";
import { LiveConfig } from "./live-config.ts";

export interface GitHubRuntime extends Runtime {
  connection: Connection;
  /** Where this repository's commits are fetched to. */
  mirrorOf(cloneUrl: string): Promise<Mirror>;
}

/** What a runner left of a session. */
export interface Advanced<R extends Report = Report> {
  kind: "session";
  report: R;
  headline: Headline;
  landing: Landing | undefined;
  /** The session's comment. */
  summary: string;
  pull: number | undefined;
  /** Another runner has the session, and this one left it alone. */
  busy: boolean;
  /** It met a new command or ran a step, rather than only publishing. */
  acted: boolean;
}

export type Result =
  | { kind: "ignored"; why: string }
  /** A command that needed only a reply, which may be that it `failed`. */
  | { kind: "answered"; summary: string; failed?: string | null }
  | Advanced;

/** One repository on GitHub, for the length of one wake-up. */
export interface Host {
  runtime: GitHubRuntime;
  repository: Repository;
  /** As it was when we woke. */
  config: Config;
  live: LiveConfig;
  mirror: Mirror;
}

export async function hostOf(
  repository: Repository,
  config: Config | ConfigProblem,
  runtime: GitHubRuntime,
): Promise<Host> {
  if (config instanceof ConfigProblem) throw config;
  return {
    runtime,
    repository,
    config,
    live: new LiveConfig(repository, config),
    mirror: await runtime.mirrorOf((await repository.about()).cloneUrl),
  };
}

export function sourceOf({ live, mirror }: Host): Source {
  return { exclude: () => live.exclude(), gitWith: (commit) => mirror.fetch(commit).then(() => mirror.git) };
}

/** Every path at a commit, hidden or not. It is for our own bookkeeping, and never for a model. */
export async function pathsAt({ mirror }: Host, commit: string): Promise<string[]> {
  await mirror.fetch(commit);
  return (await listTree(mirror.git, commit)).map(({ path }) => path);
}

/** The branch that plans are made for and merged into, as it stands now. */
export async function baseOf({ repository, config }: Pick<Host, "repository" | "config">): Promise<Base> {
  const ref = config.base ?? (await repository.about()).defaultBranch;
  const commit = await repository.headOf(ref);
  if (!commit) throw new UsageProblem(`There is no branch ${ref}. Create it, or change base in the config.`);
  return { ref, commit };
}

/** A session as it stands, for a look that commits nothing. */
export async function peek<S extends Phased>(
  { repository, mirror }: Host,
  protocol: Protocol<S>,
  id: string,
  at?: string,
): Promise<Session<S> | undefined> {
  const where = { name: protocol.branchOf(id), folder: protocol.folderOf(id), start: "" };
  const snapshot = await githubBranch(repository, mirror, where).load(at);
  return snapshot && readSession(snapshot, protocol);
}
