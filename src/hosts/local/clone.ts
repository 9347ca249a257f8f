import { createReadStream } from "node:fs";
import { lstat } from "node:fs/promises";
import { join } from "node:path";
import { text as textOf } from "node:stream/consumers";
import { type Git, openGit } from "../../adapters/git/git.ts";
import { readCommitted } from "../../adapters/git/objects.ts";
import {
  CONFIG_BYTES_TO_READ,
  CONFIG_PATHS,
  Config,
  findConfig,
  type ReadFile,
  rosterProblem,
} from "../../config/config.ts";
import { UsageProblem } from "../../engine/errors.ts";
import { seatName } from "../../protocols/planning/personas.ts";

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
): Promise<{ ref: string; commit: string }> {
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

export function withRoster(config: Config, specialists: readonly string[] | undefined): Config {
  if (!specialists) return config;
  const names = [...new Set(specialists.map(seatName))];
  const problem = rosterProblem(names, config);
  if (problem) throw new UsageProblem(`--specialists: ${problem}`);
  return { ...config, specialists: names };
}
