import type { Discussion } from "../../adapters/github/discussion.ts";
import { commentId, hear, lineId, reviewId } from "../../adapters/github/hearing.ts";
import { markerOf } from "../../adapters/github/markers.ts";
import type { Command, Facts } from "../../engine/forum.ts";
import { doc } from "../../engine/templates.ts";
import { commandIn, PROTOCOLS } from "../../protocols/index.ts";
import { type Protocol, steers } from "../../protocols/protocol.ts";
import { visible } from "../../text/index.ts";
import { templates } from "../templates.ts";
import { sessionsAmong, unbegun } from "./forums/comment.ts";
import { type Host, peek } from "./host.ts";
import { slashesIn } from "./slashes.ts";

type Steering = { commands: Command[] } & Pick<Facts, "undecided">;

/** What maintainers have told a session that has its own pull request, there and on its issue. */
export async function steeringIn(
  host: Host,
  protocol: Protocol,
  discussion: Discussion,
  since: string,
  folder: string,
): Promise<Steering> {
  const { repository, config } = host;
  const { pull, onIssue, onPull, inReviews, threads } = discussion;
  const number = pull?.number ?? 0;
  // An answer that could not go where its command was is in the pull request's conversation.
  const ours = onPull.filter(({ body }) => markerOf(body));
  const said = await slashesIn(host, protocol, [...onIssue, ...onPull], { since, number });
  // Help and requests such as `issues` change no session, so whoever was woken by them answers them.
  const commands: Command[] = said
    .filter(({ slash }) => steers(protocol, slash.verb))
    .sort((a, b) => a.id - b.id)
    .map(({ id, by, at, slash: { verb, text } }) => ({ id: commentId(id), by, at, verb, text }));

  // A review only wakes the session, so whatever it asks for, the session has to answer.
  const inReview = (body: string): Pick<Command, "verb" | "text" | "refusal"> | undefined => {
    const command = commandIn(body, number);
    const slash = command?.protocol === protocol ? command.slash : undefined;
    if (slash && (slash.refusal || steers(protocol, slash.verb))) return slash;
    return command && { verb: "help", text: "", refusal: doc("answers/not-here") };
  };
  const hearing = { since, allowedBots: config.allowed_bots };
  for (const { id, by, at, body } of await hear(repository, [...inReviews, ...ours], {
    ...hearing,
    idOf: reviewId,
    wanted: (body) => !!commandIn(body),
  })) {
    const slash = inReview(body);
    if (slash) commands.push({ ...slash, id: reviewId(id), by, at });
  }

  for (const { path, passage, resolved, comments } of threads) {
    // Who resolves their own thread takes its remarks back. Ours are resolved by us, and may still be answered.
    const withdrawn = resolved && !markerOf(comments[0]?.body);
    // Any other file is no part of the plan, and may be one that models must not see.
    const onPlan = path.startsWith(`${folder}/`);
    const about = onPlan ? `${path.slice(path.lastIndexOf("/") + 1)}: ${passage}`.trim() : undefined;
    for (const { id, by, at, body } of await hear(repository, [...comments, ...ours], {
      ...hearing,
      idOf: lineId,
      wanted: () => true,
    })) {
      const text = visible(body).trim();
      const remark = text && onPlan && !withdrawn ? { verb: "line", text, passive: true } : undefined;
      const command = inReview(body) ?? remark;
      if (command) commands.push({ ...command, id: lineId(id), by, at, about });
    }
  }
  const guests = await decisionsOn(host, discussion, since);
  return { commands: [...commands, ...guests.commands], undecided: guests.undecided };
}

/** Another session on the pull request holds the gate until it ends, and its decision is then an instruction. */
async function decisionsOn(host: Host, { pull, onPull }: Discussion, since: string): Promise<Steering> {
  const steering: Steering = { commands: [], undecided: [] };
  for (const protocol of PROTOCOLS.filter(({ decision }) => decision)) {
    // One has no id until its own runner has started.
    steering.undecided.push(
      ...(await unbegun(host, protocol, pull?.number ?? 0, onPull, since)).map(() => ""),
    );
    for (const { id } of await sessionsAmong(host, protocol, onPull)) {
      const session = await peek(host, protocol, id);
      const decision = session && protocol.decision?.(session);
      if (decision === "pending") steering.undecided.push(id);
      if (!session || typeof decision !== "object") continue;
      const text = templates.document(decision.text).trim();
      const said = { by: decision.by, at: session.run.since, text, about: id, passive: true };
      steering.commands.push({ id: protocol.sessionOf(id), verb: protocol.name, ...said });
    }
  }
  return steering;
}
