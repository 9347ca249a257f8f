import { checkBody, found, invalid, Refusal } from "../refusal.ts";
import { isBot } from "./access.ts";
import { issuesAndPulls } from "./issues.ts";
import type { Comment, Issue, Repository } from "./model.ts";

export function newComment(repo: Repository, body: string, by: string): Comment {
  const now = repo.site.now();
  return { id: repo.site.nextId(), body, by, createdAt: now, updatedAt: now, reactions: [] };
}

export function addComment(repo: Repository, issue: Issue, body: string, by: string): Comment {
  checkComment("IssueComment", body);
  if (issue.locked && isBot(by)) throw new Refusal(403, "Unable to create comment because issue is locked.");
  if (issue.comments.length >= 2_500)
    throw new Refusal(403, "Commenting is disabled on issues with more than 2500 comments");
  const comment = newComment(repo, body, by);
  issue.comments.push(comment);
  issue.updatedAt = comment.createdAt;
  return comment;
}

export function findComment(repo: Repository, id: number): { issue: Issue; comment: Comment } {
  const all = issuesAndPulls(repo).flatMap((issue) => issue.comments.map((comment) => ({ issue, comment })));
  return found(all.find(({ comment }) => comment.id === id));
}

export function editComment(repo: Repository, comment: Comment, body: string): void {
  checkComment("IssueComment", body);
  comment.body = body;
  comment.updatedAt = repo.site.now();
}

export function checkComment(resource: string, body: string): void {
  if (body.trim() === "") throw invalid(resource, "Body cannot be blank", "body");
  checkBody(resource, body);
}
