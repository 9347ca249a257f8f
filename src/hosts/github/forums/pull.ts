import { Comments } from "../../../adapters/github/comments.ts";
import type { Commented } from "../../../adapters/github/events.ts";
import { changesBeyond, lostBase } from "../../../adapters/github/facts.ts";
import { mergedPull, ownBranchOf } from "../../../adapters/github/pull.ts";
import { PullForum } from "../../../adapters/github/pull-forum.ts";
import { ConfigProblem } from "../../../config/config.ts";
import type { Phased } from "../../../engine/route.ts";
import type { Session } from "../../../engine/session.ts";
import { sessionOn } from "../../../protocols/index.ts";
import type { Protocol } from "../../../protocols/protocol.ts";
import { excludeAt } from "../../codebase.ts";
import { templates } from "../../templates.ts";
import { watchFacts } from "../facts.ts";
import { baseOf, type Host, pathsAt, peek } from "../host.ts";
import type { ForumKind } from "./kind.ts";

/** A session with a pull request of its own. An issue has one at a time: `42`, and then `42-2`. */
export const ownPull: ForumKind = {
  async *places(host, protocol, { issue: { number: issue }, cause }) {
    const tip = await baseOf(host);
    const { latest, inBase, hasBranch } = await sessionsOf(host, protocol, issue, tip.commit);
    for (let nth = latest; ; nth++) {
      const id = idOf(issue, nth);
      const mergedAt = (await mergedPull(host.repository, protocol.branchOf(id)))?.mergedAt;
      // A label from before the merge was meant for that session, however late it reaches us.
      if (mergedAt ? mergedAt < cause.at : inBase(id)) continue;
      const begun = hasBranch(id) ? await peek(host, protocol, id) : undefined;
      const isNew = begun && !mergedAt && !begun.run.handled.includes(cause.id);
      if (isNew && (await isStranded(host, protocol, id, begun))) continue;
      const earlier = Array.from({ length: nth - 1 }, (_, at) => idOf(issue, at + 1));
      const base = begun ? baseIn(protocol, begun) : tip;
      return yield { id, cause: cause.id, base, issue, onPull: false, previous: earlier.findLast(inBase) };
    }
  },

  async find(host, protocol, event) {
    const id = await sessionAt(host, protocol, event);
    const session = id === undefined ? undefined : await peek(host, protocol, id);
    return id === undefined || !session || event.comment.at < session.run.since ? protocol.absent : { id };
  },

  open(host, protocol, { id, base, issue }, trigger) {
    const folder = protocol.folderOf(id);
    return new PullForum(host.repository, {
      folder,
      label: host.config.label,
      templates,
      session: protocol.sessionOf(id),
      branch: protocol.branchOf(id),
      base: base.ref,
      signoff: host.config.signoff,
      issue: issue === undefined ? undefined : new Comments(host.repository, issue),
      onPull: trigger?.onOwnPull,
      interpret: watchFacts(host, protocol, { base, folder, issue }),
    });
  },
};

export function baseIn(protocol: Protocol, session: Session<Phased>): { ref: string; commit: string } {
  const { commit } = protocol.topic(session);
  return { ref: protocol.origin(session.state).ref ?? commit, commit };
}

const idOf = (issue: number, nth: number): string => (nth === 1 ? `${issue}` : `${issue}-${nth}`);

/** The number of an issue's newest session, counting branches, and folders merged at `base`. */
async function sessionsOf(
  host: Host,
  { branchOf, folderOf }: Protocol,
  issue: number,
  base: string,
): Promise<{ latest: number; inBase(id: string): boolean; hasBranch(id: string): boolean }> {
  const paths = await pathsAt(host, base);
  const branches = await host.repository.branchesFrom(branchOf(`${issue}`));
  const numbers = (names: string[], start: string): number[] =>
    names.flatMap((name) =>
      name.startsWith(start) ? Number(/^\d+(?=\/|$)/.exec(name.slice(start.length)) ?? 1) : [],
    );
  return {
    latest: Math.max(
      1,
      ...numbers(branches, branchOf(`${issue}-`)),
      ...numbers(paths, folderOf(`${issue}-`)),
    ),
    hasBranch: (id) => branches.includes(branchOf(id)),
    inBase: (id) => paths.some((path) => path.startsWith(`${folderOf(id)}/`)),
  };
}

/** The id that an issue's newest session has, if it has any. */
export async function newestSession(host: Host, protocol: Protocol, issue: number): Promise<string> {
  return idOf(issue, (await sessionsOf(host, protocol, issue, (await baseOf(host)).commit)).latest);
}

/** The session whose own pull request this is. */
export async function sessionOnPull(
  { repository }: Host,
  number: number,
): Promise<ReturnType<typeof sessionOn>> {
  const found = sessionOn((await ownBranchOf(repository, number)) ?? "");
  return found?.protocol.forum === "pull" ? found : undefined;
}

export async function sessionAt(
  host: Host,
  protocol: Protocol,
  { onPull, issue }: Commented,
): Promise<string | undefined> {
  if (!onPull) return newestSession(host, protocol, issue.number);
  const found = await sessionOnPull(host, issue.number);
  return found?.protocol === protocol ? found.id : undefined;
}

/** A session can never end once its base is lost, or has a config that is refused. A new label then starts afresh. */
async function isStranded(
  host: Host,
  protocol: Protocol,
  id: string,
  session: Session<Phased>,
): Promise<boolean> {
  const { repository, mirror } = host;
  const base = baseIn(protocol, session);
  if (await lostBase(repository, base, await repository.headOf(base.ref))) return true;
  if ((await changesBeyond(repository, base, session.sha, protocol.folderOf(id))).lostBase) return true;
  await mirror.fetch(base.commit);
  const problem = await excludeAt(mirror.git, base.commit).catch((error: unknown) => error);
  return problem instanceof ConfigProblem && protocol.route.next(session.state).length > 0;
}
