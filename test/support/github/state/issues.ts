import { checkBody, found, invalid, Refusal } from "../refusal.ts";
import type { Issue, IssueEvent, Pull, Repository } from "./model.ts";

export interface IssueText {
  title?: string;
  body?: string | null;
}

export function isPull(issue: Issue): issue is Pull {
  return "head" in issue;
}

/** To the issues API a pull request is an issue too. */
export function issuesAndPulls(repo: Repository): Issue[] {
  return [...repo.issues, ...repo.pulls].sort((a, b) => a.number - b.number);
}

export function findIssue(repo: Repository, number: number): Issue {
  const issue = found(issuesAndPulls(repo).find((issue) => issue.number === number));
  if (issue.gone === "deleted") throw new Refusal(410, "This issue was deleted");
  return found(issue.gone ? undefined : issue);
}

/** Not stored yet, since it may become a pull request. */
export function newIssue(
  repo: Repository,
  title: string,
  body: string | null | undefined,
  by: string,
): Issue {
  checkText({ title, body });
  const now = repo.site.now();
  return {
    id: repo.site.nextId(),
    number: repo.issues.length + repo.pulls.length + 1,
    title,
    body: body || null,
    by,
    state: "open",
    labels: [],
    assignees: [],
    createdAt: now,
    updatedAt: now,
    closedAt: null,
    comments: [],
    events: [],
    subIssues: [],
    blockedBy: [],
  };
}

export function openIssue(
  repo: Repository,
  { title, body, labels = [] }: { title: string; body?: string | null; labels?: string[] },
  by: string,
): Issue {
  const issue = newIssue(repo, title, body, by);
  repo.issues.push(issue);
  for (const label of labels) addLabel(repo, issue, label, by);
  return issue;
}

export function editIssue(repo: Repository, issue: Issue, text: IssueText): void {
  checkText(text);
  if (text.title && text.title !== issue.title)
    record(repo, issue, { event: "renamed", by: issue.by, previousTitle: issue.title });
  if (text.body !== undefined) issue.editedAt = repo.site.now();
  issue.title = text.title ?? issue.title;
  if (text.body !== undefined) issue.body = text.body || null;
  issue.updatedAt = repo.site.now();
}

export function record(repo: Repository, issue: Issue, event: Omit<IssueEvent, "id" | "createdAt">): void {
  issue.updatedAt = repo.site.now();
  issue.events.push({ id: repo.site.nextId(), createdAt: issue.updatedAt, ...event });
}

export function setState(
  repo: Repository,
  issue: Issue,
  state: Issue["state"],
  by: string,
  reason?: Issue["stateReason"],
): void {
  if (issue.state === state) return;
  issue.state = state;
  issue.stateReason = state === "open" ? "reopened" : (reason ?? "completed");
  issue.closedAt = state === "closed" ? repo.site.now() : null;
  record(repo, issue, { event: state === "closed" ? "closed" : "reopened", by });
}

/** To label again, a person has to take the label off first. */
export function addLabel(repo: Repository, issue: Issue, label: string, by: string): void {
  if (issue.labels.includes(label)) record(repo, issue, { event: "unlabeled", label, by });
  else issue.labels.push(label);
  if (!repo.labels.includes(label)) repo.labels.push(label);
  record(repo, issue, { event: "labeled", label, by });
}

function checkText({ title, body }: IssueText): void {
  if (title?.trim() === "") throw invalid("Issue", "title can't be blank", "title");
  if ([...(title ?? "")].length > 256) {
    throw invalid("Issue", "title is too long (maximum is 256 characters)", "title");
  }
  checkBody("Issue", body);
}
