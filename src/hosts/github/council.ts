import { githubBranch } from "../../adapters/github/branch.ts";
import { commentForum } from "../../adapters/github/comment-forum.ts";
import { Comments } from "../../adapters/github/comments.ts";
import { type Posted, readDiscussion } from "../../adapters/github/discussion.ts";
import type { Commented } from "../../adapters/github/events.ts";
import {
  answerKey,
  type Convened,
  commentId,
  councilKey,
  councilsAmong,
  hear,
  type TrustedPost,
} from "../../adapters/github/hearing.ts";
import { keptIn } from "../../adapters/github/markers.ts";
import { rendererAt } from "../../adapters/github/renderer.ts";
import { advance, type Wake } from "../../engine/advance.ts";
import { Problem } from "../../engine/errors.ts";
import type { Heard } from "../../engine/forum.ts";
import type { Change } from "../../engine/protocol.ts";
import type { Session } from "../../engine/session.ts";
import { type CouncilCommand, councilCommand } from "../../protocols/council/commands.ts";
import { branchOf, folderOf, sessionOf } from "../../protocols/council/files.ts";
import { council } from "../../protocols/council/protocol.ts";
import { type CouncilReport, reportOf } from "../../protocols/council/report.ts";
import { State } from "../../protocols/council/state.ts";
import { briefChange } from "../../protocols/council/steps/brief.ts";
import { templates } from "../ports.ts";
import { type Advanced, type Host, peek, portsAt, type Result } from "./host.ts";
import { matterOf } from "./request.ts";

export type CouncilResult = Advanced<"council", CouncilReport>;

/** The issue or pull request that a council sits on. */
interface Venue {
  number: number;
  onPull: boolean;
}

/** The id of the council that a branch is for, if it is for one. */
export function councilIdOf(branch: string): string | undefined {
  return new RegExp(`^${branchOf("(\\d+-\\d+)")}$`).exec(branch)?.[1];
}

export function councilOf(host: Host, id: string): Promise<Session<State> | undefined> {
  return peek(host, { name: branchOf(id), folder: folderOf(id) }, State);
}

/** Starts the council that a comment asks for, or goes on with it if that comment has been here before. */
export async function convene(
  host: Host,
  event: Commented,
  question: string,
): Promise<CouncilResult | undefined> {
  const { repository } = host;
  const venue = { number: event.issue.number, onPull: event.onPull };
  const councils = await councilsAmong(repository, await commentsAt(host, venue));
  const known = councils.find(({ convenedBy }) => convenedBy === event.comment.id);
  if (known) return wakeCouncil(host, known.id, {});

  const { defaultBranch } = await repository.about();
  const start = await repository.headOf(defaultBranch);
  if (!start) throw new Problem(`There is no branch ${defaultBranch} to start the council's branch from.`);
  const cause = { id: commentId(event.comment.id), at: event.comment.at };
  // Two councils may be asked for at once. Whoever commits first has the number, and the other takes the next.
  for (let nth = 1; ; nth++) {
    const id = `${venue.number}-${nth}`;
    if (councils.some((other) => other.id === id)) continue;
    const change = async (): Promise<Change<State>> =>
      briefChange(id, await matterOf(host, event, question, start));
    const result = await advanceCouncil(
      host,
      { ...venue, id, convenedBy: event.comment.id, start },
      { opening: { cause, change, exclusive: true } },
    );
    if (result) return result;
  }
}

/** Advances a council that has begun. Undefined when there is none with this id. */
export async function wakeCouncil(
  host: Host,
  id: string,
  wake: Wake<State>,
): Promise<CouncilResult | undefined> {
  const session = await councilOf(host, id);
  const convenedBy = Number(session?.run.handled[0]?.replace(/^\D+/, ""));
  // One that was held on someone's own machine, and pushed, has no comment to show in.
  if (!session || !convenedBy) return undefined;
  const venue = { number: Number.parseInt(id, 10), onPull: session.state.matter.kind === "pull" };
  return advanceCouncil(host, { ...venue, id, convenedBy, start: session.sha }, wake);
}

/** Wakes the council that a command is for. One whose runner failed before it began can be resumed or stopped too. */
export async function address(
  host: Host,
  event: Commented,
  command: CouncilCommand,
): Promise<Exclude<Result, { kind: "plan" }> | undefined> {
  const { number } = event.issue;
  const comments = await commentsAt(host, { number, onPull: event.onPull });
  const councils = await councilsAmong(host.repository, comments);
  const id = addressee(councils, event.comment.id, command);
  const asked = (await unconvened(host, number, comments, "")).findLast((one) => one.id < event.comment.id);
  if (asked?.user && command.verb === "resume" && (!command.council || id === undefined)) {
    return convene(host, { ...event, sender: asked.user, comment: asked }, asked.slash?.rest ?? "");
  }
  if (asked && command.verb === "stop" && !command.council) {
    // This answers the request. The stop itself stands, in case that council is only slow to begin.
    const summary = templates.document({ template: "answers/withdrawn", data: {} });
    await new Comments(host.repository, number).say(answerKey(commentId(asked.id)), summary);
    return { kind: "answered", summary };
  }
  return id === undefined ? undefined : wakeCouncil(host, id, {});
}

/** The comments that ask for a council which has yet to show itself, and which no later council has replaced. */
export async function unconvened(
  { repository, config }: Host,
  number: number,
  comments: readonly Posted[],
  since: string,
): Promise<TrustedPost[]> {
  const councils = await councilsAmong(repository, comments);
  const heard = await hear(repository, comments, {
    since,
    allowedBots: config.allowed_bots,
    idOf: commentId,
  });
  return heard
    .filter(({ slash }) => slash?.name === "council" && councilCommand(slash.rest, number).verb === "convene")
    .filter(({ id }) => !councils.some(({ convenedBy }) => convenedBy >= id));
}

/** The council that a command is for: the one that it names, or else the latest that was convened before it. */
function addressee(
  councils: readonly Convened[],
  comment: number,
  { council: named }: CouncilCommand,
): string | undefined {
  return councils.findLast(({ id, convenedBy }) => (named ? id === named : convenedBy < comment))?.id;
}

async function commentsAt({ repository }: Host, { number, onPull }: Venue): Promise<Posted[]> {
  const discussion = await readDiscussion(repository, onPull ? { pull: number } : { issue: number });
  return [...discussion.onIssue, ...discussion.onPull];
}

async function advanceCouncil(
  host: Host,
  seat: Venue & Convened & { start: string },
  wake: Wake<State>,
): Promise<CouncilResult | undefined> {
  const { repository, config } = host;
  const { id, number, start } = seat;
  const renderer = { folder: folderOf(id), label: config.label, templates };
  const forum = commentForum(repository, {
    ...renderer,
    session: sessionOf(id),
    key: councilKey(id, seat.convenedBy),
    comments: new Comments(repository, number),
    read: (since) => commandsFor(host, seat, since),
  });
  const branch = githubBranch(repository, host.mirror, { name: branchOf(id), folder: folderOf(id), start });
  const { kind, acted, session } = await advance(
    council,
    portsAt(host, { session: sessionOf(id), branch, forum }),
    wake,
  );
  if (kind === "taken") return undefined;
  const report = reportOf(session);
  const { render } = await rendererAt(repository, session.sha, renderer, session.run.words);
  const summary = render({ template: "council/comment", data: report });
  return {
    kind: "council",
    report,
    summary,
    pull: seat.onPull ? number : undefined,
    busy: kind === "busy",
    acted,
  };
}

async function commandsFor(host: Host, seat: Venue & Convened, since: string): Promise<Heard> {
  const { repository, config } = host;
  await host.live.refresh();
  const comments = await commentsAt(host, seat);
  const councils = await councilsAmong(repository, comments);
  const heard = await hear(repository, comments, {
    since,
    allowedBots: config.allowed_bots,
    idOf: commentId,
  });
  const commands = heard.flatMap(({ id, by, at, slash }) => {
    if (slash?.name !== "council") return [];
    const command = councilCommand(slash.rest, seat.number);
    const { verb, text } = command;
    const ours = verb !== "convene" && verb !== "help" && addressee(councils, id, command) === seat.id;
    return ours ? { id: commentId(id), by, at, verb, text } : [];
  });
  return { commands, unrecorded: await keptIn(repository, comments, councilKey(seat.id, seat.convenedBy)) };
}
