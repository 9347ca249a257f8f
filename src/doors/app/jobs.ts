import { createHash } from "node:crypto";
import { markerOf } from "../../adapters/github/markers.ts";
import type { AppTask } from "../../hosts/github/app.ts";
import { protocolNamed, sessionOn } from "../../protocols/index.ts";

type Task =
  AppTask | { kind: "sweep-app"; atStart: boolean } | { kind: "sweep-installation"; installedAt: string };

export interface Job {
  /** 0 for the App as a whole. */
  installation: number;
  task: Task;
  /** How often it has failed. */
  failures?: number;
  /** When it may start, in milliseconds since 1970. */
  notBefore?: number;
}

/** Sessions take minutes and chores seconds, so each has its own seats and a chore never waits for a session. */
export const POOLS = ["sessions", "chores"] as const;
export type Pool = (typeof POOLS)[number];

export function poolOf({ task }: Job): Pool {
  const mayRunModel =
    task.kind === "wake" ? task.to !== "publish" : ["labeled", "heard", "pushed"].includes(task.kind);
  return mayRunModel ? "sessions" : "chores";
}

/** A job with its place in a queue. Jobs that are alike have one key, and wait as one. */
export type Ticket = { job: Job; key: string; lane: string; pool: Pool };

export function ticketOf(job: Job): Ticket {
  const key = createHash("sha256").update(JSON.stringify(job)).digest("hex");
  return { job, key, lane: laneOf(job), pool: poolOf(job) };
}

/**
 * The jobs of one lane run one at a time. A lease covers a session only while it has steps due, and two
 * runners that published it at once could both post the same comment.
 */
export function laneOf(job: Job): string {
  const { task } = job;
  if (!("repository" in task)) return `${task.kind} ${job.installation}`;
  return `${task.repository.owner}/${task.repository.repo} ${subjectOf(task)}`.toLowerCase();
}

/** Plans go by their issue, and councils by the issue or pull request that they sit on. */
function subjectOf(task: AppTask): string {
  switch (task.kind) {
    case "labeled":
      return `plan ${task.issue.number}`;
    case "heard": {
      const ownsPull = protocolNamed(task.to).forum === "pull";
      const planned = ownsPull ? /^pull:(\d+)/.exec(markerOf(task.issue.body) ?? "")?.[1] : undefined;
      return `${task.to} ${planned ?? task.issue.number}`;
    }
    case "wake": {
      const found = sessionOn(task.branch);
      return `${found?.protocol.name} ${Number.parseInt(found?.id ?? "", 10)}`;
    }
    // It shares the lane of a `/plan check` there.
    case "pushed":
    case "merged":
      return `plan ${task.number}`;
    case "commented":
      return `comment ${task.comment.id}`;
    case "pull":
      return `pull ${task.number}`;
    case "merge-group":
      return `commit ${task.sha}`;
  }
}

export interface Limits {
  /** Jobs at once in each pool of this process. */
  concurrency: number;
  /** Jobs at once in each pool for one installation, over all processes. */
  perInstallation: number;
}

/** `orphaned`: the worker that had this job before died with it. */
export type Handler = (job: Job, orphaned: boolean) => Promise<void>;

/** Where jobs wait, with the little else that workers have to share. */
export interface Queue {
  add(job: Job): Promise<void>;
  /** The handler deals with its own failures. */
  work(handler: Handler): void;
  /** Books the installation's next write, and says how many milliseconds away it is. */
  bookWrite(installation: number, intervalMs: number): Promise<number>;
  /** When something was last swept. */
  swept(name: string): Promise<number | undefined>;
  markSwept(name: string, at: number): Promise<void>;
  /** Rejects if the queue cannot be reached. */
  waiting(pool: Pool): Promise<number>;
  /** Starts no more jobs, and waits for those that run. */
  drain(): Promise<void>;
  close(): Promise<void>;
}
