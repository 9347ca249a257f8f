import { extname } from "node:path";
import { Worker } from "node:worker_threads";
import { createBirpc } from "birpc";
import type { Environment } from "../environment.ts";
import { type Handler, type Job, poolOf, type Queue } from "./jobs.ts";
import type { Metrics } from "./metrics.ts";
import type { Registration, Settings } from "./settings.ts";
import type { Outcome, Tally, WorkerParts } from "./worker.ts";

export interface ThreadData {
  env: Environment;
  settings: Settings;
  registration: Registration;
  secrets: string[];
  cacheDir: string;
}

/** What the thread asks of the process's main thread. */
export type MainCalls = WorkerParts["queue"] & Tally & { log(line: string): void };

export interface ThreadCalls {
  ping(): void;
  run(job: Job, orphaned: boolean): Promise<{ outcome: Outcome; cacheBytes: number }>;
  /** Asks every runner to let go. */
  stop(): void;
}

export interface Thread {
  handle: Handler;
  /** Whether it has left a ping unanswered for a minute. Asking sends the next. */
  isStuck(): boolean;
  close(): Promise<unknown>;
}

const STUCK_MS = 60_000;

interface Parts {
  queue: Queue;
  metrics: Metrics;
  writeLog(line: string): void;
  stopping: AbortSignal;
}

/**
 * Jobs run on a thread of their own. A session ranks, redacts, renders and starts git for seconds on end,
 * whereas GitHub drops a delivery that is not answered soon.
 */
export async function startThread(
  workerData: ThreadData,
  { queue, metrics, writeLog, stopping }: Parts,
): Promise<Thread> {
  // An error that nothing in the thread catches ends the process, as one on this thread would.
  const worker = new Worker(new URL(`thread-main${extname(import.meta.url)}`, import.meta.url), {
    workerData,
  });
  const thread = createBirpc<ThreadCalls, MainCalls>(
    {
      add: (job) => queue.add(job),
      bookWrite: (installation, intervalMs) => queue.bookWrite(installation, intervalMs),
      swept: (name) => queue.swept(name),
      markSwept: (name, at) => queue.markSwept(name, at),
      countStep: (outcome) => metrics.steps.inc({ outcome }),
      countSpend: (usd) => metrics.spent.inc(usd),
      log: writeLog,
    },
    { post: (data) => worker.postMessage(data), on: (hear) => worker.on("message", hear), timeout: -1 },
  );
  stopping.addEventListener("abort", () => void thread.stop());
  await thread.ping();
  let pingedAt: number | undefined;

  return {
    async handle(job, orphaned) {
      const pool = { pool: poolOf(job) };
      const timer = metrics.jobs.startTimer({ kind: job.task.kind });
      metrics.running.inc(pool);
      try {
        const { outcome, cacheBytes } = await thread.run(job, orphaned);
        timer({ outcome });
        metrics.cache.set(cacheBytes);
      } finally {
        metrics.running.dec(pool);
      }
    },
    isStuck() {
      if (pingedAt !== undefined) return Date.now() - pingedAt > STUCK_MS;
      pingedAt = Date.now();
      void thread.ping().then(() => {
        pingedAt = undefined;
      });
      return false;
    },
    close: () => worker.terminate(),
  };
}
