import type { FileChanges } from "./git/commit.ts";
import { writeCommit } from "./git/commit.ts";
import { webUrl } from "./json/repository.ts";
import { commentPayload, labeledPayload, origin, pullPayload } from "./json/webhooks.ts";
import { addComment, editComment, findComment } from "./state/comments.ts";
import { land } from "./state/commits.ts";
import {
  addLabel,
  editIssue,
  findIssue,
  type IssueText,
  openIssue,
  record,
  setState,
} from "./state/issues.ts";
import { addLineComment, reply } from "./state/line-comments.ts";
import { mergePull } from "./state/merge.ts";
import type { MergeMethod, Repository, Settings } from "./state/model.ts";
import { findPull, followBranches, openPull, pullRef, setPullState } from "./state/pulls.ts";
import { addReview, type NewReview } from "./state/reviews.ts";
import { addStatus, latestStatuses, type NewStatus } from "./state/statuses.ts";

/** Who acts when a test does not say. Unless collaborators are given, she may write. */
const SOMEONE = "alice";

interface Change {
  files: FileChanges;
  message?: string;
  by?: string;
}

interface Push extends Change {
  branch?: string;
  /** Where a new branch starts; by default at the default branch. */
  from?: string;
  /** Pushes to this pull request's head instead, which is the only way to reach a fork. */
  pull?: number;
}

interface PullToOpen extends Change {
  title: string;
  body?: string | null;
  branch?: string;
  base?: string;
  draft?: boolean;
  fork?: boolean;
}

export type TestRepo = ReturnType<typeof testRepo>;

/** What people do to a repository, and what they can see of it. None of it is logged as a request. */
export function testRepo(repo: Repository) {
  const { owner, name, fullName, defaultBranch, collaborators, issues, pulls } = repo;
  return {
    owner,
    name,
    fullName,
    defaultBranch,
    dir: repo.git.dir,
    cloneUrl: `${webUrl(repo)}.git`,
    collaborators,
    labels: repo.labels,
    get settings(): Settings {
      return repo.settings;
    },
    set settings(changes: Partial<Settings>) {
      Object.assign(repo.settings, changes);
    },

    /** Standard output, without its final newline. */
    git(...args: string[]): string {
      const output = repo.git.run(...args);
      followBranches(repo);
      return output.replace(/\n$/, "");
    },
    push: (change: Push) => push(repo, change),

    openIssue: ({ by = SOMEONE, ...issue }: IssueText & { title: string; labels?: string[]; by?: string }) =>
      openIssue(repo, issue, by),
    editIssue: (number: number, text: IssueText) => editIssue(repo, findIssue(repo, number), text),
    closeIssue: (number: number, by = SOMEONE, reason = undefined) =>
      setState(repo, findIssue(repo, number), "closed", by, reason),
    reopenIssue: (number: number, by = SOMEONE) => setState(repo, findIssue(repo, number), "open", by),
    lock: (number: number) => void Object.assign(findIssue(repo, number), { locked: true }),
    deleteIssue: (number: number) => void Object.assign(findIssue(repo, number), { gone: "deleted" }),
    /** `to` is the new issue, as `owner/name#7`. */
    transferIssue(number: number, to: string) {
      findIssue(repo, number).gone = { to: `/repos/${to.replace("#", "/issues/")}` };
    },
    label(number: number, label: string, by = SOMEONE) {
      const issue = findIssue(repo, number);
      addLabel(repo, issue, label, by);
      return labeledPayload(repo, issue, label, by);
    },
    comment(number: number, body: string, by = SOMEONE) {
      const issue = findIssue(repo, number);
      return commentPayload(repo, issue, addComment(repo, issue, body, by));
    },
    editComment: (id: number, body: string) => editComment(repo, findComment(repo, id).comment, body),

    openPull: (pull: PullToOpen) => pushAndOpen(repo, pull),
    closePull: (number: number, by = SOMEONE) => setPullState(repo, findPull(repo, number), "closed", by),
    reopenPull: (number: number, by = SOMEONE) => setPullState(repo, findPull(repo, number), "open", by),
    mergePull: (number: number, by = SOMEONE, method: MergeMethod = "merge") =>
      mergePull(repo, findPull(repo, number), { merge_method: method }, by),
    approve: (number: number, by = SOMEONE) =>
      addReview(repo, findPull(repo, number), { event: "APPROVE" }, by),
    review(number: number, body: string, by = SOMEONE, event: NewReview["event"] = "COMMENT") {
      const pull = findPull(repo, number);
      addReview(repo, pull, { event, body }, by);
      return { ...pullPayload(repo, pull, "submitted", by), review: { body } };
    },
    /** Starts a review, and leaves it unsent. */
    startReview: (number: number, by = SOMEONE) => addReview(repo, findPull(repo, number), {}, by),
    retarget(number: number, base: string) {
      findPull(repo, number).base = base;
      followBranches(repo);
    },
    setDraft(number: number, draft: boolean, by = SOMEONE) {
      const pull = findPull(repo, number);
      record(repo, pull, { event: draft ? "convert_to_draft" : "ready_for_review", by });
      pull.draft = draft;
    },
    lineComment(at: { number: number; path: string; line: number; body: string; by?: string }) {
      const pull = findPull(repo, at.number);
      return addLineComment(repo, pull, { ...at, commit_id: pull.headSha }, at.by ?? SOMEONE).comment;
    },
    reply: (at: { number: number; to: number; body: string; by?: string }) =>
      reply(repo, findPull(repo, at.number), at.to, at.body, at.by ?? SOMEONE).comment,
    setStatus: (ref: string, context: string, state: NewStatus["state"], description?: string) =>
      addStatus(repo, commitOf(repo, ref), { context, state, description }, "ci[bot]"),

    /** The payload of a `pull_request` or a `pull_request_review` event. */
    pullEvent: (number: number, action: string, by = SOMEONE) =>
      pullPayload(repo, findPull(repo, number), action, by),
    /** The payload of any other event. */
    event: (fields: object, by = SOMEONE) => ({ ...fields, ...origin(repo, by) }),

    issues,
    pulls,
    /** Every status ever posted, oldest first. */
    statuses: repo.statuses,
    commentsOn: (number: number) => [...findIssue(repo, number).comments],
    /** Leaves out the empty reviews that GitHub makes for replies, which the API does list. */
    reviewsOn: (number: number) => findPull(repo, number).reviews.filter((review) => !review.implicit),
    threadsOn: (number: number) => [...findPull(repo, number).threads],
    statusesOf(ref: string) {
      const latest = latestStatuses(repo, commitOf(repo, ref));
      return Object.fromEntries(
        latest.map(({ context, state, description }) => [context, { state, description }]),
      );
    },
  };
}

function push(repo: Repository, change: Push): string {
  const { files, message = "Update files", by = SOMEONE, from } = change;
  const pull = change.pull === undefined ? undefined : findPull(repo, change.pull);
  const branch = pull?.head ?? change.branch ?? repo.defaultBranch;
  const ref = pull?.fork ? pullRef(pull.number) : `refs/heads/${branch}`;
  const parent = repo.git.ref(ref) ?? (from ? commitOf(repo, from) : repo.git.branch(repo.defaultBranch));
  return land(repo, { ref, parents: parent ? [parent] : [], files, message, by });
}

function pushAndOpen(repo: Repository, pull: PullToOpen) {
  const number = repo.issues.length + repo.pulls.length + 1;
  const { files, message = pull.title, by = SOMEONE, base = repo.defaultBranch } = pull;
  const { branch: head = `patch-${number}` } = pull;
  if (!pull.fork) {
    push(repo, { branch: head, from: base, files, message, by });
    return openPull(repo, { ...pull, head, base }, by);
  }
  const commit = { ref: pullRef(number), parents: [commitOf(repo, base)], files, message, by };
  const forkSha = writeCommit(repo.git, { ...commit, at: repo.site.now() });
  return openPull(repo, { ...pull, head, base, forkSha }, by);
}

function commitOf(repo: Repository, ref: string): string {
  const sha = repo.git.resolve(ref);
  if (!sha) throw new Error(`${repo.fullName} has no commit or branch named ${ref}.`);
  return sha;
}
