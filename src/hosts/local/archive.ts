import { closest } from "fastest-levenshtein";
import type { Git } from "../../adapters/git/git.ts";
import { readFolder } from "../../adapters/git/repo.ts";
import { UsageProblem } from "../../engine/errors.ts";
import type { Phased } from "../../engine/route.ts";
import { readSession, type Session } from "../../engine/session.ts";
import { PROTOCOLS } from "../../protocols/index.ts";
import type { Protocol } from "../../protocols/protocol.ts";

/** The branches of sessions, this repository's own first. */
export async function branches(
  git: Git,
  { branchOf }: Protocol,
): Promise<{ id: string; ref: string; commit: string; movedAt: Date }[]> {
  const patterns = [`refs/heads/${branchOf("*")}`, `refs/remotes/*/${branchOf("*")}`];
  const format = "--format=%(refname:lstrip=2) %(objectname) %(committerdate:iso-strict)";
  const refs = await git.run(["for-each-ref", format, ...patterns]);
  return refs
    .split("\n")
    .filter(Boolean)
    .map((line) => {
      const [ref = "", commit = "", at = ""] = line.split(" ");
      const id = ref.slice(ref.lastIndexOf(branchOf("")) + branchOf("").length);
      return { id, ref, commit, movedAt: new Date(at) };
    });
}

async function mergedIds(git: Git, { folderOf }: Protocol): Promise<string[]> {
  if (!(await git.resolve("HEAD"))) return [];
  const folders = await git.run(["ls-tree", "-d", "-z", "--name-only", "HEAD", "--", ".plans/"]);
  const prefix = folderOf("");
  return folders
    .split("\0")
    .flatMap((folder) => (folder.startsWith(prefix) ? folder.slice(prefix.length) : []));
}

export interface Named {
  protocol: Protocol;
  id: string;
}

export async function sessionsIn(git: Git, protocols = PROTOCOLS): Promise<Named[]> {
  const all: Named[] = [];
  for (const protocol of protocols) {
    const onBranches = (await branches(git, protocol)).map(({ id }) => id);
    const ids = [...new Set([...onBranches, ...(await mergedIds(git, protocol))])];
    for (const id of ids.sort((a, b) => a.localeCompare(b, "en", { numeric: true })))
      all.push({ protocol, id });
  }
  return all;
}

/** The session that a person means, by its id, its name, its branch or its folder. */
export async function lookUp(git: Git, typed: string, protocols = PROTOCOLS): Promise<Named> {
  const all = await sessionsIn(git, protocols);
  const wanted = typed.trim().replace(/^#|\/$/g, "");
  const found = all.find(({ protocol: { sessionOf, branchOf, folderOf }, id }) =>
    [id, sessionOf(id), branchOf(id), folderOf(id)].includes(wanted),
  );
  if (found) return found;
  const [usual] = protocols;
  const names = all.map(({ protocol, id }) => protocol.sessionOf(id));
  const hint =
    names.length > 0
      ? `Did you mean ${closest(wanted, names)}?`
      : `Start one with "plan-council ${usual?.name}", or fetch its branch.`;
  throw new UsageProblem(`There is no ${usual?.words.session} ${typed} in this repository. ${hint}`);
}

/** The branch that holds a session; "HEAD" once it is merged. */
export async function whereIs(git: Git, protocol: Protocol, id: string): Promise<string> {
  const branch = (await branches(git, protocol)).find((candidate) => candidate.id === id)?.ref;
  const onItsBranch = branch === (await git.run(["branch", "--show-current"]));
  return branch && (onItsBranch || !(await mergedIds(git, protocol)).includes(id)) ? branch : "HEAD";
}

export async function findSession<S extends Phased>(
  git: Git,
  protocol: Protocol<S>,
  id: string,
): Promise<{ session: Session<S>; where: string }> {
  const where = await whereIs(git, protocol, id);
  return { session: await sessionOnRef(git, protocol, id, where), where };
}

export async function sessionOnRef<S extends Phased>(
  git: Git,
  protocol: Protocol<S>,
  id: string,
  ref: string,
): Promise<Session<S>> {
  const sha = await git.resolve(ref);
  const session =
    sha && readSession({ sha, files: await readFolder(git, sha, protocol.folderOf(id)) }, protocol);
  if (session) return session;
  throw new UsageProblem(`${ref} has no files in ${protocol.folderOf(id)}, so it holds no such session.`);
}
