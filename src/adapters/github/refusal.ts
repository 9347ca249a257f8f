import type { RequestError } from "@octokit/request-error";
import { Problem } from "../../engine/errors.ts";

const MOST_REASON_CHARACTERS = 1_000;

/** GitHub has no codes for these, and gives most of them several statuses. */
const TOO_FAST = /rate limit|submitted too quickly|\babuse\b|has been spammed/i;
const RULE = /rule violations|protected branch|being restricted/i;
const LOCKED = /(issue|conversation) is locked|lock prevents/i;
const FULL = /commenting is disabled|interactions on this repository have been restricted/i;

export const EXEMPT_BRANCHES =
  "Exclude plan/* and council/* from that rule, under Settings > Rules or Branches, or let the token bypass it.";

const ADVICE: [RegExp, string][] = [
  [/signed-off-by/i, "Set signoff: true in the config."],
  [RULE, EXEMPT_BRANCHES],
  [LOCKED, "Unlock the conversation."],
  [FULL, "Go on in another conversation."],
  [/was archived/i, "Unarchive the repository under Settings > General."],
  [
    /not permitted to create/i,
    'Turn on "Allow GitHub Actions to create and approve pull requests" under Settings > Actions > General.',
  ],
  [
    /not accessible by|correct permissions|required scopes|must have \w+ access/i,
    "The token needs write access to contents, issues, pull-requests and statuses.",
  ],
];

export class GitHubError extends Problem {
  /** 500 also stands for a connection that failed, and 429 for every rate limit. */
  readonly status: number;
  /** What GitHub said. */
  readonly reason: string;

  constructor(error: RequestError, retryAt?: Date) {
    const { host, pathname } = new URL(error.request.url);
    const status = isRateLimit(error) ? 429 : error.status;
    const reason = reasonOf(error);
    const said = reason.replace(/\.?$/, ".");
    super(
      error.response
        ? `GitHub did not accept ${error.request.method} ${pathname} (${error.status}): ${said} ${adviceFor(status, reason, retryAt)}`.trim()
        : `Could not reach GitHub at ${host}: ${said} Check the network and any HTTPS_PROXY, or try again later.`,
    );
    this.status = status;
    this.reason = reason;
    this.retryAt = retryAt;
  }
}

function reasonOf({ message }: RequestError): string {
  // An outage, or a proxy, answers with a whole web page.
  if (/^\s*</.test(message)) return "The answer was a web page";
  return message
    .replace(/ - https:\/\/docs\.github\.com\S*$/, "")
    .replace(/\s+/g, " ")
    .trim()
    .slice(0, MOST_REASON_CHARACTERS)
    .toWellFormed();
}

function adviceFor(status: number, reason: string, retryAt: Date | undefined): string {
  if (retryAt) {
    const minute = new Date(retryAt.getTime() + 59_999).toISOString().slice(11, 16);
    return `The limit lifts at ${minute} UTC. Try again then.`;
  }
  if (status === 401) return "The token is wrong or has expired; run again with a fresh one.";
  if (status === 429 || status >= 500) return "Try again later.";
  return ADVICE.find(([about]) => about.test(reason))?.[1] ?? "";
}

export function isRateLimit({ status, message, response }: RequestError): boolean {
  const { "retry-after": after, "x-ratelimit-remaining": left } = response?.headers ?? {};
  if (status === 429 || (status === 403 && (after !== undefined || left === "0"))) return true;
  return (status === 403 || status === 422) && TOO_FAST.test(message);
}

/** A ruleset or a branch's protection refused it. */
export function breaksRule(error: unknown): error is GitHubError {
  return error instanceof GitHubError && RULE.test(error.reason);
}

/** The issue is gone, or takes no more comments from us. */
export function isShut(error: unknown): boolean {
  if (!(error instanceof GitHubError)) return false;
  return [404, 410].includes(error.status) || LOCKED.test(error.reason) || FULL.test(error.reason);
}
