import { imagesOn } from "../../adapters/github/attachments.ts";
import { githubBranch } from "../../adapters/github/branch.ts";
import { rendererAt } from "../../adapters/github/renderer.ts";
import { takesImages } from "../../adapters/models/catalog.ts";
import { advance, type Wake } from "../../engine/advance.ts";
import type { Ports } from "../../engine/ports.ts";
import type { Phased } from "../../engine/route.ts";
import type { Protocol, Report } from "../../protocols/protocol.ts";
import { portsFor } from "../ports.ts";
import { templates } from "../templates.ts";
import { requireDailyBudget } from "./daily-budget.ts";
import { oneComment } from "./forums/comment.ts";
import type { ForumKind, Place, Trigger } from "./forums/kind.ts";
import { baseIn, ownPull } from "./forums/pull.ts";
import { type Advanced, type Host, peek, sourceOf } from "./host.ts";
import { follow } from "./life/issues.ts";
import { requestOf } from "./request.ts";

export const FORUMS: Record<Protocol["forum"], ForumKind> = { pull: ownPull, comment: oneComment };

/** Starts the session that a trigger asks for, or goes on with it if it has begun. */
export async function start<S extends Phased, R extends Report>(
  host: Host,
  protocol: Protocol<S, R>,
  trigger: Trigger,
): Promise<Advanced<R> | undefined> {
  const { cause, commands } = trigger;
  for await (const place of FORUMS[protocol.forum].places(host, protocol, trigger)) {
    const change = async () => {
      await requireDailyBudget(host);
      return protocol.open(await requestOf(host, trigger, place));
    };
    const opening = { cause, change, exclusive: place.exclusive };
    const result = await advanceAt(host, protocol, place, { opening, commands }, trigger);
    if (result) return result;
  }
  return undefined;
}

/** Advances a session that has begun. Undefined when there is none with this id. */
export async function wake<S extends Phased, R extends Report>(
  host: Host,
  protocol: Protocol<S, R>,
  id: string,
  why: Wake<S> = {},
): Promise<Advanced<R> | undefined> {
  const session = await peek(host, protocol, id);
  if (!session) return undefined;
  const { issue, onPull = false } = protocol.origin(session.state);
  const place = { id, cause: session.run.handled[0] ?? "", base: baseIn(protocol, session), issue, onPull };
  return advanceAt(host, protocol, place, why);
}

export async function advanceAt<S extends Phased, R extends Report>(
  host: Host,
  protocol: Protocol<S, R>,
  place: Place,
  why: Wake<S>,
  trigger?: Trigger,
): Promise<Advanced<R> | undefined> {
  const { repository, mirror, config } = host;
  const { id, base } = place;
  const forum = FORUMS[protocol.forum].open(host, protocol, place, trigger);
  if (!forum) return undefined;
  const folder = protocol.folderOf(id);
  const where = {
    name: protocol.branchOf(id),
    folder,
    start: base.commit,
    allowedBots: config.allowed_bots,
    signoff: config.signoff,
  };
  const images: Ports["images"] = async (urls, models, signal) =>
    place.issue !== undefined && models.every(takesImages)
      ? imagesOn(repository, place.issue, urls, signal)
      : [];
  const own = {
    session: protocol.sessionOf(id),
    branch: githubBranch(repository, mirror, where),
    forum,
    images,
  };
  const ports = portsFor(host.runtime, config, own, sourceOf(host));

  const { kind, acted, session, surroundings } = await advance(protocol, ports, why);
  if (kind === "taken") return undefined;
  const { landing } = surroundings;
  if (landing?.kind === "merged" && protocol.origin(session.state).previous)
    await follow(host, id, landing.sha);
  const report = protocol.report(session, surroundings);
  const look = { folder, label: config.label, templates };
  const { render } = await rendererAt(repository, session.sha, look, session.run.words);
  return {
    kind: "session",
    report,
    headline: protocol.headline(report),
    landing,
    summary: render(protocol.view(session, surroundings).comment),
    pull: forum.pull?.number,
    busy: kind === "busy",
    acted,
  };
}
