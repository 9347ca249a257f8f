import { readDiscussion } from "../../../adapters/github/discussion.ts";
import type { Commented } from "../../../adapters/github/events.ts";
import { commentId } from "../../../adapters/github/hearing.ts";
import { pullsFrom } from "../../../adapters/github/pull.ts";
import type { Command } from "../../../engine/forum.ts";
import { type Doc, doc } from "../../../engine/templates.ts";
import { branchOf } from "../../../protocols/planning/files.ts";
import { planning } from "../../../protocols/planning/protocol.ts";
import { AMENDING, sequelIds, sequelTo } from "../../../protocols/planning/sequel.ts";
import type { Slash } from "../../../protocols/protocol.ts";
import { refuseIfWithheld } from "../../withheld.ts";
import { requireDailyBudget } from "../daily-budget.ts";
import { type Advanced, type Host, peek } from "../host.ts";
import { advanceAt, wake } from "../sessions.ts";
import { slashesIn } from "../slashes.ts";
import { plansOnBase, tipOn } from "./base.ts";
import { subjectOf } from "./subject.ts";

/** What came of a command to a merged plan. With a session, the answer is there to point to it. */
export interface Amended {
  answer: Doc;
  /** The command that is answered, which may be an earlier one that was cut short. */
  to: string;
  ran?: Advanced | undefined;
}

/**
 * `revise` or `refresh` on a merged plan, its step's issue or that step's pull request, and `resume` after
 * one of them failed. Undefined if there is no such plan, or nothing to resume.
 */
export async function amend(host: Host, event: Commented, slash: Slash): Promise<Amended | undefined> {
  const subject = await subjectOf(host, event);
  const plans = await plansOnBase(host);
  const merged = subject && (await plans.current(await oldestOf(host, subject.id)));
  if (!merged) return undefined;
  const line = await plans.from(merged.session.state.inherits[0] ?? merged.id);
  const own = { ...slash, id: commentId(event.comment.id), by: event.sender.login, at: event.comment.at };
  const asked = AMENDING.includes(slash.verb)
    ? [own]
    : await unansweredAt(host, event, merged.session.run.since);
  const command = asked.findLast(({ id }) =>
    line.every(({ run }) => id === run.handled[0] || !run.handled.includes(id)),
  );
  if (!command) return undefined;
  const to = command.id;
  const resumed = command === own ? {} : { commands: [own] };
  const told = (ran: Advanced | undefined): Amended | undefined =>
    ran && {
      to,
      ran,
      answer: doc("planning/answers/revising", { id: ran.report.session, pull: ran.pull ?? null }),
    };

  const finished = line.find(({ run }) => run.handled[0] === command.id);
  if (finished) return told(await wake(host, planning, finished.state.id));
  if (merged.supersededBy)
    return { to, answer: doc("planning/answers/superseded", { id: merged.id, by: merged.supersededBy }) };

  const { stem, after } = sequelIds(merged.session.state);
  const branches = await host.repository.branchesFrom(branchOf(stem));
  const id = after(
    await plans.ids(),
    branches.map((branch) => branch.slice(branchOf("").length)),
  );
  const begun = await peek(host, planning, id);
  if (begun?.run.handled[0] === command.id) return told(await wake(host, planning, id, resumed));
  const elsewhere = async (): Promise<Amended> => {
    const [pull] = await pullsFrom(host.repository, branchOf(id));
    return { to, answer: doc("planning/answers/under-way", { id, pull: pull?.number ?? null }) };
  };
  if (begun) return elsewhere();

  await refuseIfWithheld(host, host.mirror.git, plans.commit, merged.id);
  const sequel = await sequelTo(merged, command, tipOn(host, plans.commit));
  if (typeof sequel !== "function") return { to, answer: sequel };
  await requireDailyBudget(host);
  const { state } = sequel(id);
  const place = {
    id,
    cause: command.id,
    base: state.base,
    issue: state.request.issue ?? undefined,
    onPull: false,
  };
  const opening = { cause: command, change: async () => sequel(id), exclusive: true };
  return told(await advanceAt(host, planning, place, { opening })) ?? elsewhere();
}

/** A revision that is under way has not been merged, but the plan that it revises has. */
async function oldestOf(host: Host, id: string): Promise<string> {
  return (await peek(host, planning, id))?.state.inherits[0] ?? id;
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
