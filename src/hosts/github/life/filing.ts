import { Comments } from "../../../adapters/github/comments.ts";
import type { Repository } from "../../../adapters/github/repository.ts";
import { type Filed, issueOf, StepIssues, type StepText } from "../../../adapters/github/step-issues.ts";
import { doc } from "../../../engine/templates.ts";
import type { PlanStep } from "../../../plan/schema.ts";
import { folderOf, MASTER_PLAN } from "../../../protocols/planning/files.ts";
import { namesOf, type Planned, plannedIn } from "../../../protocols/planning/planned.ts";
import type { Standing } from "../../../protocols/planning/refresh.ts";
import { stepPrompt } from "../../../protocols/planning/work.ts";
import type { MergedPlans } from "../../plans.ts";
import { templates } from "../../templates.ts";

export interface FiledSteps {
  id: string;
  issues: { step: string; title: string; number: number }[];
  /** The steps that were asked for and got no issue. */
  skipped: { step: string; why: "stale" | "done" | "unknown" }[];
  unlinked: boolean;
}

/** Keeps the issues of a plan's steps true to it. All of it is safe to repeat. */
export class Filing {
  readonly planUrl: string;
  readonly #repository: Repository;
  readonly #planned: Planned;
  /** The plans before it for the same request, newest first. */
  readonly #earlier: Planned[];
  readonly #issues: StepIssues;

  private constructor(repository: Repository, planned: Planned, earlier: Planned[], planUrl: string) {
    this.planUrl = planUrl;
    this.#repository = repository;
    this.#planned = planned;
    this.#earlier = earlier;
    const { run } = (earlier.at(-1) ?? planned).session;
    this.#issues = new StepIssues(repository, run.since, planned.session.state.request.issue ?? undefined);
  }

  /** `ref` is where GitHub has the plan. */
  static async of(
    repository: Repository,
    plans: MergedPlans,
    planned: Planned,
    ref: string,
  ): Promise<Filing> {
    const earlier = (await plans.before(planned.session)).map(plannedIn);
    const url = `${(await repository.about()).htmlUrl}/blob/${ref}/${folderOf(planned.id)}/${MASTER_PLAN}`;
    return new Filing(repository, planned, earlier, url);
  }

  /** Makes an issue of each step that is `named`, or of all, unless it has one, is done or is stale. */
  async file({ done, problems }: Standing, named: readonly string[] = []): Promise<FiledSteps> {
    const { id, plan } = this.#planned;
    const issues: FiledSteps["issues"] = [];
    const skipped: FiledSteps["skipped"] = named.flatMap((step) =>
      plan.steps.some((one) => one.id === step) ? [] : { step, why: "unknown" },
    );
    for (const step of plan.steps.filter((one) => named.length === 0 || named.includes(one.id))) {
      const known = await this.#issueOf(step.id);
      const why = problems.some((one) => one.step === step.id) ? "stale" : done.includes(step.id) && "done";
      if (why && !known) {
        skipped.push({ step: step.id, why });
        continue;
      }
      const blockers = await this.#issuesOf(step.dependsOn);
      const issue = known ?? (await this.#issues.create(this.#text(this.#planned, step, blockers, done)));
      await this.#issues.link(issue, blockers, { isNew: !known });
      issues.push({ step: step.id, title: step.title, number: issue.number });
    }
    return { id, issues, skipped, unlinked: this.#issues.unlinked };
  }

  /** Edits the open issues of changed steps, closes those of dropped ones, and files added ones if others were. */
  async follow(standing: Standing): Promise<void> {
    const { id, plan, session } = this.#planned;
    const all = await this.#issues.all();
    const names = namesOf(this.#planned);
    const [last] = this.#earlier;
    const added = plan.steps.flatMap((step) =>
      last?.plan.steps.some((one) => one.id === step.id) ? [] : step.id,
    );
    if (
      session.state.inherits.length > 0 &&
      added.length > 0 &&
      all.some((issue) => names.includes(issue.plan))
    )
      await this.file(standing, added);

    for (const issue of all.filter(({ state }) => state === "open")) {
      const writtenFor = this.#earlier.find((one) => one.id === issue.plan);
      const step = names.includes(issue.plan) ? plan.steps.find((one) => one.id === issue.step) : undefined;
      if (!writtenFor || (step && standing.done.includes(step.id))) continue;
      const blockers = step ? await this.#issuesOf(step.dependsOn) : [];
      const old = writtenFor.plan.steps.find((one) => one.id === issue.step);
      // Another id, base or neighbour is no reason to write over what people may have added to an issue.
      const { base, looseTraps } = this.#planned;
      const before = old && this.#text({ ...writtenFor, id, base, looseTraps }, old, blockers, standing.done);
      const text = step && this.#text(this.#planned, step, blockers, standing.done);
      const fate = !text
        ? "dropped"
        : text.body === before?.body && text.title === before.title
          ? "kept"
          : "changed";

      // The notice comes first, since an issue that has been edited or closed is not looked at again.
      const notice = templates.document(doc("planning/superseded", { id, planUrl: this.planUrl, fate }));
      await new Comments(this.#repository, issue.number).say(`superseded:${id}`, notice);
      if (fate === "changed") await this.#issues.link(issue, blockers, { isNew: false });
      if (fate === "changed" && text) await this.#issues.rewrite(issue, text);
      if (fate === "dropped") await this.#issues.drop(issue);
    }
  }

  /** Of the steps that have one. */
  async issues(): Promise<Filed[]> {
    return this.#issuesOf(this.#planned.plan.steps.map(({ id }) => id));
  }

  async #issueOf(step: string): Promise<Filed | undefined> {
    return issueOf(await this.#issues.all(), namesOf(this.#planned), step);
  }

  async #issuesOf(steps: readonly string[]): Promise<Filed[]> {
    return (await Promise.all(steps.map((id) => this.#issueOf(id)))).flatMap((issue) => issue ?? []);
  }

  #text(planned: Planned, step: PlanStep, after: readonly Filed[], done: readonly string[]): StepText {
    return {
      plan: planned.id,
      step: step.id,
      title: `${step.title} (${step.id} of plan ${planned.id})`,
      body: templates.document(
        stepPrompt(planned, step, { planUrl: this.planUrl, after, done, among: this.#planned.plan }),
        planned.session.run.words,
      ),
    };
  }
}
