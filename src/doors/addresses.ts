import type { Git } from "../adapters/git/git.ts";
import type { RepoName } from "../adapters/github/client.ts";
import { UsageProblem } from "../engine/errors.ts";
import type { IssueName } from "../hosts/github/issue.ts";
import { connectionFrom, type Environment } from "./environment.ts";

/** `owner/repo`, alone or after a host: as a web address, or as git writes a remote. */
const REPO =
  /^(?:(?:[a-z+]+:\/\/)?(?:[^@/]+@)?(?<host>[^/:]+)(?::\d+\/|[:/]))?(?<owner>[\w-]+)\/(?!\.\.?\/?$)(?<repo>[\w.-]+?)(?:\.git)?\/?$/i;
const ISSUE = /^(?:#?|(?<where>.+?)(?:\s*#|\/(?:issues|pull)\/))(?<number>[1-9]\d{0,9})(?:[/?#].*)?$/;

/** The site whose API the environment names. The token goes there, whatever host an address has. */
function isOurs(host: string | undefined, env: Environment): boolean {
  const site = (name: string): string => name.toLowerCase().replace(/^(api|www|ssh)\./, "");
  return host === undefined || site(host) === site(new URL(connectionFrom(env, "").apiUrl).hostname);
}

export function repoNamed(typed: string, env: Environment): RepoName {
  const { host, owner, repo } = REPO.exec(typed.trim())?.groups ?? {};
  if (!owner || !repo) throw new UsageProblem(`"${typed}" names no repository. Write it as owner/repo.`);
  if (!isOurs(host, env)) {
    throw new UsageProblem(
      `${host} is not the GitHub in use. For an Enterprise Server, set GITHUB_API_URL to https://${host}/api/v3.`,
    );
  }
  return { owner, repo };
}

/** Undefined if the remote `origin` is elsewhere: a repository of the same name on GitHub may be a stranger's. */
export async function originOf(git: Git, env: Environment): Promise<RepoName | undefined> {
  const address = await git.run(["config", "--default", "", "remote.origin.url"]);
  const { host, owner, repo } = REPO.exec(address)?.groups ?? {};
  return host && !host.startsWith(".") && owner && repo && isOurs(host, env) ? { owner, repo } : undefined;
}

/** `origin` is asked only for a bare number. */
export async function issueNamed(
  typed: string,
  env: Environment,
  origin?: () => Promise<RepoName | undefined>,
): Promise<IssueName> {
  const { where, number } = ISSUE.exec(typed.trim())?.groups ?? {};
  const repository = number && (where ? repoNamed(where, env) : await origin?.());
  if (!repository) {
    const why = number ? "names no repository, and the remote origin is not on GitHub" : "names no issue";
    throw new UsageProblem(`"${typed}" ${why}. Write it as owner/repo#42, or give its address.`);
  }
  return { repository, number: Number(number) };
}
