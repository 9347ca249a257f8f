import type { Logger } from "probot";
import { systemClock } from "../../adapters/clock.ts";
import { type Connection, hasStatus, Pacer } from "../../adapters/github/client.ts";
import { retryAtOf, SessionGone, UsageProblem } from "../../engine/errors.ts";
import { runForApp } from "../../hosts/github/app.ts";
import type { GitHubRuntime } from "../../hosts/github/host.ts";
import type { Models } from "../../hosts/models.ts";
import { lineFor } from "../lines.ts";
import type { Installations } from "./installations.ts";
import { type Job, poolOf, type Queue } from "./jobs.ts";
import type { Mirrors } from "./mirrors.ts";
import type { Settings } from "./settings.ts";
import { sweepApp, sweepInstallation } from "./sweeps.ts";

/** The waits before each retry double from here, and so outlast an outage of about two hours. */
const FIRST_RETRY_MS = 15_000;
const MOST_RETRIES = 9;

export type Outcome = "done" | "failed";

export interface Tally {
  countStep(outcome: "committed" | "failed"): void;
  countSpend(usd: number): void;
}

export interface WorkerParts {
  settings: Settings;
  queue: Pick<Queue, "add" | "bookWrite" | "swept" | "markSwept">;
  installations: Installations;
  mirrors: Mirrors;
  tally: Tally;
  model: Models;
  secrets: string[];
  log: Logger;
  stopping: AbortSignal;
}

/** Does the queue's jobs, and queues whatever has to follow them. */
export function workerOf(parts: WorkerParts): (job: Job, orphaned: boolean) => Promise<Outcome> {
  const { settings, queue, installations, mirrors, tally, model, secrets, stopping } = parts;
  const connections = new Map<number, Connection>();

  async function handle(job: Job, orphaned: boolean): Promise<Outcome> {
    const log = parts.log.child(aboutJob(job));
    try {
      await perform(job, orphaned, log);
      return "done";
    } catch (err) {
      const { failures = 0 } = job;
      const hopeless =
        err instanceof UsageProblem || err instanceof SessionGone || hasStatus(err, 404, 410, 422);
      const again = failures < MOST_RETRIES && !hopeless;
      const retryAt = retryAtOf(err)?.getTime();
      const waitMs = retryAt ? Math.max(0, retryAt - Date.now()) + 1_000 : FIRST_RETRY_MS * 2 ** failures;
      const seconds = Math.round(waitMs / 1_000);
      log.error({ err }, again ? `The job failed; trying again in ${seconds} s.` : "The job failed.");
      if (again) await queue.add({ ...job, failures: failures + 1, notBefore: Date.now() + waitMs });
      return "failed";
    }
  }

  async function perform({ installation, task }: Job, orphaned: boolean, log: Logger): Promise<void> {
    if (task.kind === "sweep-app") return sweepApp(parts, task.atStart);
    const connection = connectionOf(installation);
    if (task.kind === "sweep-installation") {
      return sweepInstallation({ ...parts, log }, { id: installation, ...task }, connection);
    }
    const result = await mirrors.during((open) =>
      runForApp(task, {
        connection,
        mirrorOf: (url) => open({ installation, url, token: connection.token }),
        model: () => model,
        clock: systemClock,
        signal: stopping,
        secrets,
        roots: [mirrors.dir],
        report: reporter(tally, log),
      }),
    );
    if (result.kind === "heard") return queue.add({ installation, task: result });
    if (result.kind === "ignored") return log.debug(`Ignored: ${result.why}`);
    if (result.kind === "answered") return log.info("Answered.");

    const { session, branch, situation, leaseExpires } = result.report;
    log.info(
      { session },
      `Session ${session}: ${result.busy ? "another runner has it" : result.headline.standing}.`,
    );
    if (result.landing || (situation.kind !== "running" && situation.kind !== "paused")) return;

    // The queue knows of a worker's death long before its lease runs out.
    const to = orphaned && poolOf({ installation, task }) === "sessions" ? "take over" : "continue";
    const later = leaseExpires && to === "continue" && { notBefore: Date.parse(leaseExpires) + 1_000 };
    await queue.add({
      installation,
      task: { kind: "wake", repository: task.repository, branch, to },
      ...later,
    });
  }

  function connectionOf(installation: number): Connection {
    const known = connections.get(installation);
    if (known) return known;
    const inTurn = new Pacer(0);
    const intervalMs = settings.PLAN_COUNCIL_WRITE_INTERVAL_MS;
    const connection: Connection = {
      apiUrl: settings.apiUrl,
      graphqlUrl: settings.graphqlUrl,
      token: () => installations.token(installation),
      renew: () => installations.forget(installation),
      clock: systemClock,
      pacer: {
        pace: (write) =>
          inTurn.pace(async () => {
            // The last few writes, which let go of the leases, must beat the SIGKILL that follows SIGTERM.
            const waitMs =
              intervalMs > 0 && !stopping.aborted ? await queue.bookWrite(installation, intervalMs) : 0;
            if (waitMs > 0) await systemClock.sleep(waitMs, stopping).catch(() => {});
            return write();
          }),
      },
    };
    connections.set(installation, connection);
    return connection;
  }

  return handle;
}

function reporter(tally: Tally, log: Logger): GitHubRuntime["report"] {
  const totals = new Map<string | undefined, number>();
  return (progress, session) => {
    if (progress.kind === "committed" || progress.kind === "failed") tally.countStep(progress.kind);
    if (progress.kind === "committed") {
      // A runner's first commit only takes the lease, so its total is what others had spent.
      tally.countSpend(Math.max(0, progress.totalUsd - (totals.get(session) ?? progress.totalUsd)));
      totals.set(session, progress.totalUsd);
    }
    const line = lineFor(progress)?.trim();
    const level = progress.kind === "working" ? "debug" : progress.kind === "committed" ? "info" : "warn";
    if (line) log[level]({ session }, line);
  };
}

function aboutJob({ installation, task }: Job): object {
  return {
    job: task.kind,
    ...(installation > 0 && { installation }),
    ...("repository" in task && { repository: `${task.repository.owner}/${task.repository.repo}` }),
    ...("issue" in task && { issue: task.issue.number }),
    ...("branch" in task && { branch: task.branch }),
  };
}
