import { Comments } from "../../adapters/github/comments.ts";
import type { Commented } from "../../adapters/github/events.ts";
import { answerKey, commentId, earlyKey } from "../../adapters/github/hearing.ts";
import { type Doc, doc } from "../../engine/templates.ts";
import { REQUESTS } from "../../protocols/planning/commands.ts";
import { planning } from "../../protocols/planning/protocol.ts";
import { AMENDING } from "../../protocols/planning/sequel.ts";
import type { Protocol, Slash } from "../../protocols/protocol.ts";
import { templates } from "../templates.ts";
import { sessionAt, sessionOnPull } from "./forums/pull.ts";
import { type Advanced, type Host, peek, type Result } from "./host.ts";
import { amend } from "./life/amend.ts";
import { request } from "./life/requests.ts";
import { FORUMS, start, wake } from "./sessions.ts";

/**
 * A trusted person gave a command. This only finds the session that it is for: the session reads the
 * command for itself, so it makes no difference which runner gets there first.
 */
export async function steer(host: Host, protocol: Protocol, event: Commented, slash: Slash): Promise<Result> {
  const outcome = slash.refusal ?? (await obey(host, protocol, event, slash));
  if ("kind" in outcome) return outcome;
  const summary = templates.document(outcome, {}, { label: host.config.label });
  const { id } = event.comment;
  // The issue's next session may be starting just now, and must still hear it.
  const early = protocol.forum === "pull" && !event.onPull && isUnheard(protocol, outcome);
  await new Comments(host.repository, event.issue.number).say(
    early ? earlyKey(id) : answerKey(commentId(id)),
    summary,
  );
  // A mistyped command holds the merge, which may be under way in a queue.
  if (slash.verb === "") await lookAgain(host, protocol, event);
  return { kind: "answered", summary };
}

const isUnheard = ({ absent }: Protocol, answer: Doc): boolean =>
  answer === absent || answer.template === "answers/merged";

/** A plan also takes requests, which need no session, and amendments after its session has ended. */
async function obey(host: Host, protocol: Protocol, event: Commented, slash: Slash): Promise<Result | Doc> {
  if (protocol !== planning) return deliver(host, protocol, event, slash);
  if (REQUESTS.includes(slash.verb)) return request(host, event, slash);
  const outcome = await deliver(host, protocol, event, slash);
  const amends =
    "template" in outcome && isUnheard(protocol, outcome) && [...AMENDING, "resume"].includes(slash.verb);
  const amended = amends ? await amend(host, event, slash) : undefined;
  if (amended && "busy" in amended && amended.busy && slash.verb === "resume")
    await sayBusy(host, protocol, event, slash, amended);
  return amended ?? outcome;
}

/** Has a session with a gate look at it, and run no step. */
export async function lookAgain(host: Host, protocol: Protocol, event: Commented): Promise<void> {
  const id = protocol.forum === "pull" ? await sessionAt(host, protocol, event) : undefined;
  if (id !== undefined) await wake(host, protocol, id, { publishOnly: true });
}

async function deliver(
  host: Host,
  protocol: Protocol,
  event: Commented,
  slash: Slash,
): Promise<Result | Doc> {
  const { issue, onPull, sender, comment } = event;
  const cause = { id: commentId(comment.id), at: comment.at };
  const ownsPull = protocol.forum === "pull";
  if (slash.verb === "start" && ownsPull && onPull) return doc("answers/help", { typed: "", meant: null });
  // Like the label, it goes on with a session that has begun.
  const commands = ownsPull ? [{ ...cause, by: sender.login, verb: "resume", text: "" }] : [];
  const found =
    slash.verb === "start"
      ? { start: { issue, onPull, sender, cause, commands, comment: { id: comment.id, text: slash.text } } }
      : await FORUMS[protocol.forum].find(host, protocol, event, slash);
  if ("template" in found) return found;
  const result =
    "kind" in found
      ? found
      : await ("id" in found ? wake(host, protocol, found.id) : start(host, protocol, found.start));
  if (!result) return protocol.absent;
  const ran = result.kind === "session" ? result : undefined;
  if (onPull && ran?.pull !== undefined && ran.pull !== issue.number)
    return doc("answers/elsewhere", { pull: ran.pull });
  if (ran?.busy && slash.verb === "resume") await sayBusy(host, protocol, event, slash, ran);

  // The session that owns this pull request has been waiting for this one, and takes up its decision.
  const owner =
    protocol.decision && onPull && !ran?.busy ? await sessionOnPull(host, issue.number) : undefined;
  if (owner)
    await wake(host, owner.protocol, owner.id, ran?.acted ? { prompted: true } : { publishOnly: true });

  if (ran?.landing?.kind !== "merged" || !("id" in found)) return result;
  const inTime =
    (await peek(host, protocol, found.id, ran.landing.sha))?.run.handled.includes(cause.id) ||
    (await new Comments(host.repository, issue.number).has(answerKey(cause.id)));
  return inTime ? result : doc("answers/merged", { id: found.id });
}

/**
 * Whoever resumes believes the runner dead, and its last comment may name too early a time.
 * This is no answer, so the command stands.
 */
function sayBusy(
  { repository }: Host,
  { name }: Protocol,
  event: Commented,
  { id }: Slash,
  { report }: Advanced,
): Promise<void> {
  const data = { command: `/${name} resume ${id ?? ""}`.trim(), leaseExpires: report.leaseExpires };
  return new Comments(repository, event.issue.number).put(
    `busy:${event.comment.id}`,
    templates.document(doc("answers/busy", data)),
  );
}
