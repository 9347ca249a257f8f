import type { Git } from "../adapters/git/git.ts";
import { readFolder } from "../adapters/git/repo.ts";
import { RECORDS } from "../engine/repo.ts";
import { readSession, type Session } from "../engine/session.ts";
import { folderOf } from "../protocols/planning/files.ts";
import { type Planned, plannedIn } from "../protocols/planning/planned.ts";
import { planning } from "../protocols/planning/protocol.ts";
import type { State } from "../protocols/planning/state.ts";

/** A merged plan in its newest revision. */
export interface Current extends Planned {
  /** A later plan for the same issue that was made afresh, and so has other steps. */
  supersededBy: string | undefined;
}

/** The plans that have been merged into one commit. */
export class MergedPlans {
  readonly #git: Git;
  readonly commit: string;
  readonly #sessions = new Map<string, Promise<Session<State> | undefined>>();
  #ids: Promise<string[]> | undefined;

  constructor(git: Git, commit: string) {
    this.#git = git;
    this.commit = commit;
  }

  ids(): Promise<string[]> {
    const prefix = folderOf("");
    this.#ids ??= this.#git
      .run(["ls-tree", "-d", "-z", "--name-only", "--full-tree", this.commit, "--", `${RECORDS}/`])
      .then((listed) =>
        listed.split("\0").flatMap((path) => (path.startsWith(prefix) ? path.slice(prefix.length) : [])),
      );
    return this.#ids;
  }

  async session(id: string): Promise<Session<State> | undefined> {
    if (!(await this.ids()).includes(id)) return undefined;
    const sha = this.commit;
    const read =
      this.#sessions.get(id) ??
      readFolder(this.#git, sha, folderOf(id)).then((files) => readSession({ sha, files }, planning));
    this.#sessions.set(id, read);
    return read;
  }

  /** This session and all that have followed from it, oldest first. */
  async from(id: string): Promise<Session<State>[]> {
    const first = await this.session(id);
    const line = first ? [first] : [];
    // A session's id begins as that of the one before it does, so the others need not be read.
    const kin = (await this.ids()).filter((other) => other.startsWith(`${id.split("-")[0]}-`));
    for (const other of kin.sort((a, b) => a.localeCompare(b, "en", { numeric: true }))) {
      const next = other === id ? undefined : await this.session(other);
      if (next && line.some(({ state }) => state.id === next.state.previous)) line.push(next);
    }
    return line;
  }

  /** The sessions that this one has followed, newest first. */
  async before({ state: { id, previous } }: Session<State>): Promise<Session<State>[]> {
    const line: Session<State>[] = [];
    for (let last = previous; last && last !== id && line.every(({ state }) => state.id !== last); ) {
      const session = await this.session(last);
      if (session) line.push(session);
      last = session?.state.previous ?? null;
    }
    return line;
  }

  /** Undefined if no plan with this id has been merged. */
  async current(id: string): Promise<Current | undefined> {
    const line = await this.from(id);
    const revised = line.findLast(({ state }) => state.id === id || state.inherits.includes(id));
    const last = line.at(-1);
    return revised && { ...plannedIn(revised), supersededBy: last === revised ? undefined : last?.state.id };
  }
}
