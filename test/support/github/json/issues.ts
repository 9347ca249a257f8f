import { isPull } from "../state/issues.ts";
import type { Comment, Issue, IssueEvent, Repository } from "../state/model.ts";
import { apiUrl, association, userJson, webUrl } from "./repository.ts";
import type { Shape } from "./shape.ts";

export function issueUrl(repo: Repository, issue: Issue): string {
  return `${webUrl(repo)}/${isPull(issue) ? "pull" : "issues"}/${issue.number}`;
}

export function nodeId(issue: Issue): string {
  return `${isPull(issue) ? "PR" : "I"}_${issue.id}`;
}

export function labelJson(repo: Repository, name: string) {
  const id = repo.site.idOf(`label ${repo.fullName} ${name}`);
  return { id, node_id: `LA_${id}`, name, color: "ededed", default: false, description: "" };
}

/** The fields that an issue and a pull request have in common. */
export function topicJson(repo: Repository, issue: Issue) {
  return {
    id: issue.id,
    node_id: nodeId(issue),
    number: issue.number,
    html_url: issueUrl(repo, issue),
    title: issue.title,
    body: issue.body,
    state: issue.state,
    locked: false,
    user: userJson(repo.site, issue.by),
    author_association: association(repo, issue.by),
    labels: issue.labels.map((name) => labelJson(repo, name)),
    assignees: issue.assignees.map((login) => userJson(repo.site, login)),
    created_at: issue.createdAt,
    updated_at: issue.updatedAt,
    closed_at: issue.closedAt,
  } satisfies Shape<"issue">;
}

export function issueJson(repo: Repository, issue: Issue) {
  const closer = issue.closedAt && issue.events.findLast(({ event }) => event === "closed")?.by;
  return {
    ...topicJson(repo, issue),
    url: `${apiUrl(repo)}/issues/${issue.number}`,
    repository_url: apiUrl(repo),
    comments: issue.comments.length,
    state_reason: issue.stateReason ?? null,
    closed_by: closer ? userJson(repo.site, closer) : null,
    ...(isPull(issue) && {
      draft: issue.draft,
      pull_request: {
        url: `${apiUrl(repo)}/pulls/${issue.number}`,
        html_url: issueUrl(repo, issue),
        merged_at: issue.merged ? issue.closedAt : null,
      },
    }),
  } satisfies Shape<"issue">;
}

/** The fields that a conversation comment and a line comment have in common. */
export function remarkJson(repo: Repository, comment: Comment) {
  const count = (content: string) => comment.reactions.filter((given) => given.content === content).length;
  return {
    id: comment.id,
    body: comment.body,
    user: userJson(repo.site, comment.by),
    author_association: association(repo, comment.by),
    created_at: comment.createdAt,
    updated_at: comment.updatedAt,
    reactions: {
      total_count: comment.reactions.length,
      "+1": count("+1"),
      "-1": count("-1"),
      laugh: count("laugh"),
      confused: count("confused"),
      heart: count("heart"),
      hooray: count("hooray"),
      rocket: count("rocket"),
      eyes: count("eyes"),
    },
  } satisfies Shape<"issue-comment">;
}

export function commentJson(repo: Repository, issue: Issue, comment: Comment) {
  return {
    ...remarkJson(repo, comment),
    node_id: `IC_${comment.id}`,
    url: `${apiUrl(repo)}/issues/comments/${comment.id}`,
    html_url: `${issueUrl(repo, issue)}#issuecomment-${comment.id}`,
    issue_url: `${apiUrl(repo)}/issues/${issue.number}`,
  } satisfies Shape<"issue-comment">;
}

export function eventJson(repo: Repository, event: IssueEvent): Shape<"labeled-issue-event"> {
  return {
    id: event.id,
    node_id: `E_${event.id}`,
    actor: userJson(repo.site, event.by),
    event: event.event,
    commit_id: event.commit ?? null,
    ...(event.assignee && { assignee: userJson(repo.site, event.assignee) }),
    created_at: event.createdAt,
    label: event.label === undefined ? undefined : { name: event.label, color: "ededed" },
  };
}
