import { hasStatus } from "./client.ts";
import { oursAmong, type Post, titled } from "./markers.ts";
import type { Repository } from "./repository.ts";

export interface Filed extends Post {
  id: number;
  number: number;
}

export interface StepIssue {
  key: string;
  title: string;
  body: string;
  blockedBy: readonly Filed[];
}

/** Issues that are each made once, by their marker. They get no labels, so none can start a session. */
export class StepIssues {
  readonly #repository: Repository;
  readonly #since: string;
  readonly #parent: number | undefined;
  #filed: Map<string, Filed> | undefined;
  #children: number[] | undefined;
  /** Whether GitHub refused a link. The bodies name the same relations. */
  unlinked = false;

  constructor(repository: Repository, since: string, parent: number | undefined) {
    this.#repository = repository;
    this.#since = since;
    this.#parent = parent;
  }

  async file({ key, title, body, blockedBy }: StepIssue): Promise<Filed> {
    const { github } = this.#repository;
    const { issues } = github.octokit.rest;
    const request = { ...github.repo, ...titled(title, key, body) };
    const known = (this.#filed ?? (await this.#load())).get(key);
    const issue =
      known ??
      (await github.once<Filed>(
        async () => (await issues.create(request)).data,
        async () => (await this.#load()).get(key),
      ));

    if (this.#parent !== undefined) {
      const parent = { ...github.repo, issue_number: this.#parent };
      const children = (): Promise<number[]> =>
        this.#listed(github.octokit.paginate(issues.listSubIssues, { ...parent, per_page: 100 }));
      this.#children ??= await children();
      if (!this.#children.includes(issue.id)) {
        await this.#link(issue.id, () => issues.addSubIssue({ ...parent, sub_issue_id: issue.id }), children);
      }
    }
    const own = { ...github.repo, issue_number: issue.number };
    const blockers = (): Promise<number[]> =>
      this.#listed(github.octokit.paginate(issues.listDependenciesBlockedBy, { ...own, per_page: 100 }));
    const linked = known && blockedBy.length > 0 ? await blockers() : [];
    for (const { id } of blockedBy.filter((blocker) => !linked.includes(blocker.id))) {
      await this.#link(id, () => issues.addBlockedByDependency({ ...own, issue_id: id }), blockers);
    }
    return issue;
  }

  /** Search lags behind writes, so this lists instead. */
  async #load(): Promise<Map<string, Filed>> {
    const { octokit, pages } = this.#repository.github;
    const request = { ...pages, state: "all", since: this.#since, direction: "asc" } as const;
    const all = await octokit.paginate(octokit.rest.issues.listForRepo, request);
    this.#filed = await oursAmong(this.#repository, all);
    return this.#filed;
  }

  async #listed(listing: Promise<{ id: number }[]>): Promise<number[]> {
    return (await listing.catch((error: unknown) => this.#tolerate(error)))?.map(({ id }) => id) ?? [];
  }

  async #link(id: number, write: () => Promise<unknown>, linked: () => Promise<number[]>): Promise<void> {
    await this.#repository.github
      .once<unknown>(write, async () => (await linked()).includes(id) || undefined)
      .catch((error: unknown) => this.#tolerate(error));
  }

  /** Older servers have no such links, and a parent has room for only so many. */
  #tolerate(error: unknown): undefined {
    if (!hasStatus(error, 404, 410, 422)) throw error;
    this.unlinked = true;
    return undefined;
  }
}
