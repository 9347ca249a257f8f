import { GitHub } from "../../adapters/github/client.ts";
import { Comments } from "../../adapters/github/comments.ts";
import type { Commented, GitHubEvent, Labeled } from "../../adapters/github/events.ts";
import { answerKey, commentId, problemKey } from "../../adapters/github/hearing.ts";
import { reactTo } from "../../adapters/github/issues.ts";
import { markerOf } from "../../adapters/github/markers.ts";
import { Repository } from "../../adapters/github/repository.ts";
import { type Config, ConfigProblem } from "../../config/config.ts";
import { messageOf, UsageProblem } from "../../engine/errors.ts";
import { scrubber } from "../../text/index.ts";
import { slashIn } from "../../text/slash.ts";
import { templates } from "../ports.ts";
import type { Woken } from "./app-events.ts";
import { onAnswered, onCommand } from "./comment.ts";
import { type GitHubRuntime, type Host, hostOf, type Result } from "./host.ts";
import { onLabel } from "./label.ts";
import { configOf } from "./live-config.ts";
import { asksForIssues } from "./step-issues.ts";
import { onWoken } from "./wake.ts";

/** Handles one event from GitHub, whichever door it came through. */
export async function run(event: GitHubEvent | Woken, runtime: GitHubRuntime): Promise<Result> {
  const repository = new Repository(new GitHub(runtime.connection, event.repository));
  if (event.kind === "wake")
    return onWoken(await hostOf(repository, await configOf(repository), runtime), event);
  return event.kind === "labeled"
    ? labeled(event, repository, runtime)
    : commented(event, repository, runtime);
}

async function labeled(event: Labeled, repository: Repository, runtime: GitHubRuntime): Promise<Result> {
  const { label, sender } = event;
  const config = await configOf(repository);
  if (label.toLowerCase() !== config.label.toLowerCase()) {
    return { kind: "ignored", why: `The label is not ${config.label}.` };
  }
  const issue = new Comments(repository, event.issue.number);
  const say = (key: string, template: string, data: object): Promise<void> =>
    issue.say(key, templates.document({ template, data: { ...data, label } }));

  if (!(await repository.trusts(sender, botsIn(config)))) {
    if (sender.type === "Bot") return { kind: "ignored", why: `${sender.login} is not in allowed_bots.` };
    await say("outsider", "issue-outsider", {});
    return { kind: "ignored", why: `${sender.login} has no write access.` };
  }
  // A session with a pull request may have merged by the time it fails, and a new label would pay for another.
  let hasPull = false;
  const onPull = (): void => {
    hasPull = true;
  };
  return reporting(
    runtime,
    async () => onLabel(await hostOf(repository, config, runtime), event, issue, onPull),
    (problem) => say("problem", "issue-problem", { problem, hasPull }),
  );
}

async function commented(event: Commented, repository: Repository, runtime: GitHubRuntime): Promise<Result> {
  const { comment } = event;
  const slash = markerOf(comment.body) ? undefined : slashIn(comment.body);
  if (!slash) return { kind: "ignored", why: "The comment holds no command." };
  const config = await configOf(repository);
  const refusal = await acknowledge(event, repository, config);
  if (refusal) return refusal;
  const comments = new Comments(repository, event.issue.number);
  const key = answerKey(commentId(comment.id));
  const host = (): Promise<Host> => hostOf(repository, config, runtime);
  if (await comments.has(key)) {
    if (!(config instanceof ConfigProblem)) await onAnswered(host, event, slash);
    return { kind: "ignored", why: "The command has been answered." };
  }
  return reporting(
    runtime,
    async () => onCommand(await host(), event, slash),
    // Only a council can be asked for wrongly. After any other failure the command stands: a runner that is
    // already at work must still hear a stop.
    (problem, error) =>
      error instanceof UsageProblem && !(error instanceof ConfigProblem) && slash.name === "council"
        ? comments.say(key, templates.document({ template: "answers/problem", data: { problem } }))
        : comments.say(
            problemKey(comment.id),
            templates.document({
              template: "answers/interrupted",
              data: { problem, name: slash.name, repeat: asksForIssues(slash) },
            }),
          ),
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
  report: (problem: string, error: unknown) => Promise<void>,
): Promise<Result> {
  try {
    return await job();
  } catch (error) {
    // The first error is the one to report, even if GitHub will not take the comment either.
    await report(scrubber(runtime)(messageOf(error)), error).catch(() => {});
    throw error;
  }
}
