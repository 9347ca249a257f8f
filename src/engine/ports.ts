import type { Branch } from "./branch.ts";
import type { Forum } from "./forum.ts";
import type { Held } from "./held.ts";
import type { Effort, Image, Model, ToolResult, ToolSpec } from "./model.ts";
import type { Repo } from "./repo.ts";
import type { Templates } from "./templates.ts";

export interface Tool extends Omit<ToolSpec, "description"> {
  /** A model's mistake is a result too, so that it can try something else. */
  run(input: unknown, held?: Held): Promise<Omit<ToolResult, "id">>;
}

/** All that models may see of a repository. */
export interface Codebase {
  repo: Repo;
  tools: readonly Tool[];
  /** What every role is told of it, worked out when it is first needed. */
  preamble(): Promise<string>;
}

/** What a session is about. */
export interface Topic {
  commit: string;
  /** The text for which that commit's files are ranked. */
  request: string;
  /** Only for the head of a pull request: what is hidden there beside what the config names. */
  hidden?: readonly string[];
}

export interface Clock {
  now(): Date;
  /** Rejects when the signal aborts. */
  sleep(ms: number, signal: AbortSignal): Promise<void>;
}

export type Progress =
  | { kind: "started"; step: string }
  | { kind: "working"; step: string; doing: string }
  | { kind: "committed"; step: string; subject: string; sha: string; totalUsd: number }
  | { kind: "failed"; step: string; reason: string }
  | { kind: "warning"; message: string };

export interface Settings {
  model: string;
  /** By role. */
  models: Readonly<Record<string, string | undefined>>;
  fallbackModel: string | undefined;
  effort: Effort | undefined;
  budgetUsd: number;
  /** The operator's cap on all that a session may be granted. */
  mostUsd: number | undefined;
  research: boolean;
  language: string | undefined;
  /** The maintainers' standing guidance, for every role. */
  instructions: string | undefined;
}

/** The outside world, as one session sees it. */
export interface Ports {
  /** The session's id, for the commit trailers. */
  session: string;
  /** Who holds the lease while we do. No other run has the same. */
  runner: string;
  settings: Settings;
  branch: Branch;
  forum: Forum;
  model: Model;
  templates: Templates;
  clock: Clock;
  /** Asked before each phase, since what is hidden may have changed. */
  codebase(topic: Topic): Promise<Codebase>;
  /** Left out where requests have no screenshots. None, unless each of the models takes images. */
  images?(urls: readonly string[], models: readonly string[], signal: AbortSignal): Promise<Image[]>;
  scrub(text: string): string;
  report(progress: Progress): void;
  /** Asks the runner to let go. */
  signal: AbortSignal;
}

/** What it takes to ask a model, with no session around it. */
export type AskingPorts = Omit<Ports, "session" | "runner" | "branch" | "forum" | "codebase">;
