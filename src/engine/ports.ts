import type { Branch } from "./branch.ts";
import type { Forum } from "./forum.ts";
import type { Effort, Model } from "./model.ts";
import type { Doc } from "./protocol.ts";
import type { Repo } from "./repo.ts";
import type { Words } from "./session.ts";

export interface Templates {
  /** Markdown for people, in which the data can only be text. */
  document(doc: Doc, words?: Words): string;
  /** What `words` may translate. */
  phrases: readonly string[];
  prompt(doc: Doc): string;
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
  settings: Settings;
  branch: Branch;
  forum: Forum;
  model: Model;
  templates: Templates;
  clock: Clock;
  /** `hidden` is the topic's. */
  /** Asked before each phase. It is the same object for as long as the same files are hidden. */
  repoAt(commit: string, hidden?: readonly string[]): Promise<Repo>;
  scrub(text: string): string;
  report(progress: Progress): void;
  /** Asks the runner to let go. */
  signal: AbortSignal;
}
