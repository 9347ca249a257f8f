import { readDiscussion } from "../../adapters/github/discussion.ts";
import type { Commented } from "../../adapters/github/events.ts";
import { problemKey } from "../../adapters/github/hearing.ts";
import { oursAmong } from "../../adapters/github/markers.ts";
import { mergedPull } from "../../adapters/github/pull.ts";
import type { Repository } from "../../adapters/github/repository.ts";
import { type Filed, StepIssues } from "../../adapters/github/step-issues.ts";
import { Problem } from "../../engine/errors.ts";
import type { Session } from "../../engine/session.ts";
import { type Doc, doc } from "../../engine/templates.ts";
import { planIn, readPublished } from "../../plan/published.ts";
import { branchOf, folderOf, MASTER_PLAN, PLAN_JSON } from "../../protocols/planning/files.ts";
import { planning } from "../../protocols/planning/protocol.ts";
import type { State } from "../../protocols/planning/state.ts";
import { stepIssue } from "../../protocols/planning/work.ts";
import { templates } from "../templates.ts";
import { type Host, peek } from "./host.ts";
import { slashesIn } from "./slashes.ts";

/** How long a request for issues waits for an earlier one, whose runner may have died. */
const PATIENCE_MS = 3 * 60_000;

export interface FiledSteps {
  id: string;
  issues: { step: string; title: string; number: number }[];
  unlinked: boolean;
}

/** Makes an issue of each step of a merged plan that has none yet. `ref` is where GitHub has the plan. */
export async function fileIssues(
  repository: Repository,
  session: Session<State>,
  ref: string,
): Promise<FiledSteps> {
  const { state, run, files } = session;
  const file = readPublished(files.get(PLAN_JSON));
  if ("problem" in file) throw new Problem(`${file.problem}.`);
  const plan = planIn(file, state.plan);
  const planUrl = `${(await repository.about()).htmlUrl}/blob/${ref}/${folderOf(state.id)}/${MASTER_PLAN}`;
  const tracker = new StepIssues(repository, run.since, state.request.issue ?? undefined);
  const filed = new Map<string, Filed>();
  const issues: FiledSteps["issues"] = [];
  for (const step of plan.steps) {
    const blockedBy = step.dependsOn.flatMap((id) => filed.get(id) ?? []);
    const issue = await tracker.file({
      key: `step:${state.id}:${step.id}`,
      title: `${step.title} (${step.id} of plan ${state.id})`,
      body: templates.document(
        stepIssue(state, { plan, file }, step, { planUrl, after: blockedBy }),
        run.words,
      ),
      blockedBy,
    });
    filed.set(step.id, issue);
    issues.push({ step: step.id, title: step.title, number: issue.number });
  }
  return { id: state.id, issues, unlinked: tracker.unlinked };
}

/** `/plan issues` */
export async function issuesOnRequest(host: Host, event: Commented, id: string): Promise<Doc> {
  const pull = await mergedPull(host.repository, branchOf(id));
  const session = pull && (await peek(host, planning, id, pull.head));
  if (!pull || !session) return doc("planning/answers/not-merged");
  const where = { issue: session.state.request.issue ?? undefined, pull: pull.number };
  while (await earlierRequest(host, event, where)) await host.repository.github.pause(5_000);
  return doc("planning/answers/issues", await fileIssues(host.repository, session, pull.head));
}

/** A merged session has no lease, so two requests at once take turns by the order of their comments. */
async function earlierRequest(
  host: Host,
  { comment, issue }: Commented,
  where: Parameters<typeof readDiscussion>[1],
): Promise<boolean> {
  const { repository, runtime } = host;
  const { onIssue, onPull } = await readDiscussion(repository, where);
  const since = new Date(runtime.clock.now().getTime() - PATIENCE_MS).toISOString();
  const comments = [...onIssue, ...onPull];
  const heard = await slashesIn(host, planning, comments, { since, number: issue.number });
  const ours = await oursAmong(repository, comments);
  return heard.some(
    ({ id, slash }) => id < comment.id && slash.verb === "issues" && !ours.has(problemKey(id)),
  );
}
