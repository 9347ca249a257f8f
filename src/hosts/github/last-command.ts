import { distance } from "fastest-levenshtein";
import type { Discussion } from "../../adapters/github/discussion.ts";
import { answerKey, commentId, lineId, reviewId } from "../../adapters/github/hearing.ts";
import { markerOf } from "../../adapters/github/markers.ts";
import type { Facts } from "../../engine/forum.ts";
import { commandIn } from "../../protocols/index.ts";
import { type Protocol, steers } from "../../protocols/protocol.ts";
import type { Host } from "./host.ts";

/** A maintainer's latest try at steering. Unlike a command, it is still there once it has been answered. */
export async function lastCommandIn(
  { repository, config }: Host,
  protocol: Protocol,
  discussion: Discussion,
  since: string,
): Promise<Facts["lastCommand"]> {
  const { onIssue, onPull, inReviews, threads } = discussion;
  const all = [
    ...[...onIssue, ...onPull].map((post) => ({ ...post, key: commentId(post.id) })),
    ...inReviews.map((post) => ({ ...post, key: reviewId(post.id) })),
    ...threads.flatMap(({ comments }) => comments.map((post) => ({ ...post, key: lineId(post.id) }))),
  ];
  const answered = new Set(all.map(({ body }) => markerOf(body)));
  for (const { key, user, at, editedAt, body } of all.sort(
    (a, b) => b.at.localeCompare(a.at) || b.id - a.id,
  )) {
    const verb = at < since || markerOf(body) ? undefined : attemptIn(protocol, body);
    if (!user || verb === undefined || !(await repository.trusts(user, config.allowed_bots))) continue;
    // An answered comment is never read again, so mending its text does not make it a command.
    return { id: key, by: user.login, verb: editedAt && answered.has(answerKey(key)) ? "" : verb };
  }
  return undefined;
}

/** A slash, a mention or code style before a name and a verb, at a line's start or as a comment's last words. */
const NEAR_COMMAND =
  /^[ \t]*`?[/\\@] ?([a-z_-]{3,20})[: ]*([a-z]{0,20})|(?<=[.!,] )\/([a-z]{3,20}) ([a-z]{3,20})\W*$(?!\n)/gim;

/**
 * The verb with which a comment tries to steer: "" if it is mistyped, in the command's own name too.
 * Undefined for any other comment, such as one that asks for help.
 */
export function attemptIn(protocol: Protocol, comment: string): string | undefined {
  const command = commandIn(comment);
  if (command) {
    const verb = command.protocol === protocol ? command.slash.verb : "help";
    return verb === "" || steers(protocol, verb) ? verb : undefined;
  }
  const verbs = ["stop", ...Object.keys(protocol.verbs)];
  const meant = verbs.flatMap((verb) => [protocol.name + verb, `plancouncil${verb}`]);
  const isNear = (typed: string): boolean =>
    typed === "stop" || meant.some((word) => distance(typed.replace(/[_-]/g, ""), word) <= 2);
  const prose = comment.toLowerCase().replace(/^(```|~~~)[\s\S]*?^\1/gm, "");
  for (const [, a, b, c, d] of prose.matchAll(NEAR_COMMAND)) {
    const [first = "", second = ""] = a ? [a, b] : [c, d];
    if (isNear(first) || isNear(first + second)) return "";
  }
  return undefined;
}
