import { closest } from "fastest-levenshtein";
import type { ZodType } from "zod";
import type { Git } from "../../adapters/git/git.ts";
import { readFolder } from "../../adapters/git/repo.ts";
import { UsageProblem } from "../../engine/errors.ts";
import { readSession, type Session } from "../../engine/session.ts";
import * as councilFiles from "../../protocols/council/files.ts";
import { State as CouncilState } from "../../protocols/council/state.ts";
import * as planFiles from "../../protocols/planning/files.ts";
import { State as PlanState } from "../../protocols/planning/state.ts";

/** Where one protocol's sessions are kept in a repository. */
export interface Shelf<S> {
  branchOf(id: string): string;
  folderOf(id: string): string;
  state: ZodType<S>;
}

export const PLANS: Shelf<PlanState> = { ...planFiles, state: PlanState };
export const COUNCILS: Shelf<CouncilState> = { ...councilFiles, state: CouncilState };

/** The branches of sessions, this repository's own first. */
export async function branches(
  git: Git,
  { branchOf }: Shelf<unknown>,
): Promise<{ id: string; ref: string }[]> {
  const patterns = [`refs/heads/${branchOf("*")}`, `refs/remotes/*/${branchOf("*")}`];
  const refs = await git.run(["for-each-ref", "--format=%(refname:lstrip=2)", ...patterns]);
  return refs
    .split("\n")
    .filter(Boolean)
    .map((ref) => ({ ref, id: ref.slice(ref.lastIndexOf(branchOf("")) + branchOf("").length) }));
}

async function mergedIds(git: Git, { folderOf }: Shelf<unknown>): Promise<string[]> {
  if (!(await git.resolve("HEAD"))) return [];
  const folders = await git.run(["ls-tree", "-d", "-z", "--name-only", "HEAD", "--", ".plans/"]);
  const prefix = folderOf("");
  return folders
    .split("\0")
    .flatMap((folder) => (folder.startsWith(prefix) ? folder.slice(prefix.length) : []));
}

export async function sessionIds(git: Git, shelf: Shelf<unknown>): Promise<string[]> {
  const ids = new Set([
    ...(await branches(git, shelf)).map(({ id }) => id),
    ...(await mergedIds(git, shelf)),
  ]);
  return [...ids].sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
}

export interface Named {
  kind: "plan" | "council";
  id: string;
  /** What tells it from a session of the other kind with the same id. */
  name: string;
}

export async function sessionsIn(git: Git): Promise<Named[]> {
  return [
    ...(await sessionIds(git, PLANS)).map((id) => ({ kind: "plan" as const, id, name: id })),
    ...(await sessionIds(git, COUNCILS)).map((id) => ({
      kind: "council" as const,
      id,
      name: councilFiles.sessionOf(id),
    })),
  ];
}

/** The session that a person means, by its id, its branch or its folder. */
export async function lookUp(git: Git, typed: string, kind?: Named["kind"]): Promise<Named> {
  const all = (await sessionsIn(git)).filter((session) => kind === undefined || session.kind === kind);
  const wanted = typed.trim().replace(/^#|\/$/g, "");
  const found = all.find(({ kind, id, name }) => {
    const shelf = kind === "plan" ? PLANS : COUNCILS;
    return [id, name, shelf.branchOf(id), shelf.folderOf(id)].includes(wanted);
  });
  if (found) return found;
  const hint =
    all.length > 0
      ? `Did you mean ${closest(
          wanted,
          all.map(({ name }) => name),
        )}?`
      : `Start one with "plan-council ${kind ?? "plan"}", or fetch its branch.`;
  throw new UsageProblem(
    `There is no ${kind === "council" ? kind : "session"} ${typed} in this repository. ${hint}`,
  );
}

export interface Found<S> {
  session: Session<S>;
  /** The branch that holds it; "HEAD" once it is merged. */
  where: string;
}

export async function whereIs(git: Git, shelf: Shelf<unknown>, id: string): Promise<string> {
  const branch = (await branches(git, shelf)).find((candidate) => candidate.id === id)?.ref;
  const onItsBranch = branch === (await git.run(["branch", "--show-current"]));
  return branch && (onItsBranch || !(await mergedIds(git, shelf)).includes(id)) ? branch : "HEAD";
}

export async function findSession<S>(git: Git, shelf: Shelf<S>, id: string): Promise<Found<S>> {
  const where = await whereIs(git, shelf, id);
  const sha = await git.resolve(where);
  const session =
    sha && readSession({ sha, files: await readFolder(git, sha, shelf.folderOf(id)) }, shelf.state);
  if (session) return { session, where };
  throw new UsageProblem(`${where} has no files in ${shelf.folderOf(id)}, so it holds no such session.`);
}
