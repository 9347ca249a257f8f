import { Problem, UsageProblem } from "../../engine/errors.ts";
import { isListed } from "../bots.ts";
import { type GitHub, hasStatus, unless, unlessMissing } from "./client.ts";

export interface User {
  login: string;
  type?: string | undefined;
  /** GitHub's `author_association`, for the author of a post in a list. */
  association?: string | undefined;
}

/** Anyone can post, and each new author costs a request. Past this many, only those listed as writers are looked up. */
const MOST_LOOKUPS = 100;

const VIEWER = "query { viewer { login databaseId } }";

export interface About {
  defaultBranch: string;
  cloneUrl: string;
  htmlUrl: string;
  forbids: { merge: boolean; squash: boolean; rebase: boolean };
}

export interface Viewer {
  login: string;
  id: number;
  person: { name: string | null; email: string | null } | undefined;
}

type Compared = { ahead_by: number; behind_by: number; merge_base_commit: { sha: string } };

/** What we look up about a repository. It lives for one wake-up, so it may remember the answers. */
export class Repository {
  readonly github: GitHub;
  readonly #writers = new Map<string, Promise<boolean>>();
  #listed: Set<string> | undefined;
  #about: Promise<About> | undefined;
  #viewer: Viewer | undefined;

  constructor(github: GitHub) {
    this.github = github;
  }

  /** For a name that a person typed. GitHub answers alike for a wrong one and for one that is hidden. */
  async requireVisible(): Promise<void> {
    if (await unlessMissing(this.about())) return;
    const { owner, repo } = this.github.repo;
    throw new UsageProblem(
      `There is no repository ${owner}/${repo} that the token may see. Check the name, and the token's repositories.`,
    );
  }

  about(): Promise<About> {
    this.#about ??= this.github.octokit.rest.repos.get(this.github.repo).then(({ data }) => ({
      defaultBranch: data.default_branch,
      cloneUrl: data.clone_url,
      htmlUrl: data.html_url,
      // A token with few rights is not told these settings.
      forbids: {
        merge: data.allow_merge_commit === false,
        squash: data.allow_squash_merge === false,
        rebase: data.allow_rebase_merge === false,
      },
    }));
    return this.#about;
  }

  /** The token's owner. An installation is no `person`. */
  async viewer(): Promise<Viewer> {
    if (this.#viewer) return this.#viewer;
    const { github } = this;
    const { viewer } = await github.graphql<{ viewer: { login: string; databaseId: number } }>(VIEWER, {});
    const person = (await unless([403], github.octokit.rest.users.getAuthenticated()))?.data;
    const login = person ? viewer.login : viewer.login.replace(/(\[bot\])?$/, "[bot]");
    this.#viewer = { login, id: viewer.databaseId, person };
    return this.#viewer;
  }

  /** The token's owner, as GitHub names them in the commits that it makes for us. */
  async author(): Promise<string> {
    const { login, id, person } = await this.viewer();
    const noReply = `${id}+${login}@users.noreply.${new URL((await this.about()).htmlUrl).hostname}`;
    return `${person?.name || login} <${person?.email || noReply}>`;
  }

  /** Only the permission API knows: `author_association` describes a relationship, not access. */
  async canWrite({ login, type, association }: User): Promise<boolean> {
    if (type === "Bot") return false;
    const inCrowd = association && this.#writers.size >= MOST_LOOKUPS && !this.#writers.has(login);
    if (inCrowd && !(await this.#listedWriters()).has(login)) return false;
    const { octokit, repo } = this.github;
    const answer =
      this.#writers.get(login) ??
      unlessMissing(octokit.rest.repos.getCollaboratorPermissionLevel({ ...repo, username: login })).then(
        (found) => ["admin", "write"].includes(found?.data.permission ?? "none"),
      );
    this.#writers.set(login, answer);
    answer.catch(() => this.#writers.delete(login));
    return answer;
  }

  async #listedWriters(): Promise<Set<string>> {
    if (this.#listed) return this.#listed;
    const { octokit, pages } = this.github;
    const all = await unless([403, 404], octokit.paginate(octokit.rest.repos.listCollaborators, pages));
    this.#listed = new Set(all?.flatMap(({ login, permissions }) => (permissions?.push ? login : [])));
    return this.#listed;
  }

  /** Whether someone may make us run a model. */
  async trusts(user: User, allowedBots: readonly string[]): Promise<boolean> {
    return user.type === "Bot" ? isListed(user.login, allowedBots) : this.canWrite(user);
  }

  /** A file on a branch, or else on the default one. What is there but unreadable must not pass for none. */
  async read(path: string, branch?: string): Promise<string | undefined> {
    const { octokit, repo } = this.github;
    const request = { ...repo, path, ...(branch && { ref: branch }) };
    const data = (await unlessMissing(octokit.rest.repos.getContent(request)))?.data;
    if (!data) return undefined;
    // GitHub follows a link to a file of the repository by itself.
    if (Array.isArray(data) || data.type !== "file") {
      throw new UsageProblem(
        `${path} is a link that leads nowhere, a folder or a submodule. Commit it as a plain file.`,
      );
    }
    if (data.encoding !== "base64") throw new UsageProblem(`${path} is over 1 MB. Shorten it.`);
    return Buffer.from(data.content, "base64").toString();
  }

  async headOf(branch: string): Promise<string | undefined> {
    const { octokit, repo } = this.github;
    try {
      return (await unlessMissing(octokit.rest.git.getRef({ ...repo, ref: `heads/${branch}` })))?.data.object
        .sha;
    } catch (error) {
      if (hasStatus(error, 409))
        throw new Problem("The repository is empty. Push a first commit to plan against.");
      throw error;
    }
  }

  /** How two commits relate, with no list of what lies between them. */
  async compare(base: string, head: string): Promise<Compared> {
    const request = { ...this.github.repo, basehead: `${base}...${head}`, per_page: 1 };
    return (await this.github.octokit.rest.repos.compareCommitsWithBasehead(request)).data;
  }

  async branchesFrom(prefix: string): Promise<string[]> {
    const { octokit, repo } = this.github;
    const request = { ...repo, ref: `heads/${prefix}` };
    const refs = await octokit.paginate(octokit.rest.git.listMatchingRefs, request);
    return refs.map(({ ref }) => ref.slice("refs/heads/".length));
  }
}
