import { hasStatus, unless } from "./client.ts";
import { markerOf, oursAmong, type Post, titled } from "./markers.ts";
import type { Repository } from "./repository.ts";

interface IssueJson extends Post {
  id: number;
  number: number;
  state: string;
  state_reason?: string | null | undefined;
}

/** An issue of ours, with the step that its marker names. */
export interface Filed extends IssueJson {
  plan: string;
  step: string;
}

export interface StepText extends Pick<Filed, "plan" | "step"> {
  title: string;
  body: string;
}

async function filedAmong(repository: Repository, issues: readonly IssueJson[]): Promise<Filed[]> {
  const marked = issues.filter(({ body }) => markerOf(body)?.startsWith("step:"));
  return [...(await oursAmong(repository, marked))].map(([key, issue]) => {
    const [, plan = "", step = ""] = key.split(":");
    return { ...issue, plan, step };
  });
}

/** Search lags behind writes, so this lists instead. */
export async function stepIssuesSince(repository: Repository, since: string): Promise<Filed[]> {
  const { octokit, pages } = repository.github;
  const request = { ...pages, state: "all", since, direction: "asc" } as const;
  return filedAmong(repository, await octokit.paginate(octokit.rest.issues.listForRepo, request));
}

/** Undefined if that is any other issue, or none. */
export async function stepIssueAt(repository: Repository, number: number): Promise<Filed | undefined> {
  const { octokit, repo } = repository.github;
  const found = await unless([404, 410], octokit.rest.issues.get({ ...repo, issue_number: number }));
  return (await filedAmong(repository, found ? [found.data] : []))[0];
}

/** A step's issue may have been filed for any revision of its plan. */
export function issueOf(issues: readonly Filed[], plans: readonly string[], step: string): Filed | undefined {
  return issues.find((issue) => issue.step === step && plans.includes(issue.plan));
}

/** Issues that were closed before GitHub asked why have no reason. */
export const isDone = ({ state, state_reason }: Filed): boolean =>
  state === "closed" && (state_reason ?? "completed") === "completed";

const requestFor = ({ plan, step, title, body }: StepText): ReturnType<typeof titled> =>
  titled(title, `step:${plan}:${step}`, body);

/** Issues that are each made once, by their marker. They get no labels, so none can start a session. */
export class StepIssues {
  readonly #repository: Repository;
  readonly #since: string;
  readonly #parent: number | undefined;
  #filed: Filed[] | undefined;
  #children: number[] | undefined;
  /** Whether GitHub refused a link. The bodies name the same relations. */
  unlinked = false;

  constructor(repository: Repository, since: string, parent: number | undefined) {
    this.#repository = repository;
    this.#since = since;
    this.#parent = parent;
  }

  async all(): Promise<Filed[]> {
    this.#filed ??= await stepIssuesSince(this.#repository, this.#since);
    return this.#filed;
  }

  async create(text: StepText): Promise<Filed> {
    const { github } = this.#repository;
    const { plan, step } = text;
    const issue = await github.once<Filed>(
      async () => ({
        ...(await github.octokit.rest.issues.create({ ...github.repo, ...requestFor(text) })).data,
        plan,
        step,
      }),
      async () => issueOf(await stepIssuesSince(this.#repository, this.#since), [plan], step),
    );
    // A doubled delivery has a twin at work, and a step with two issues would be built twice. The older stays.
    const older = issueOf(await stepIssuesSince(this.#repository, this.#since), [plan], step) ?? issue;
    if (older.number !== issue.number) await this.drop(issue);
    this.#filed = [...(await this.all()), older];
    return older;
  }

  rewrite(issue: Filed, text: StepText): Promise<void> {
    return this.#update(issue, requestFor(text));
  }

  drop(issue: Filed): Promise<void> {
    return this.#update(issue, { state: "closed", state_reason: "not_planned" });
  }

  async #update(
    { number }: Filed,
    fields: { title: string; body: string } | { state: "closed"; state_reason: "not_planned" },
  ): Promise<void> {
    const { github } = this.#repository;
    await github.once(() =>
      github.octokit.rest.issues.update({ ...github.repo, issue_number: number, ...fields }),
    );
  }

  /** Makes it a sub-issue of the plan's, and blocked by these. */
  async link(issue: Filed, blockedBy: readonly Filed[], { isNew }: { isNew: boolean }): Promise<void> {
    const { github } = this.#repository;
    const { issues } = github.octokit.rest;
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
    const linked = !isNew && blockedBy.length > 0 ? await blockers() : [];
    for (const { id } of blockedBy.filter((blocker) => !linked.includes(blocker.id))) {
      await this.#link(id, () => issues.addBlockedByDependency({ ...own, issue_id: id }), blockers);
    }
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
