import type { ZodType } from "zod";
import type { Mirror } from "../../adapters/git/mirror.ts";
import { listTree } from "../../adapters/git/objects.ts";
import { githubBranch } from "../../adapters/github/branch.ts";
import type { Connection } from "../../adapters/github/client.ts";
import type { Posted } from "../../adapters/github/discussion.ts";
import { markerOf } from "../../adapters/github/markers.ts";
import type { Repository, User } from "../../adapters/github/repository.ts";
import { type Config, ConfigProblem } from "../../config/config.ts";
import { UsageProblem } from "../../engine/errors.ts";
import type { Ports } from "../../engine/ports.ts";
import { readSession, type Session } from "../../engine/session.ts";
import type { CouncilReport } from "../../protocols/council/report.ts";
import type { Report } from "../../protocols/planning/report.ts";
import type { State } from "../../protocols/planning/state.ts";
import type { Remark } from "../../protocols/request.ts";
import { portsFor, type Runtime } from "../ports.ts";
import { LiveConfig } from "./live-config.ts";

export interface GitHubRuntime extends Runtime {
  connection: Connection;
  /** Where this repository's commits are fetched to. */
  mirrorOf(cloneUrl: string): Promise<Mirror>;
}

export interface Advanced<K, R> {
  kind: K;
  report: R;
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
  /** A command that needed only a reply. */
  | { kind: "answered"; summary: string }
  | Advanced<"plan", Report>
  | Advanced<"council", CouncilReport>;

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

/** Every path at a commit, hidden or not. It is for our own bookkeeping, and never for a model. */
export async function pathsAt({ mirror }: Host, commit: string): Promise<string[]> {
  await mirror.fetch(commit);
  return (await listTree(mirror.git, commit)).map(({ path }) => path);
}

/** The branch that plans are made for and merged into, as it stands now. */
export async function baseOf({
  repository,
  config,
}: Pick<Host, "repository" | "config">): Promise<State["base"]> {
  const ref = config.base ?? (await repository.about()).defaultBranch;
  const commit = await repository.headOf(ref);
  if (!commit) throw new UsageProblem(`There is no branch ${ref}. Create it, or change base in the config.`);
  return { ref, commit };
}

/** A session as it stands, for a look that commits nothing. */
export async function peek<S>(
  { repository, mirror }: Host,
  where: { name: string; folder: string },
  schema: ZodType<S>,
  at?: string,
): Promise<Session<S> | undefined> {
  const snapshot = await githubBranch(repository, mirror, { ...where, start: "" }).load(at);
  return snapshot && readSession(snapshot, schema);
}

export function portsAt(host: Host, own: Pick<Ports, "session" | "branch" | "forum">): Ports {
  return portsFor(host.runtime, host.config, own, {
    exclude: () => host.live.exclude(),
    async gitWith(commit) {
      await host.mirror.fetch(commit);
      return host.mirror.git;
    },
  });
}

/** A remark with its author's standing. */
export async function remarkOf(
  { repository, config }: Host,
  user: User | null,
  text: string | null | undefined,
): Promise<Remark> {
  const maintainer = user !== null && (await repository.trusts(user, config.allowed_bots));
  return { by: user?.login ?? "ghost", maintainer, text: text ?? "" };
}

/** What people had said by a certain time. Comments written or edited since, ours, and unlisted bots' are left out. */
export async function remarksAt(host: Host, comments: readonly Posted[], at: string): Promise<Remark[]> {
  const remarks: Remark[] = [];
  for (const comment of comments) {
    if ((comment.editedAt ?? comment.at) > at || markerOf(comment.body)) continue;
    const remark = await remarkOf(host, comment.user, comment.body);
    if (comment.user?.type !== "Bot" || remark.maintainer) remarks.push(remark);
  }
  return remarks;
}
