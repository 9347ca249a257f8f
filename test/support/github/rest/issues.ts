import { z } from "zod";
import { eventJson, issueJson, labelJson } from "../json/issues.ts";
import { Refusal } from "../refusal.ts";
import { isBot, mayWrite } from "../state/access.ts";
import {
  addLabel,
  editIssue,
  findIssue,
  issuesAndPulls,
  openIssue,
  record,
  setState,
} from "../state/issues.ts";
import { adopt, checkRoom, issueWithId } from "../state/sub-issues.ts";
import { isRecent, listed, page } from "./lists.ts";
import { created, input, ok, route } from "./route.ts";

const newIssue = z.object({
  title: z.string().min(1),
  body: z.string().nullish(),
  labels: z.array(z.string()).optional(),
  parent_issue_id: z.int().optional(),
});

const issueChanges = z
  .object({
    title: z.string(),
    body: z.string().nullable(),
    state: z.enum(["open", "closed"]),
    state_reason: z.enum(["completed", "not_planned", "duplicate", "reopened"]),
  })
  .partial();

export const issueRoutes = [
  route("issues.get", "GET /issues/{number}", ({ repo, number }) => {
    // Only the issue itself is redirected, and nothing beneath it.
    const { gone } = repo.issues.find((issue) => issue.number === number) ?? {};
    if (typeof gone === "object") return { status: 301, headers: { location: gone.to }, body: {} };
    return ok(issueJson(repo, findIssue(repo, number)));
  }),

  route("issues.listForRepo", "GET /issues", (call) => {
    const labels = call.query.get("labels")?.split(",").filter(Boolean) ?? [];
    const creator = call.query.get("creator");
    const issues = listed(call, issuesAndPulls(call.repo))
      .filter((issue) => labels.every((label) => issue.labels.includes(label)))
      .filter((issue) => isRecent(call, issue) && (creator === null || issue.by === creator));
    return page(call, issues, (issue) => issueJson(call.repo, issue));
  }),

  route("issues.create", "POST /issues", (call) => {
    if (call.repo.settings.issuesOff) throw new Refusal(410, "Issues has been disabled in this repository.");
    const { parent_issue_id: parentId, ...fields } = input(call, newIssue);
    const parent = parentId === undefined ? undefined : issueWithId(call.repo, parentId);
    if (parent) checkRoom(parent);
    const issue = openIssue(call.repo, fields, call.login);
    if (parent) adopt(call.repo, parent, issue, false);
    return created(issueJson(call.repo, issue));
  }),

  route("issues.update", "PATCH /issues/{number}", (call) => {
    const issue = findIssue(call.repo, call.number);
    const { state, state_reason, ...text } = input(call, issueChanges);
    editIssue(call.repo, issue, text);
    if (state) setState(call.repo, issue, state, call.login, state_reason);
    return ok(issueJson(call.repo, issue));
  }),

  route("issues.addLabels", "POST /issues/{number}/labels", (call) => {
    const issue = findIssue(call.repo, call.number);
    const { labels } = input(call, z.object({ labels: z.array(z.string()).min(1) }));
    for (const label of labels)
      if (!issue.labels.includes(label)) addLabel(call.repo, issue, label, call.login);
    return ok(issue.labels.map((name) => labelJson(call.repo, name)));
  }),

  // Whoever cannot be assigned is left out in silence.
  route("issues.addAssignees", "POST /issues/{number}/assignees", (call) => {
    const { repo, login: by } = call;
    const issue = findIssue(repo, call.number);
    for (const login of input(call, z.object({ assignees: z.array(z.string()) })).assignees) {
      const isCopilot = login === "copilot-swe-agent[bot]";
      const assignee = isCopilot ? "Copilot" : login;
      const allowed = isCopilot ? !isBot(by) : !isBot(login) && mayWrite(repo, login);
      if (!allowed || issue.assignees.includes(assignee)) continue;
      issue.assignees.push(assignee);
      record(repo, issue, { event: "assigned", assignee, by });
    }
    return created(issueJson(repo, issue));
  }),

  route("issues.listEvents", "GET /issues/{number}/events", (call) =>
    page(call, findIssue(call.repo, call.number).events, (event) => eventJson(call.repo, event)),
  ),
];
