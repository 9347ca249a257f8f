import { z } from "zod";
import { eventOf, type GitHubEvent, Repo, User } from "../../adapters/github/events.ts";
import { STATUS_PREFIX } from "../../adapters/github/other-pulls.ts";
import { sessionOn } from "../../protocols/index.ts";
import type { Protocol } from "../../protocols/protocol.ts";

type RepoName = z.infer<typeof Repo>;

/** Looks at a plan session or a council again, by its branch. */
export interface Woken {
  kind: "wake";
  repository: RepoName;
  branch: string;
  /** `continue` also runs the steps of a session that nobody has, and `take over` those of a dead runner's. */
  to: "publish" | "continue" | "take over";
}

/** A pull request that is no session's has a new head or a new description, and may build a step. */
export interface Pushed {
  kind: "pushed";
  repository: RepoName;
  number: number;
  fork: boolean;
  /** Its head is as it was. */
  edited: boolean;
  author: User | null;
  sender: User | null;
}

/** A pull request that is no session's has been merged `into` a branch, and may have finished a step. */
export interface Merged {
  kind: "merged";
  repository: RepoName;
  number: number;
  into: string;
}

/** What only the App hears of. None of it is a request, so none of it needs anyone's authority. */
export type AppEvent =
  | Woken
  | Pushed
  | Merged
  | { kind: "pull"; repository: RepoName; number: number }
  | { kind: "merge-group"; repository: RepoName; sha: string };

const Origin = z.object({ repository: Repo, sender: z.object({ login: z.string() }).nullish() });
const End = z.object({ ref: z.string(), repo: z.object({ id: z.int() }).nullable() });
const PullRequest = z.object({ number: z.int(), head: End, base: End });

/** A fork's branch may have any name, and is never a session. */
const ownBranch = ({ head, base }: z.infer<typeof PullRequest>): string[] =>
  head.repo?.id === base.repo?.id ? [head.ref] : [];

const onPull = (...actions: string[]): z.ZodType<string[]> =>
  z
    .object({ action: z.enum(actions), pull_request: PullRequest })
    .transform(({ pull_request }) => ownBranch(pull_request));

/** By event: the branches whose statuses or whose merge it may affect. */
const TOUCHED = new Map<string, z.ZodType<string[]>>([
  ["pull_request", onPull("synchronize", "closed", "reopened", "edited", "ready_for_review")],
  ["pull_request_review", onPull("submitted", "dismissed")],
  ["pull_request_review_thread", onPull("resolved")],
  [
    "status",
    z
      .object({
        state: z.literal("success"),
        context: z.string().refine((context) => !context.startsWith(STATUS_PREFIX)),
        sha: z.string(),
        branches: z.array(z.object({ name: z.string(), commit: z.object({ sha: z.string().nullable() }) })),
      })
      // The list also has every branch that merely contains the commit.
      .transform(({ sha, branches }) =>
        branches.flatMap(({ name, commit }) => (commit.sha === sha ? name : [])),
      ),
  ],
  [
    "check_run",
    z
      .object({
        action: z.literal("completed"),
        check_run: z.object({
          conclusion: z.enum(["success", "neutral", "skipped"]),
          check_suite: z.object({ head_branch: z.string() }),
        }),
      })
      .transform(({ check_run }) => [check_run.check_suite.head_branch]),
  ],
]);

const NewDiff = z.union([
  z.object({ action: z.enum(["opened", "reopened", "synchronize"]), pull_request: PullRequest }),
  z.object({
    action: z.literal("edited"),
    changes: z.object({ base: z.object({}) }),
    pull_request: PullRequest,
  }),
]);

const MergeGroup = z.object({
  action: z.literal("checks_requested"),
  merge_group: z.object({ head_sha: z.string() }),
});

/** The forum of a session that began on GitHub, going by its branch. */
export function forumOn(branch: string): Protocol["forum"] | undefined {
  const found = sessionOn(branch);
  return found && /^\d+(-\d+)?$/.test(found.id) ? found.protocol.forum : undefined;
}

const hasOwnPull = (branch: string): boolean => forumOn(branch) === "pull";

const Changed = z.object({
  action: z.enum(["opened", "reopened", "synchronize", "edited"]),
  repository: Repo,
  sender: User.nullable(),
  pull_request: PullRequest.extend({ user: User.nullable(), state: z.literal("open") }),
});

function pushedOf(name: string, payload: unknown): Pushed | undefined {
  const changed = name === "pull_request" ? Changed.safeParse(payload).data : undefined;
  if (!changed || ownBranch(changed.pull_request).some(sessionOn)) return undefined;
  const { repository, sender, pull_request: pull } = changed;
  return {
    kind: "pushed",
    repository,
    sender,
    number: pull.number,
    author: pull.user,
    edited: changed.action === "edited",
    fork: ownBranch(pull).length === 0,
  };
}

const Closed = z.object({
  action: z.literal("closed"),
  repository: Repo,
  pull_request: PullRequest.extend({ merged_at: z.string() }),
});

function mergedOf(name: string, payload: unknown): Merged | undefined {
  const closed = name === "pull_request" ? Closed.safeParse(payload).data : undefined;
  if (!closed || ownBranch(closed.pull_request).some(sessionOn)) return undefined;
  const { repository, pull_request: pull } = closed;
  return { kind: "merged", repository, number: pull.number, into: pull.base.ref };
}

/** By event: what on a plan's pull request may hold a command, move the gate or be its merge. */
const WAKING = new Map([
  ["pull_request", onPull("closed")],
  ["pull_request_review", onPull("submitted", "dismissed")],
  ["pull_request_review_comment", onPull("created")],
]);

/** All that the Action is woken for. A session sees for itself what has happened to it. */
export function actionEventOf(
  name: string,
  payload: unknown,
): GitHubEvent | Woken | Pushed | Merged | undefined {
  const repository = Origin.safeParse(payload).data?.repository;
  const branch = WAKING.get(name)?.safeParse(payload).data?.find(hasOwnPull);
  if (repository && branch) return { kind: "wake", repository, branch, to: "publish" };
  return eventOf(name, payload) ?? pushedOf(name, payload) ?? mergedOf(name, payload);
}

/** What a delivery asks of the App. `self` is its own login: what it did, it has published already. */
export function appEventsOf(name: string, payload: unknown, self?: string): (AppEvent | GitHubEvent)[] {
  const origin = Origin.safeParse(payload).data;
  if (!origin) return [];
  const { repository, sender } = origin;
  if (name === "merge_group") {
    const sha = MergeGroup.safeParse(payload).data?.merge_group.head_sha;
    return sha ? [{ kind: "merge-group", repository, sha }] : [];
  }
  if (self !== undefined && sender?.login === self) return [];
  const event = eventOf(name, payload) ?? mergedOf(name, payload);
  if (event) return [event];

  const plans = TOUCHED.get(name)?.safeParse(payload).data?.filter(hasOwnPull) ?? [];
  if (plans.length > 0) return plans.map((branch) => ({ kind: "wake", repository, branch, to: "publish" }));
  const pull = name === "pull_request" ? NewDiff.safeParse(payload).data?.pull_request : undefined;
  const other = pull && !ownBranch(pull).some(hasOwnPull);
  const pushed = pushedOf(name, payload);
  return [
    ...(other ? [{ kind: "pull" as const, repository, number: pull.number }] : []),
    ...(pushed ? [pushed] : []),
  ];
}
