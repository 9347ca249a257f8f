import { Comments } from "../../../adapters/github/comments.ts";
import { readDiscussion } from "../../../adapters/github/discussion.ts";
import type { Commented } from "../../../adapters/github/events.ts";
import { problemKey } from "../../../adapters/github/hearing.ts";
import { oursAmong } from "../../../adapters/github/markers.ts";
import { mergedPull } from "../../../adapters/github/pull.ts";
import { type Doc, doc } from "../../../engine/templates.ts";
import { stepsIn } from "../../../plan/progress.ts";
import { branchOf } from "../../../protocols/planning/files.ts";
import { plannedIn } from "../../../protocols/planning/planned.ts";
import { planning } from "../../../protocols/planning/protocol.ts";
import { type Standing, standingOf } from "../../../protocols/planning/refresh.ts";
import type { Current, MergedPlans } from "../../plans.ts";
import { templates } from "../../templates.ts";
import { baseOf, type Host } from "../host.ts";
import { slashesIn } from "../slashes.ts";
import { plansAt, tipOn } from "./base.ts";
import { withdrawVerdicts } from "./conformance.ts";
import { Filing } from "./filing.ts";

/** How long a request for issues waits for an earlier one, whose runner may have died. */
const PATIENCE_MS = 3 * 60_000;

/** `/plan issues`, for every step or for those that `text` names. */
export async function issuesOnRequest(
  host: Host,
  event: Commented,
  plan: { plans: MergedPlans; current: Current },
  text: string,
): Promise<Doc> {
  const { id, supersededBy } = plan.current;
  if (supersededBy) return doc("planning/answers/superseded", { id, by: supersededBy });
  const named = stepsIn(text.replace(/(?<=^|[\s,])(?=\d+(?:$|[\s,]))/g, "S-"), id).map(({ step }) => step);
  const { filing, standing } = await filingFor(host, event, plan);
  return doc("planning/answers/issues", { ...(await filing.file(standing, named)), only: named.length > 0 });
}

/** For a command that makes issues, once it is its turn and those that exist are true to the plan. */
export async function filingFor(
  host: Host,
  event: Commented,
  { plans, current }: { plans: MergedPlans; current: Current },
): Promise<{ filing: Filing; standing: Standing }> {
  const { repository } = host;
  const pull = await mergedPull(repository, branchOf(current.id));
  const here = event.issue.number;
  const where = {
    issue: current.session.state.request.issue ?? (event.onPull ? undefined : here),
    pull: pull?.number ?? (event.onPull ? here : undefined),
  };
  while (await earlierRequest(host, event, where)) await repository.github.pause(5_000);
  const filing = await Filing.of(repository, plans, current, pull?.head ?? plans.commit);
  const standing = await standingOf(current, tipOn(host, plans.commit));
  await filing.follow(standing);
  return { filing, standing };
}

/** Once a plan that supersedes another has merged at `sha`, the old one's pull request and step issues follow. */
export async function follow(host: Host, id: string, sha: string): Promise<void> {
  const { repository } = host;
  const plans = await plansAt(host, sha);
  const session = await plans.session(id);
  const previous = session?.state.previous;
  const { commit } = await baseOf(host);
  // A late event for a session that has since been superseded itself must not turn the issues back.
  if (!session || !previous || (await (await plansAt(host, commit)).from(id)).length > 1) return;
  const planned = plannedIn(session);
  const filing = await Filing.of(repository, plans, planned, sha);
  await filing.follow(await standingOf(planned, tipOn(host, commit)));
  await withdrawVerdicts(host, await plans.before(session), id);
  const old = await mergedPull(repository, branchOf(previous));
  const notice = doc("planning/superseded", { id, planUrl: filing.planUrl, fate: "plan" });
  if (old) await new Comments(repository, old.number).say(`superseded:${id}`, templates.document(notice));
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
    ({ id, slash }) =>
      id < comment.id && ["issues", "handoff"].includes(slash.verb) && !ours.has(problemKey(id)),
  );
}
