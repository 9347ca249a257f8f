import type { Comment, Issue, Pull, Repository } from "../state/model.ts";
import { commentJson, issueJson, labelJson } from "./issues.ts";
import { simplePullJson } from "./pulls.ts";
import { repositoryJson, userJson } from "./repository.ts";

export function labeledPayload(repo: Repository, issue: Issue, label: string, by: string) {
  return { action: "labeled" as const, label: labelJson(repo, label), ...envelope(repo, issue, by) };
}

export function commentPayload(repo: Repository, issue: Issue, comment: Comment) {
  const json = commentJson(repo, issue, comment);
  return { action: "created" as const, comment: json, ...envelope(repo, issue, comment.by) };
}

export function pullPayload(repo: Repository, pull: Pull, action: string, by: string) {
  return { action, pull_request: simplePullJson(repo, pull), ...origin(repo, by) };
}

/** What every payload about a repository has. */
export function origin(repo: Repository, by: string) {
  return { repository: repositoryJson(repo), sender: userJson(repo.site, by) };
}

function envelope(repo: Repository, issue: Issue, by: string) {
  return { issue: issueJson(repo, issue), ...origin(repo, by) };
}
