import { createReadStream } from "node:fs";
import { lstat } from "node:fs/promises";
import { join } from "node:path";
import { text as textOf } from "node:stream/consumers";
import { type Git, openGit } from "../../adapters/git/git.ts";
import { localBranch } from "../../adapters/git/local-branch.ts";
import { type LocalPlace, localForum } from "../../adapters/git/local-forum.ts";
import { readCommitted } from "../../adapters/git/objects.ts";
import {
  CONFIG_BYTES_TO_READ,
  CONFIG_PATHS,
  Config,
  findConfig,
  type ReadFile,
} from "../../config/config.ts";
import { advance, type Outcome, type Wake } from "../../engine/advance.ts";
import { UsageProblem } from "../../engine/errors.ts";
import type { Command } from "../../engine/forum.ts";
import type { Protocol } from "../../engine/protocol.ts";
import type { State } from "../../protocols/planning/state.ts";
import { printable } from "../../text/index.ts";
import { portsFor, type Runtime, templates } from "../ports.ts";
import { findSession, type Shelf, sessionsIn } from "./archive.ts";

/** A repository on this machine. */
export interface Local {
  git: Git;
  config: Config;
  /** Where the config was found. */
  source: "work tree" | "HEAD" | undefined;
}

/** The config is the work tree's, so that it can be tried before it is committed. */
export async function openLocal(dir: string): Promise<Local> {
  const git = await openGit(dir);
  const { source, read } = await configSource(git);
  const config = await findConfig(read);
  return { git, config: config ?? Config.parse({}), source: config && source };
}

/** A sparse or bare clone has a config that no work tree holds. */
export async function configSource(git: Git): Promise<{ source: Local["source"]; read: ReadFile }> {
  const held = await Promise.all(CONFIG_PATHS.map((path) => isThere(git, path)));
  return git.dir !== git.gitDir && held.includes(true)
    ? { source: "work tree", read: (path) => readLocal(git, path) }
    : { source: "HEAD", read: (path) => readAtHead(git, path) };
}

/** The config for a session on this commit: the work tree's, or where that has none, the commit's own. */
export async function configAt({ git, config, source }: Local, commit: string): Promise<Config> {
  if (source === "work tree") return config;
  const read: ReadFile = (path) => readCommitted(git, commit, path, CONFIG_BYTES_TO_READ);
  const committed = (await findConfig(read, commit.slice(0, 8))) ?? config;
  // The commit's `exclude` applies in any case, so this one can be HEAD's.
  return source ? { ...committed, exclude: config.exclude } : committed;
}

/** A file of settings, from the work tree, or in a bare repository from HEAD. */
export async function readLocal(git: Git, path: string): Promise<string | undefined> {
  if (git.dir === git.gitDir) return readAtHead(git, path);
  if (!(await isThere(git, path))) return undefined;
  const file = createReadStream(join(git.dir, path), { end: CONFIG_BYTES_TO_READ });
  return textOf(file).catch((error: NodeJS.ErrnoException) => {
    throw new UsageProblem(
      error.code === "ENOENT"
        ? `${path} is a link that leads nowhere. Mend the link, or put a plain file in its place.`
        : `Cannot read ${path}: ${error.message}`,
    );
  });
}

/** Any other failure is left for the reading to report. */
function isThere(git: Git, path: string): Promise<boolean> {
  return lstat(join(git.dir, path)).then(
    () => true,
    (error: NodeJS.ErrnoException) => error.code !== "ENOENT",
  );
}

async function readAtHead(git: Git, path: string): Promise<string | undefined> {
  const head = await git.resolve("HEAD");
  return head && readCommitted(git, head, path, CONFIG_BYTES_TO_READ);
}

export async function baseOf(
  { git, config }: Pick<Local, "git" | "config">,
  asked: string | undefined,
): Promise<State["base"]> {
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
  local: Local,
  { protocol, shelf, id, name }: LocalSession<S>,
  base: LocalPlace["base"],
  wake: Wake<S>,
  runtime: Runtime,
): Promise<Outcome<S>> {
  const { git } = local;
  const config = await configAt(local, base.commit);
  const forum = await localForum(git, { folder: shelf.folderOf(id), base }, async ({ verb }, answer) => {
    const message = templates.document(answer).trim();
    // Saying any of these twice does no harm, so a script may.
    const harmless =
      verb === "stop" || verb === "resume" || answer.template === "planning/answers/nothing-to-accept";
    if (!harmless) throw new UsageProblem(message);
    runtime.report({ kind: "warning", message });
  });
  const branch = localBranch(git, {
    name: shelf.branchOf(id),
    folder: shelf.folderOf(id),
    base: base.commit,
    allowedBots: config.allowed_bots,
  });
  const roots = [...runtime.roots, git.dir];
  const ports = portsFor(
    { ...runtime, roots },
    config,
    { session: name, branch, forum },
    { exclude: () => config.exclude, gitWith: async () => git },
  );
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
