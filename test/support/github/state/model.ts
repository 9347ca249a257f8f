import type { Bare } from "../git/bare.ts";
import type { Side } from "../git/hunks.ts";
import type { Shape } from "../json/shape.ts";

export type MergeMethod = "merge" | "squash" | "rebase";
export type Role = "admin" | "maintain" | "write" | "triage" | "read" | "none";

/** The rules among these guard the default branch, as one ruleset. */
export interface Settings {
  /** What the repository's own settings allow. */
  mergeMethods: MergeMethod[];
  /** What the ruleset narrows that to. */
  ruleMergeMethods?: MergeMethod[];
  requireLinearHistory: boolean;
  requiredStatuses: string[];
  requiredApprovals: number;
  requireResolvedThreads: boolean;
  mergeQueue?: boolean;
  actionsMayOpenPulls: boolean;
  deleteBranchOnMerge: boolean;
  /** The rules are the default branch's classic protection instead, which only an administrator may read whole. */
  classicProtection?: boolean;
  /** More rules, by the start of a branch's name. They are listed, and only `creation` is enforced. */
  listedRules?: Record<string, Shape<"repository-rule-detailed">[]>;
  issuesOff?: boolean;
  draftsOff?: boolean;
  /** Collaborators whose posts do not show that they are. */
  privateMembers?: string[];
  /** A ruleset on every branch, which each commit's message must match. */
  commitPattern?: RegExp;
  /** How many requests of each kind miss a new branch or commit, before it is known everywhere. */
  lag?: number;
}

export interface Reaction {
  id: number;
  content: string;
  by: string;
  createdAt: string;
}

export interface Comment {
  id: number;
  body: string;
  by: string;
  createdAt: string;
  updatedAt: string;
  reactions: Reaction[];
}

export interface IssueEvent {
  id: number;
  event:
    | "labeled"
    | "unlabeled"
    | "assigned"
    | "closed"
    | "reopened"
    | "merged"
    | "ready_for_review"
    | "convert_to_draft"
    | "renamed";
  assignee?: string;
  by: string;
  createdAt: string;
  label?: string;
  previousTitle?: string;
  commit?: string;
}

export interface Issue {
  id: number;
  number: number;
  title: string;
  body: string | null;
  by: string;
  state: "open" | "closed";
  labels: string[];
  assignees: string[];
  createdAt: string;
  updatedAt: string;
  closedAt: string | null;
  stateReason?: "completed" | "not_planned" | "duplicate" | "reopened";
  /** When the body was last changed. */
  editedAt?: string;
  locked?: boolean;
  /** It was deleted, or transferred to the issue at this path of the API. */
  gone?: "deleted" | { to: string };
  comments: Comment[];
  events: IssueEvent[];
  /** Both hold issue numbers. */
  subIssues: number[];
  blockedBy: number[];
}

export interface Review {
  id: number;
  body: string;
  by: string;
  state: "COMMENTED" | "APPROVED" | "CHANGES_REQUESTED" | "DISMISSED" | "PENDING";
  commit: string;
  createdAt: string;
  /** GitHub wraps each lone line comment and each reply in an empty review. */
  implicit: boolean;
}

export interface LineComment extends Comment {
  reviewId: number;
}

export interface Thread {
  id: string;
  path: string;
  /** At `commit`; null for a comment on the whole file. */
  line: number | null;
  startLine: number | null;
  side: Side;
  commit: string;
  blob: string;
  hunk: string;
  resolved: boolean;
  comments: [LineComment, ...LineComment[]];
}

export interface Pull extends Issue {
  /** Branch names. */
  head: string;
  base: string;
  /** These follow the branches while the pull request is open. */
  headSha: string;
  baseSha: string;
  fork: boolean;
  draft: boolean;
  merged: boolean;
  queued?: boolean;
  /** The head at which it last left the merge queue without merging. */
  dequeuedAt?: string;
  merge?: { sha: string; method: MergeMethod; by: string };
  reviews: Review[];
  threads: Thread[];
}

export interface Status {
  id: number;
  sha: string;
  context: string;
  state: "error" | "failure" | "pending" | "success";
  description: string | null;
  targetUrl: string | null;
  by: string;
  createdAt: string;
}

/** What all repositories of one server share. */
export interface Site {
  url: string;
  /** Where the REST API is under `url`: `/api/v3` on an Enterprise Server. */
  apiRoot: string;
  nextId(): number;
  /** The same id for the same name, every time. */
  idOf(name: string): number;
  /** In whole seconds, like GitHub's timestamps. */
  now(): string;
}

export interface Repository {
  site: Site;
  id: number;
  owner: string;
  name: string;
  fullName: string;
  defaultBranch: string;
  git: Bare;
  settings: Settings;
  collaborators: Record<string, Role>;
  labels: string[];
  issues: Issue[];
  pulls: Pull[];
  statuses: Status[];
  /** How often each new thing has been missed. */
  missed: Map<string, number>;
}
