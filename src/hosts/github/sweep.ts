import { Comments } from "../../adapters/github/comments.ts";
import { eventOf, type GitHubEvent } from "../../adapters/github/events.ts";
import { changedSince, lastLabelling } from "../../adapters/github/issues.ts";
import { markerOf, oursAmong, type Post } from "../../adapters/github/markers.ts";
import type { Repository } from "../../adapters/github/repository.ts";
import { bodyEditedAt, type Head, survey } from "../../adapters/github/survey.ts";
import { type Config, ConfigProblem } from "../../config/config.ts";
import { doc } from "../../engine/templates.ts";
import { BRANCH_FOLDERS, commandIn, NAMES } from "../../protocols/index.ts";
import { templates } from "../templates.ts";
import { type AppEvent, forumOn } from "./app-events.ts";
import { configOf } from "./live-config.ts";

export interface Span {
  /** In GitHub's own form of a time, so that it compares as text. */
  since: string;
  /** Nothing is known of earlier sweeps, so every open plan is looked at, however old. */
  first: boolean;
}

type Found = AppEvent | GitHubEvent;

/**
 * The deliveries that a repository may have missed. Each is handled like a real one, which checks who asked,
 * does nothing twice and lifts no halt. A quiet repository costs one request.
 */
export async function sweep(repository: Repository, span: Span): Promise<Found[]> {
  const { activeAt, heads } = await survey(repository, BRANCH_FOLDERS);
  const active = activeAt >= span.since;
  const needsConfig = active || heads.some(({ pull }) => pull?.mergeable);
  const config = needsConfig ? await configOf(repository) : undefined;
  const merges = !(config instanceof ConfigProblem) && config?.merge === "auto";

  const wakes = heads
    .filter((head) => isUnfinished(head, span, merges))
    .map(
      ({ branch }): Found => ({ kind: "wake", repository: repository.github.repo, branch, to: "continue" }),
    );
  return active && config ? [...(await requests(repository, config, span.since)), ...wakes] : wakes;
}

/** Only the session itself can tell for sure, and its wake-up comes back if the lease is still live. */
function isUnfinished({ branch, movedAt, pull }: Head, { since, first }: Span, merges: boolean): boolean {
  if (!forumOn(branch)) return false;
  if (pull && !pull.closedAt && (first || (merges && pull.mergeable))) return true;
  return movedAt >= since && movedAt > (pull?.closedAt ?? "");
}

/** Labels and commands that show no sign of having been heard, and other people's pull requests. */
async function requests(
  repository: Repository,
  config: Config | ConfigProblem,
  since: string,
): Promise<Found[]> {
  const { repo } = repository.github;
  const { issues, comments } = await changedSince(repository, since);
  const ours = await marksAmong(repository, [...issues, ...comments]);
  const origin = { repository: { name: repo.repo, owner: { login: repo.owner } } };
  const found: (Found | undefined)[] = [];

  for (const issue of issues.reverse()) {
    const { number } = issue;
    const label = issue.labels
      .map((one) => (typeof one === "string" ? one : one.name))
      .find((name) => name?.toLowerCase() === config.label.toLowerCase());
    if (issue.state === "open" && issue.pull_request) {
      const reports = !(config instanceof ConfigProblem) && config.report_on_all_prs;
      const isPlan = ours.some(({ post }) => post === issue);
      if (reports && !isPlan) found.push({ kind: "pull", repository: repo, number });
    } else if (issue.state === "open" && label) {
      const sender = await unheardLabeller(repository, { ...issue, label }, since, ours);
      if (sender)
        found.push(
          eventOf("issues", { action: "labeled", ...origin, sender, issue, label: { name: label } }),
        );
    }
    for (const comment of comments) {
      if (comment.issue_url !== issue.url || comment.created_at < since) continue;
      const reply = new RegExp(`^(answer:(comment|early)-|(${NAMES.join("|")}):.*:)${comment.id}$`);
      if (markerOf(comment.body) || !commandIn(comment.body ?? "") || ours.some(({ key }) => reply.test(key)))
        continue;
      found.push(eventOf("issue_comment", { action: "created", ...origin, issue, comment }));
    }
  }
  return found.filter((event) => event !== undefined);
}

interface Dated extends Post {
  created_at: string;
  updated_at: string;
  closed_at?: string | null;
  issue_url?: string;
}

interface Mark {
  key: string;
  post: Dated;
}

/** Unlike in one conversation, a key may occur many times in a repository. */
async function marksAmong(repository: Repository, posts: Dated[]): Promise<Mark[]> {
  const marks: Mark[] = [];
  for (const post of posts) {
    for (const key of (await oursAmong(repository, [post])).keys()) marks.push({ key, post });
  }
  return marks;
}

/** Who applied the label, if we have not answered that and the issue still reads as it did then. */
async function unheardLabeller(
  repository: Repository,
  { number, url, label }: { number: number; url: string; label: string },
  since: string,
  ours: Mark[],
): Promise<Post["user"]> {
  const labelling = await lastLabelling(repository, { issue: number, label });
  if (!labelling || labelling.at < since) return null;
  const { at, by, renamed } = labelling;

  // Whoever closed the plan's pull request and deleted its branch must not find it begun anew.
  const answered = ours.some(({ key, post }) =>
    new RegExp(`^pull:${number}(-\\d+)?$`).test(key)
      ? (post.closed_at ?? post.created_at) >= at
      : /^(outsider|problem|edited)$/.test(key) && post.issue_url === url && post.updated_at >= at,
  );
  if (answered) return null;

  // A delivery carries the text as it was labelled. Here there is only today's, which the author may have changed.
  if (!renamed && ((await bodyEditedAt(repository, number)) ?? "") < at) return by;
  await new Comments(repository, number).offer(
    "edited",
    templates.document(doc("issue-edited"), {}, { label }),
  );
  return null;
}
