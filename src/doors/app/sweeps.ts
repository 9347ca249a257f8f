import { type Connection, GitHub } from "../../adapters/github/client.ts";
import { Repository } from "../../adapters/github/repository.ts";
import { repositoriesOf } from "../../adapters/github/survey.ts";
import { sweep } from "../../hosts/github/sweep.ts";
import type { Installation } from "./installations.ts";
import type { WorkerParts } from "./worker.ts";

/** An older label or command is no longer a request that anyone expects to be paid for. */
const LOOK_BACK_MS = 7 * 24 * 3_600_000;
/** GitHub's lists lag a little, and its clock is not ours. */
const OVERLAP_MS = 60_000;

type Sweeper = Pick<WorkerParts, "settings" | "queue" | "installations" | "log" | "stopping">;

/** Asks for a sweep now and at each interval, until the process stops. */
export function scheduleSweeps({ settings, queue, log, stopping }: Omit<Sweeper, "installations">): void {
  if (settings.PLAN_COUNCIL_SWEEP_MINUTES === 0) return;
  const ask = (atStart: boolean): void =>
    void queue
      .add({ installation: 0, task: { kind: "sweep-app", atStart } })
      .catch((err: unknown) => log.warn({ err }, "Could not queue a sweep."));
  ask(true);
  const timer = setInterval(ask, settings.PLAN_COUNCIL_SWEEP_MINUTES * 60_000, false).unref();
  stopping.addEventListener("abort", () => clearInterval(timer));
}

export async function sweepApp({ settings, queue, installations }: Sweeper, atStart: boolean): Promise<void> {
  // Every worker asks at each interval, and once is enough.
  const now = Date.now();
  const sinceLastMs = now - ((await queue.swept("app")) ?? 0);
  if (!atStart && sinceLastMs < settings.PLAN_COUNCIL_SWEEP_MINUTES * 60_000 * 0.9) return;
  for (const { id, installedAt } of await installations.list()) {
    await queue.add({ installation: id, task: { kind: "sweep-installation", installedAt } });
  }
  await queue.markSwept("app", now);
}

/** A repository that fails keeps its place, so the next sweep covers what this one could not. */
export async function sweepInstallation(
  { queue, log, stopping }: Sweeper,
  { id, installedAt }: Installation,
  connection: Connection,
): Promise<void> {
  let found = 0;
  const repositories = await repositoriesOf(connection);
  for (const repo of repositories) {
    if (stopping.aborted) return;
    const name = `${repo.owner}/${repo.repo}`;
    const [now, last] = [Date.now(), await queue.swept(name)];
    const from = Math.max((last ?? 0) - OVERLAP_MS, now - LOOK_BACK_MS, Date.parse(installedAt));
    const span = { since: `${new Date(from).toISOString().slice(0, 19)}Z`, first: last === undefined };
    try {
      const tasks = await sweep(new Repository(new GitHub(connection, repo)), span);
      for (const task of tasks) await queue.add({ installation: id, task });
      found += tasks.length;
      await queue.markSwept(name, now);
    } catch (err) {
      log.warn({ err, repository: name }, "Could not sweep the repository.");
    }
  }
  log.info({ repositories: repositories.length, queued: found }, "Swept.");
}
