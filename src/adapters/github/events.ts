import { z } from "zod";

export const User = z.object({ login: z.string(), type: z.string().optional() });
export type User = z.infer<typeof User>;

export const Repo = z
  .object({ name: z.string(), owner: z.object({ login: z.string() }) })
  .transform(({ name, owner }) => ({ owner: owner.login, repo: name }));

export const Issue = z.object({
  number: z.int(),
  title: z.string(),
  body: z.string().nullish(),
  user: User.nullable(),
  updated_at: z.string(),
});
export type Issue = z.infer<typeof Issue>;

const Labeled = z
  .object({
    action: z.literal("labeled"),
    repository: Repo,
    sender: User,
    issue: Issue,
    label: z.object({ name: z.string() }),
  })
  .transform(({ repository, sender, issue, label }) => ({
    kind: "labeled" as const,
    repository,
    sender,
    issue,
    label: label.name,
  }));
export type Labeled = z.infer<typeof Labeled>;

const Commented = z
  .object({
    action: z.literal("created"),
    repository: Repo,
    issue: z.object({ ...Issue.shape, pull_request: z.object({}).nullish() }),
    comment: z.object({ id: z.int(), body: z.string(), user: User, created_at: z.string() }),
  })
  .transform(({ repository, issue: { pull_request, ...issue }, comment }) => ({
    kind: "commented" as const,
    repository,
    sender: comment.user,
    issue,
    onPull: Boolean(pull_request),
    comment: { id: comment.id, body: comment.body, at: comment.created_at },
  }));
export type Commented = z.infer<typeof Commented>;

/** The little that we need of a webhook's payload. */
export type GitHubEvent = Labeled | Commented;

/** Undefined for an event that is none of our business. */
export function eventOf(name: string, payload: unknown): GitHubEvent | undefined {
  if (name === "issue_comment") return Commented.safeParse(payload).data;
  return name === "issues" ? Labeled.safeParse(payload).data : undefined;
}

/** The repository whose workflow was run by hand. Undefined for any other event. */
export function dispatchOf(name: string, payload: unknown): z.infer<typeof Repo> | undefined {
  return name === "workflow_dispatch"
    ? z.object({ repository: Repo }).safeParse(payload).data?.repository
    : undefined;
}
