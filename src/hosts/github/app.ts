import { GitHub } from "../../adapters/github/client.ts";
import type { Commented, GitHubEvent } from "../../adapters/github/events.ts";
import { markerOf } from "../../adapters/github/markers.ts";
import { reportOnMergeGroup, reportOnPull } from "../../adapters/github/other-pulls.ts";
import { Repository } from "../../adapters/github/repository.ts";
import { ConfigProblem } from "../../config/config.ts";
import { commandIn, NAMES, sessionOn } from "../../protocols/index.ts";
import { mayHoldSlash } from "../../text/slash.ts";
import type { AppEvent } from "./app-events.ts";
import { acknowledge, run } from "./events.ts";
import type { GitHubRuntime, Result } from "./host.ts";
import { configOf } from "./live-config.ts";

/** A trusted person's command that has had its reaction, and now waits for its session to be free. */
export interface Acknowledged extends Omit<Commented, "kind"> {
  kind: "heard";
  /** The name of the protocol. */
  to: string;
}

export type AppTask = GitHubEvent | AppEvent | Acknowledged;

/** Most comments hold no command. */
export function isWorthQueueing(task: AppTask): boolean {
  return (
    task.kind !== "commented" || (!markerOf(task.comment.body) && mayHoldSlash(task.comment.body, NAMES))
  );
}

/** `run`, and what only the App does besides. */
export async function runForApp(task: AppTask, runtime: GitHubRuntime): Promise<Result | Acknowledged> {
  if (task.kind === "labeled" || task.kind === "wake" || task.kind === "pushed" || task.kind === "merged")
    return run(task, runtime);
  if (task.kind === "heard") return run({ ...task, kind: "commented" }, runtime);
  const repository = new Repository(new GitHub(runtime.connection, task.repository));
  if (task.kind === "commented") return hear(task, repository, runtime);

  const config = await configOf(repository);
  if (config instanceof ConfigProblem) throw config;
  if (!config.report_on_all_prs) return { kind: "ignored", why: "report_on_all_prs is off." };
  await (task.kind === "pull"
    ? reportOnPull(repository, task.number, (branch) => sessionOn(branch) !== undefined)
    : reportOnMergeGroup(repository, task.sha));
  return { kind: "answered", summary: "The statuses are reported." };
}

/** A reaction and help come at once, however long the command itself has to wait. */
async function hear(
  event: Commented,
  repository: Repository,
  runtime: GitHubRuntime,
): Promise<Result | Acknowledged> {
  const command = commandIn(event.comment.body, event.issue.number);
  if (!command || command.slash.refusal) return run(event, runtime);
  const refusal = await acknowledge(event, repository, await configOf(repository));
  return refusal ?? { ...event, kind: "heard", to: command.protocol.name };
}
