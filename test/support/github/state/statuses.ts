import { invalid, Refusal } from "../refusal.ts";
import { lags } from "./lag.ts";
import type { Repository, Status } from "./model.ts";

export interface NewStatus {
  state: Status["state"];
  context?: string;
  description?: string | null;
  target_url?: string | null;
}

export function addStatus(repo: Repository, sha: string, input: NewStatus, by: string): Status {
  const { state, context = "default", description = null, target_url: targetUrl = null } = input;
  if (repo.git.resolve(sha) !== sha || lags(repo, `commit ${sha}`))
    throw new Refusal(422, `No commit found for SHA: ${sha}`);
  if (/[\u{10000}-\u{10FFFF}]/u.test(description ?? "")) {
    throw invalid("Status", "Description doesn't accept 4-byte Unicode", "description");
  }
  if ((description ?? "").length > 140) {
    throw invalid("Status", "Description is too long (maximum is 140 characters)", "description");
  }
  if (repo.statuses.filter((status) => status.sha === sha && status.context === context).length >= 1000) {
    throw invalid("Status", "This SHA and context has reached the maximum number of statuses.");
  }
  const { site } = repo;
  const status = {
    id: site.nextId(),
    sha,
    context,
    state,
    description,
    targetUrl,
    by,
    createdAt: site.now(),
  };
  repo.statuses.push(status);
  return status;
}

/** The newest status of each context. */
export function latestStatuses(repo: Repository, sha: string): Status[] {
  const onCommit = repo.statuses.filter((status) => status.sha === sha);
  return [...new Map(onCommit.map((status) => [status.context, status])).values()];
}
