import type { Discussion } from "../../adapters/github/discussion.ts";
import {
  commentId,
  councilsAmong,
  hear,
  lineId,
  reviewId,
  type TrustedPost,
} from "../../adapters/github/hearing.ts";
import { markerOf } from "../../adapters/github/markers.ts";
import type { Command, Facts } from "../../engine/forum.ts";
import { describedAnswers } from "../../protocols/council/commands.ts";
import { sessionOf } from "../../protocols/council/files.ts";
import { attemptIn, planCommand, refused } from "../../protocols/planning/commands.ts";
import { visible } from "../../text/index.ts";
import type { Slash } from "../../text/slash.ts";
import { templates } from "../ports.ts";
import { councilOf, unconvened } from "./council.ts";
import type { Host } from "./host.ts";

type Steering = { commands: Command[] } & Pick<Facts, "undecided">;

/** What maintainers have told a planning session, on its issue and on its pull request. */
export async function steeringIn(
  host: Host,
  discussion: Discussion,
  since: string,
  folder: string,
): Promise<Steering> {
  const { repository, config } = host;
  const hearing = { since, allowedBots: config.allowed_bots, idOf: commentId };
  const onIssue = await hear(repository, discussion.onIssue, hearing);
  const onPull = await hear(repository, discussion.onPull, hearing);
  const commands = [...onIssue, ...onPull]
    .sort((a, b) => a.id - b.id)
    .flatMap((said) => commandIn(said, commentId(said.id)));

  // Our answers to them are in the conversation.
  const summaries = [...discussion.inReviews, ...discussion.onPull.filter(({ body }) => markerOf(body))];
  for (const { id, by, at, slash } of await hear(repository, summaries, { ...hearing, idOf: reviewId })) {
    if (slash) commands.push({ id: reviewId(id), by, at, ...inReview(slash) });
  }

  for (const { path, passage, resolved, comments } of discussion.threads) {
    // Who resolves their own thread takes its remarks back. Ours are resolved by us, and may still be answered.
    const withdrawn = resolved && !markerOf(comments[0]?.body);
    // Any other file is no part of the plan, and may be one that models must not see.
    const onPlan = path.startsWith(`${folder}/`);
    const about = onPlan ? `${path.slice(path.lastIndexOf("/") + 1)}: ${passage}`.trim() : undefined;
    for (const said of await hear(repository, comments, { ...hearing, idOf: lineId, all: true })) {
      const { id, by, at, slash } = said;
      const text = visible(said.body).trim();
      if (slash) commands.push({ id: lineId(id), by, at, about, ...inReview(slash) });
      else if (text && onPlan && !withdrawn)
        commands.push({ id: lineId(id), by, at, verb: "line", text, about, passive: true });
    }
  }
  const councils = await councilsOn(host, discussion, since);
  return { commands: [...commands, ...councils.commands], undecided: councils.undecided };
}

/** Unlike a command, this is still there once it has been answered. */
export async function lastCommandIn(
  { repository, config }: Host,
  discussion: Discussion,
  since: string,
): Promise<Facts["lastCommand"]> {
  const all = [
    ...[...discussion.onIssue, ...discussion.onPull].map((said) => ({ ...said, key: commentId(said.id) })),
    ...discussion.inReviews.map((said) => ({ ...said, key: reviewId(said.id) })),
    ...discussion.threads.flatMap(({ comments }) =>
      comments.map((said) => ({ ...said, key: lineId(said.id) })),
    ),
  ];
  for (const { key, user, at, body } of all.sort((a, b) => b.at.localeCompare(a.at) || b.id - a.id)) {
    const verb = at < since || markerOf(body) ? undefined : attemptIn(body);
    if (user && verb !== undefined && (await repository.trusts(user, config.allowed_bots)))
      return { id: key, by: user.login, verb };
  }
  return undefined;
}

/** Help and `issues` change no session, so whoever was woken by them answers them. */
function commandIn({ slash, by, at }: TrustedPost, id: string): Command[] {
  const command = slash?.name === "plan" ? planCommand(slash.rest) : undefined;
  return command && !command.refusal && command.verb !== "issues" ? [{ id, by, at, ...command }] : [];
}

/** A review only wakes the session, so whatever it asks for, the session has to answer. */
function inReview({ name, rest }: Slash): Pick<Command, "verb" | "text" | "refusal"> {
  const command = name === "plan" ? planCommand(rest) : undefined;
  return command && command.verb !== "issues" ? command : refused({ template: "answers/not-here", data: {} });
}

/** A council on the pull request holds the gate until it ends, and its decision is then an instruction. */
async function councilsOn(host: Host, { pull, onPull }: Discussion, since: string): Promise<Steering> {
  const convened = await councilsAmong(host.repository, onPull);
  const commands: Command[] = [];
  // One has no id until its own runner has started.
  const undecided = (await unconvened(host, pull?.number ?? 0, onPull, since)).map(() => "");
  for (const { id } of convened) {
    const session = await councilOf(host, id);
    if (!session) continue;
    const { state, run } = session;
    const decider = state.answers.find(({ question }) => question.kind === "path");
    if (!["decided", "adjourned"].includes(state.phase) && run.halt?.kind !== "stopped") {
      undecided.push(id);
    } else if (decider) {
      const data = { id, frame: state.frame, answers: describedAnswers(state) };
      const text = templates.document({ template: "council/instruction", data }).trim();
      commands.push({
        id: sessionOf(id),
        by: decider.by,
        at: run.since,
        verb: "council",
        text,
        about: id,
        passive: true,
      });
    }
  }
  return { commands, undecided };
}
