import { GitHub } from "../../adapters/github/client.ts";
import { Comments } from "../../adapters/github/comments.ts";
import type { Commented, GitHubEvent, Labeled } from "../../adapters/github/events.ts";
import { answerKey, commentId, problemKey } from "../../adapters/github/hearing.ts";
import { lastLabelling, reactTo } from "../../adapters/github/issues.ts";
import { markerOf } from "../../adapters/github/markers.ts";
import { Repository } from "../../adapters/github/repository.ts";
import { type Config, ConfigProblem } from "../../config/config.ts";
import { messageOf, SessionGone, UsageProblem } from "../../engine/errors.ts";
import { type Doc, doc } from "../../engine/templates.ts";
import { commandIn, sessionOn } from "../../protocols/index.ts";
import { REQUESTS } from "../../protocols/planning/commands.ts";
import { planning } from "../../protocols/planning/protocol.ts";
import { scrubber } from "../../text/index.ts";
import { templates } from "../templates.ts";
import type { Merged, Pushed, Woken } from "./app-events.ts";
import { type GitHubRuntime, type Host, hostOf, type Result } from "./host.ts";
import { checkOnPush } from "./life/check.ts";
import { goOn } from "./life/next.ts";
import { configOf } from "./live-config.ts";
import { start, wake } from "./sessions.ts";
import { lookAgain, steer } from "./steer.ts";

const WAKES = { publish: { publishOnly: true }, continue: {}, "take over": { takeOver: () => true } };

/** Handles one event from GitHub, whichever door it came through. */
export async function run(
  event: GitHubEvent | Woken | Pushed | Merged,
  runtime: GitHubRuntime,
): Promise<Result> {
  const repository = new Repository(new GitHub(runtime.connection, event.repository));
  if (event.kind === "labeled") return labeled(event, repository, runtime);
  if (event.kind === "commented") return commented(event, repository, runtime);
  if (event.kind === "pushed" || event.kind === "merged") return onOtherPull(event, repository, runtime);
  const host = await hostOf(repository, await configOf(repository), runtime);
  const found = sessionOn(event.branch);
  const result = found && (await wake(host, found.protocol, found.id, WAKES[event.to]));
  return result ?? { kind: "ignored", why: `There is no session on ${event.branch}.` };
}

/** Most pull requests have nothing to do with a plan, and must not go red for a config that they never touched. */
async function onOtherPull(
  event: Pushed | Merged,
  repository: Repository,
  runtime: GitHubRuntime,
): Promise<Result> {
  const config = await configOf(repository);
  if (config instanceof ConfigProblem) return { kind: "ignored", why: config.message };
  if (event.kind === "merged") {
    if (!config.handoff.next) return { kind: "ignored", why: "handoff.next is off." };
    return goOn(await hostOf(repository, config, runtime), event);
  }
  if (config.check === "off") return { kind: "ignored", why: "check is off." };
  return checkOnPush(await hostOf(repository, config, runtime), event);
}

async function labeled(event: Labeled, repository: Repository, runtime: GitHubRuntime): Promise<Result> {
  const { label, sender, issue } = event;
  const config = await configOf(repository);
  if (label.toLowerCase() !== config.label.toLowerCase()) {
    return { kind: "ignored", why: `The label is not ${config.label}.` };
  }
  const say = (key: string, doc: Doc): Promise<unknown> =>
    new Comments(repository, issue.number).offer(key, templates.document(doc, {}, { label }));

  if (!(await repository.trusts(sender, botsIn(config)))) {
    if (sender.type === "Bot") return { kind: "ignored", why: `${sender.login} is not in allowed_bots.` };
    await say("outsider", doc("issue-outsider"));
    return { kind: "ignored", why: `${sender.login} has no write access.` };
  }
  // A session with a pull request may have merged by the time it fails, and a new label would pay for another.
  let hasPull = false;
  const onOwnPull = (): void => {
    hasPull = true;
  };
  return reporting(
    runtime,
    async () => {
      const host = await hostOf(repository, config, runtime);
      // A payload does not say which labelling it reports, and a second delivery must not count as a new one.
      const last = await lastLabelling(repository, { issue: issue.number, label, login: sender.login });
      const cause = { id: `label-${last?.id ?? issue.updated_at}`, at: last?.at ?? issue.updated_at };
      const commands = [{ ...cause, by: sender.login, verb: "resume", text: "" }];
      const trigger = { issue, onPull: false, sender, cause, commands, onOwnPull };
      const result = await start(host, planning, trigger);
      return result ?? { kind: "ignored", why: "The session has nowhere to show." };
    },
    (problem, error) =>
      say("problem", doc("issue-problem", { problem, hasPull: hasPull && !(error instanceof SessionGone) })),
  );
}

async function commented(event: Commented, repository: Repository, runtime: GitHubRuntime): Promise<Result> {
  const { comment } = event;
  const command = markerOf(comment.body) ? undefined : commandIn(comment.body, event.issue.number);
  if (!command) return { kind: "ignored", why: "The comment holds no command." };
  const { protocol, slash } = command;
  const config = await configOf(repository);
  const refusal = await acknowledge(event, repository, config);
  if (refusal) return refusal;
  const comments = new Comments(repository, event.issue.number);
  const key = answerKey(commentId(comment.id));
  const host = (): Promise<Host> => hostOf(repository, config, runtime);
  if (await comments.has(key)) {
    // These are answered before the gate is looked at, and their first runner may have died in between.
    if (["resume", "accept"].includes(slash.verb) && !(config instanceof ConfigProblem))
      await lookAgain(await host(), protocol, event);
    return { kind: "ignored", why: "The command has been answered." };
  }
  const say = (as: string, answer: Doc): Promise<void> =>
    comments.say(as, templates.document(answer, {}, { label: config.label }));
  const repeat = protocol === planning && [...REQUESTS, "start"].includes(slash.verb) ? slash.verb : null;
  return reporting(
    runtime,
    async () => steer(await host(), protocol, event, slash),
    // Only a new session can be asked for wrongly. After any other failure the command stands: a runner that is
    // already at work must still hear a stop.
    (problem, error) => {
      if (error instanceof SessionGone) return say(key, protocol.absent);
      return error instanceof UsageProblem &&
        !(error instanceof ConfigProblem) &&
        protocol.forum === "comment"
        ? say(key, doc("answers/problem", { problem }))
        : say(problemKey(comment.id), doc("answers/interrupted", { problem, name: protocol.name, repeat }));
    },
  );
}

/** Gives a trusted person's command its reaction, or says why it is not to be obeyed. */
export async function acknowledge(
  { comment, sender }: Commented,
  repository: Repository,
  config: Config | ConfigProblem,
): Promise<Result | undefined> {
  if (!(await repository.trusts(sender, botsIn(config)))) {
    return { kind: "ignored", why: `${sender.login} has no write access, and is not in allowed_bots.` };
  }
  const exists = await reactTo(repository, comment.id);
  return exists ? undefined : { kind: "ignored", why: "The comment has been deleted." };
}

function botsIn(config: Config | ConfigProblem): string[] {
  return config instanceof ConfigProblem ? [] : config.allowed_bots;
}

async function reporting(
  runtime: GitHubRuntime,
  job: () => Promise<Result>,
  report: (problem: string, error: unknown) => Promise<unknown>,
): Promise<Result> {
  try {
    return await job();
  } catch (error) {
    // The first error is the one to report, even if GitHub will not take the comment either.
    await report(scrubber(runtime)(messageOf(error)), error).catch(() => {});
    throw error;
  }
}
