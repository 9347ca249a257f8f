import { GitHub } from "../../adapters/github/client.ts";
import type { Commented, GitHubEvent } from "../../adapters/github/events.ts";
import { markerOf } from "../../adapters/github/markers.ts";
import { reportOnMergeGroup, reportOnPull } from "../../adapters/github/other-pulls.ts";
import { Repository } from "../../adapters/github/repository.ts";
import { ConfigProblem } from "../../config/config.ts";
import { councilCommand } from "../../protocols/council/commands.ts";
import { planCommand } from "../../protocols/planning/commands.ts";
import { slashIn } from "../../text/slash.ts";
import type { AppEvent } from "./app-events.ts";
import { acknowledge, run } from "./events.ts";
import type { GitHubRuntime, Result } from "./host.ts";
import { configOf } from "./live-config.ts";

/** A trusted person's command that has had its reaction, and now waits for its session to be free. */
export interface Acknowledged extends Omit<Commented, "kind"> {
  kind: "heard";
  to: "plan" | "council";
}

export type Errand = GitHubEvent | AppEvent | Acknowledged;

/** Most comments hold no command. This only glances, since parsing one can take longer than a delivery may. */
export function isWorthQueueing(errand: Errand): boolean {
  return (
    errand.kind !== "commented" ||
    (!markerOf(errand.comment.body) && /\/(plan|council)/i.test(errand.comment.body))
  );
}

/** `run`, and what only the App does besides. */
export async function runForApp(errand: Errand, runtime: GitHubRuntime): Promise<Result | Acknowledged> {
  if (errand.kind === "labeled" || errand.kind === "wake") return run(errand, runtime);
  if (errand.kind === "heard") return run({ ...errand, kind: "commented" }, runtime);
  const repository = new Repository(new GitHub(runtime.connection, errand.repository));
  if (errand.kind === "commented") return hear(errand, repository, runtime);

  const config = await configOf(repository);
  if (config instanceof ConfigProblem) throw config;
  if (!config.report_on_all_prs) return { kind: "ignored", why: "report_on_all_prs is off." };
  await (errand.kind === "pull"
    ? reportOnPull(repository, errand.number)
    : reportOnMergeGroup(repository, errand.sha));
  return { kind: "answered", summary: "The statuses are reported." };
}

/** A reaction and help come at once, however long the command itself has to wait. */
async function hear(
  event: Commented,
  repository: Repository,
  runtime: GitHubRuntime,
): Promise<Result | Acknowledged> {
  const slash = slashIn(event.comment.body);
  const needsSession =
    slash?.name === "plan"
      ? planCommand(slash.rest).verb !== "help"
      : slash && councilCommand(slash.rest, event.issue.number).verb !== "help";
  if (!slash || !needsSession) return run(event, runtime);
  return (
    (await acknowledge(event, repository, await configOf(repository))) ?? {
      ...event,
      kind: "heard",
      to: slash.name,
    }
  );
}
