import { createReadStream } from "node:fs";
import { join } from "node:path";
import { text as textOf } from "node:stream/consumers";
import { type Git, openGit } from "../adapters/git/git.ts";
import { localBranch } from "../adapters/git/local-branch.ts";
import { type LocalPlace, localForum } from "../adapters/git/local-forum.ts";
import { repoAt } from "../adapters/git/repo.ts";
import { CONFIG_BYTES_TO_READ, type Config, loadConfig } from "../config.ts";
import { advance, type Outcome, type Wake } from "../engine/advance.ts";
import { UsageProblem } from "../engine/errors.ts";
import type { Command } from "../engine/forum.ts";
import type { Protocol } from "../engine/protocol.ts";
import { printable } from "../engine/text/index.ts";
import type { State } from "../planning/state.ts";
import { findSession, type Shelf, sessionsIn } from "./archive.ts";
import { portsFor, type Runtime, templates, visibleRepo } from "./ports.ts";

/** A repository on this machine. */
export interface Local {
  git: Git;
  config: Config;
}

/** The config is the work tree's, so that it can be tried before it is committed. */
export async function openLocal(dir: string): Promise<Local> {
  const git = await openGit(dir);
  return { git, config: await loadConfig((path) => readLocal(git, path)) };
}

/** A file of settings, from the work tree or else from HEAD. */
export async function readLocal(git: Git, path: string): Promise<string | undefined> {
  if (git.dir === git.gitDir) {
    const head = await git.resolve("HEAD");
    return head && committedConfig(git, head, path);
  }
  const file = createReadStream(join(git.dir, path), { end: CONFIG_BYTES_TO_READ });
  return textOf(file).catch((error: NodeJS.ErrnoException) => {
    if (error.code === "ENOENT") return undefined;
    throw new UsageProblem(`Cannot read ${path}: ${error.message}`);
  });
}

/** A file that is there but cannot be read must not pass for none, or its `exclude` would be lost. */
async function committedConfig(git: Git, commit: string, path: string): Promise<string | undefined> {
  const repo = repoAt(git, commit, (other) => other !== path);
  const text = await repo.read(path);
  if (text !== undefined || (await repo.entries()).length === 0) return text;
  throw new UsageProblem(`${path} is a link, too large or not UTF-8. Commit it as a plain UTF-8 file.`);
}

export async function baseOf({ git, config }: Local, asked: string | undefined): Promise<State["base"]> {
  const ref = asked ?? config.base ?? "HEAD";
  const commit = (await git.resolve(ref)) ?? (asked ? undefined : await git.resolve(`origin/${ref}`));
  if (!commit) {
    throw new UsageProblem(
      ref === "HEAD"
        ? "The repository has no commits yet. Make a first commit to plan against."
        : `There is no branch, tag or commit "${ref}". Give one with --base.`,
    );
  }
  return { ref: ref === "HEAD" ? (await git.run(["branch", "--show-current"])) || commit : ref, commit };
}

export async function whoAmI(git: Git): Promise<string> {
  return git.run(["config", "--default", "a maintainer", "user.name"]);
}

/** One session in a repository on this machine. */
export interface LocalSession<S extends object> {
  protocol: Protocol<S>;
  shelf: Shelf<S>;
  id: string;
  /** Its name in the commit trailers. */
  name: string;
}

export async function advanceLocally<S extends object>(
  { git, config }: Local,
  { protocol, shelf, id, name }: LocalSession<S>,
  base: LocalPlace["base"],
  wake: Wake<S>,
  runtime: Runtime,
): Promise<Outcome<S>> {
  const forum = await localForum(git, { folder: shelf.folderOf(id), base }, async ({ verb }, answer) => {
    const message = templates.document(answer).trim();
    // Saying any of these twice does no harm, so a script may.
    const harmless = verb === "stop" || verb === "resume" || answer.template === "answers/nothing-to-accept";
    if (!harmless) throw new UsageProblem(message);
    runtime.report({ kind: "warning", message });
  });
  const ports = portsFor({ ...runtime, roots: [...runtime.roots, git.dir] }, config, {
    session: name,
    branch: localBranch(git, {
      name: shelf.branchOf(id),
      folder: shelf.folderOf(id),
      base: base.commit,
      allowedBots: config.allowed_bots,
    }),
    forum,
    repoAt: async (commit) => visibleRepo(git, commit, config),
  });
  return advance(protocol, ports, wake);
}

export type Order = Pick<Command, "verb" | "text">;

/** Obeys one command. A local lease can only be that of a process that died, or is about to lose it. */
export async function obeyLocally<S extends object>(
  local: Local,
  sitting: LocalSession<S>,
  order: Order,
  runtime: Runtime,
): Promise<Outcome<S>> {
  const { protocol, shelf, id, name } = sitting;
  const { session, where } = await findSession(local.git, shelf, id);
  if (where !== shelf.branchOf(id)) {
    throw new UsageProblem(
      where === "HEAD"
        ? `Session ${name} is merged, and so read-only. Start a new one with "plan-council ${protocol.name}".`
        : `Session ${name} has no local branch. Make one with "git branch ${shelf.branchOf(id)} ${where}".`,
    );
  }
  const command = {
    ...order,
    id: `cli-${session.run.handled.length}`,
    by: await whoAmI(local.git),
    at: runtime.clock.now().toISOString(),
  };
  return advanceLocally(
    local,
    sitting,
    protocol.topic(session),
    { commands: [command], takeOver: true },
    runtime,
  );
}

/** Plans and councils draw on one set of ids, so that an id alone names either. */
export async function newId(git: Git, asked: string | undefined, now: string): Promise<string> {
  const taken = (await sessionsIn(git)).map(({ id }) => id);
  if (asked === undefined) {
    const day = now.slice(0, 10).replaceAll("-", "");
    let nth = 1;
    while (taken.includes(`${day}-${nth}`)) nth++;
    return `${day}-${nth}`;
  }
  if (!/^[\p{L}\p{N}][\p{L}\p{N}_-]{0,63}$/u.test(asked)) {
    throw new UsageProblem(
      `"${asked}" cannot be an id. Use up to 64 letters, digits, hyphens and underscores.`,
    );
  }
  if (taken.includes(asked)) {
    throw new UsageProblem(
      `Session ${asked} exists. Continue it with "plan-council resume ${asked}", or choose another --id.`,
    );
  }
  return asked;
}

export function titleOf(brief: string): string {
  const [first = ""] = printable(brief).trim().split("\n");
  const characters = [...first.replace(/^#+\s+/, "")];
  return characters.length <= 100 ? characters.join("") : `${characters.slice(0, 99).join("")}…`;
}
