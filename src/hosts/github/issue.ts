import { randomUUID } from "node:crypto";
import { GitHub, hasStatus, type RepoName, unless } from "../../adapters/github/client.ts";
import { Issue } from "../../adapters/github/events.ts";
import { mergedPull } from "../../adapters/github/pull.ts";
import { Repository, type User } from "../../adapters/github/repository.ts";
import { UsageProblem } from "../../engine/errors.ts";
import { planning } from "../../protocols/planning/protocol.ts";
import type { Report } from "../../protocols/planning/report.ts";
import { type Preview, previewOf } from "../preview.ts";
import type { Trigger } from "./forums/kind.ts";
import { newestSession } from "./forums/pull.ts";
import { type Advanced, baseOf, type GitHubRuntime, type Host, hostOf } from "./host.ts";
import { configOf } from "./live-config.ts";
import { requestOf } from "./request.ts";
import { start, wake } from "./sessions.ts";

export interface IssueName {
  repository: RepoName;
  number: number;
}

export interface IssueReport extends Report {
  pull: { number: number; url: string } | null;
  /** Another runner has the session, and this one left it alone. */
  busy: boolean;
}

/** What a label does, asked for by the token's owner. `again` is needed to follow a merged plan with another. */
export async function planFromIssue(
  { again = false, ...name }: IssueName & { again?: boolean | undefined },
  runtime: GitHubRuntime,
): Promise<IssueReport> {
  const { host, trigger } = await triggerOn(name, runtime);
  const { issue, sender, cause } = trigger;
  // Comments are dated by GitHub's clock, and a halt by that of whoever ran the session.
  const now = runtime.clock.now().toISOString();
  const resumeAt = Date.parse(now) > Date.parse(cause.at) ? now : cause.at;
  const commands = [{ id: cause.id, by: sender.login, at: resumeAt, verb: "resume", text: "" }];
  const result =
    (again ? undefined : await mergedPlan(host, issue.number)) ??
    (await start(host, planning, { ...trigger, commands }));
  if (!result) throw new UsageProblem("The session could not be started. Run this again.");
  const { report, pull, busy } = result;
  const { htmlUrl } = await host.repository.about();
  return {
    ...report,
    pull: pull === undefined ? null : { number: pull, url: `${htmlUrl}/pull/${pull}` },
    busy,
  };
}

/** What a new session on the issue would start from and roughly cost. It writes nothing. */
export async function previewIssue(name: IssueName, runtime: GitHubRuntime): Promise<Preview> {
  const { host, trigger } = await triggerOn(name, runtime);
  const request = await requestOf(host, trigger, { id: `${name.number}`, base: await baseOf(host) });
  return previewOf(host.mirror.git, request, host.config, runtime.model(true).caps);
}

async function triggerOn(name: IssueName, runtime: GitHubRuntime): Promise<{ host: Host; trigger: Trigger }> {
  const repository = new Repository(new GitHub(runtime.connection, name.repository));
  const sender = await ownerOfToken(repository);
  const { issue, readAt } = await readIssue(repository, name.number, sender);
  const host = await hostOf(repository, await configOf(repository), runtime);
  const cause = { id: `cli-${randomUUID()}`, at: readAt ?? runtime.clock.now().toISOString() };
  return { host, trigger: { issue, onPull: false, sender, cause } };
}

async function ownerOfToken({ github }: Repository): Promise<User> {
  try {
    return (await github.octokit.rest.users.getAuthenticated()).data;
  } catch (error) {
    if (hasStatus(error, 401))
      throw new UsageProblem("GitHub rejected GITHUB_TOKEN. It is wrong or has expired: set a fresh one.");
    if (!hasStatus(error, 403) || !/integration/i.test(error.reason)) throw error;
    throw new UsageProblem(
      "GITHUB_TOKEN is a workflow's or an App's. Use a person's token, or label the issue instead.",
    );
  }
}

async function readIssue(
  repository: Repository,
  number: number,
  sender: User,
): Promise<{ issue: Issue; readAt: string | undefined }> {
  const { octokit, repo } = repository.github;
  const name = `${repo.owner}/${repo.repo}`;
  const found = await unless([404, 410], octokit.rest.issues.get({ ...repo, issue_number: number }));
  if (!found) {
    throw new UsageProblem(
      `There is no issue ${name}#${number} that GITHUB_TOKEN may see. Check the name, and the token's repositories.`,
    );
  }
  // GitHub redirects to a transferred issue, whose new number means another one here.
  const { html_url: address } = found.data;
  if (!address.startsWith(`${(await repository.about()).htmlUrl}/`))
    throw new UsageProblem(`${name}#${number} has moved to ${address}. Give that address.`);
  if (found.data.pull_request)
    throw new UsageProblem(`${name}#${number} is a pull request. Name the issue that is to be planned.`);
  // Only those who may write are told who may.
  const writes = await repository.canWrite(sender).catch((error: unknown) => {
    if (hasStatus(error, 403)) return false;
    throw error;
  });
  if (!writes) {
    throw new UsageProblem(
      `The token of ${sender.login} may not write to ${name}. Use one that may, or plan in a clone, without --issue.`,
    );
  }
  const date = found.headers.date && new Date(found.headers.date).toJSON();
  return { issue: Issue.parse(found.data), readAt: date ? date.replace(".000", "") : undefined };
}

async function mergedPlan(host: Host, issue: number): Promise<Advanced<Report> | undefined> {
  const id = await newestSession(host, planning, issue);
  if (!(await mergedPull(host.repository, planning.branchOf(id)))) return undefined;
  return wake(host, planning, id, { publishOnly: true });
}
