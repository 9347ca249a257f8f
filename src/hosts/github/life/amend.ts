import { Comments } from "../../../adapters/github/comments.ts";
import { readDiscussion } from "../../../adapters/github/discussion.ts";
import type { Commented } from "../../../adapters/github/events.ts";
import { commentId } from "../../../adapters/github/hearing.ts";
import type { Command } from "../../../engine/forum.ts";
import { type Doc, doc } from "../../../engine/templates.ts";
import { branchOf } from "../../../protocols/planning/files.ts";
import { planning } from "../../../protocols/planning/protocol.ts";
import { AMENDING, sequelIds, sequelTo } from "../../../protocols/planning/sequel.ts";
import type { Slash } from "../../../protocols/protocol.ts";
import type { Current, MergedPlans } from "../../plans.ts";
import { templates } from "../../templates.ts";
import { refuseIfWithheld } from "../../withheld.ts";
import { requireDailyBudget } from "../daily-budget.ts";
import { type Advanced, type Host, peek } from "../host.ts";
import { advanceAt, wake } from "../sessions.ts";
import { slashesIn } from "../slashes.ts";
import { plansOnBase, tipOn } from "./base.ts";
import { mergedBehind, subjectOf } from "./subject.ts";

/**
 * `revise` or `refresh` on a merged plan, its step's issue or that step's pull request, and `resume` there after
 * one of them was cut short. Undefined if there is no such plan.
 */
export async function amend(host: Host, event: Commented, slash: Slash): Promise<Advanced | Doc | undefined> {
  const subject = await subjectOf(host, event);
  if (!subject) return undefined;
  const plans = await plansOnBase(host);
  const merged = await mergedBehind(host, plans, subject.id);
  if (!merged) return undefined;

  const { state, run } = merged.session;
  const { stem, after } = sequelIds(state);
  const branches = await host.repository.branchesFrom(branchOf(stem));
  const id = after(
    await plans.ids(),
    branches.map((branch) => branch.slice(branchOf("").length)),
  );
  const open = await peek(host, planning, id);
  const sessions = [...(await plans.from(state.inherits[0] ?? state.id)), ...(open ? [open] : [])];
  const obeying = (command: Command): string | undefined =>
    sessions.find((session) => session.run.handled.includes(command.id))?.state.id;

  const { comment, sender } = event;
  const own = { ...slash, id: commentId(comment.id), by: sender.login, at: comment.at };
  const again = obeying(own);
  if (again) return wake(host, planning, again);
  if (open && slash.verb === "resume") return wake(host, planning, id, { commands: [own] });
  if (open) return doc("planning/answers/under-way", await linkTo(host, id));
  if (merged.supersededBy)
    return doc("planning/answers/superseded", { id: merged.id, by: merged.supersededBy });

  const waiting = slash.verb === "resume" ? await unansweredAt(host, event, run.since) : [own];
  const command = waiting.findLast((one) => !obeying(one));
  const about = subject.steps.length > 0 ? { about: subject.steps.join(", ") } : {};
  if (command) return begin(host, event, { plans, merged, id }, { ...command, ...about });
  // What was cut short may be the issues' following.
  if (state.previous) await wake(host, planning, merged.id);
  return doc("answers/merged", { id: merged.id });
}

async function begin(
  host: Host,
  { issue }: Commented,
  { plans, merged, id }: { plans: MergedPlans; merged: Current; id: string },
  command: Command,
): Promise<Advanced | Doc> {
  await refuseIfWithheld(host, host.mirror.git, plans.commit, merged.id);
  const sequel = await sequelTo(merged, command, tipOn(host, plans.commit));
  if (typeof sequel !== "function") return sequel;
  await requireDailyBudget(host);
  const link = await linkTo(host, id);
  // This is no answer, so a second delivery still reaches the session, whose runner may have died.
  const notice = templates.document(doc("planning/answers/revising", link));
  await new Comments(host.repository, issue.number).say(`revising:${id}`, notice);
  const change = sequel(id);
  const { base, request } = change.state;
  const place = { id, cause: command.id, base, issue: request.issue ?? undefined, onPull: false };
  const opening = { cause: command, change: async () => change, exclusive: true };
  return (await advanceAt(host, planning, place, { opening })) ?? doc("planning/answers/under-way", link);
}

/** A search finds the session's pull request, even one that has yet to be opened. */
async function linkTo({ repository }: Host, id: string): Promise<{ id: string; url: string }> {
  return {
    id,
    url: `${(await repository.about()).htmlUrl}/pulls?q=${encodeURIComponent(`head:${branchOf(id)}`)}`,
  };
}

async function unansweredAt(
  host: Host,
  { issue: { number }, onPull }: Commented,
  since: string,
): Promise<Command[]> {
  const discussion = await readDiscussion(host.repository, onPull ? { pull: number } : { issue: number });
  const said = await slashesIn(host, planning, [...discussion.onIssue, ...discussion.onPull], {
    since,
    number,
  });
  return said
    .filter(({ slash }) => AMENDING.includes(slash.verb))
    .map(({ id, by, at, slash: { verb, text } }) => ({ id: commentId(id), by, at, verb, text }));
}
