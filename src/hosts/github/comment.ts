import { Comments } from "../../adapters/github/comments.ts";
import type { Commented } from "../../adapters/github/events.ts";
import { answerKey, commentId, earlyKey } from "../../adapters/github/hearing.ts";
import { ownBranchOf } from "../../adapters/github/pull.ts";
import type { Doc } from "../../engine/protocol.ts";
import { councilCommand } from "../../protocols/council/commands.ts";
import { attemptIn, planCommand } from "../../protocols/planning/commands.ts";
import type { Slash } from "../../text/slash.ts";
import { templates } from "../ports.ts";
import { address, convene } from "./council.ts";
import type { Host, Result } from "./host.ts";
import { newestSession } from "./label.ts";
import { planIdOf, planOf, wakePlan } from "./plan.ts";
import { issuesOnRequest } from "./step-issues.ts";

/**
 * A trusted person gave a command. This only finds the session that it is for: the session reads the
 * command for itself, so it makes no difference which runner gets there first.
 */
export async function onCommand(host: Host, event: Commented, slash: Slash): Promise<Result> {
  const outcome = await (slash.name === "plan" ? steerPlan : steerCouncil)(host, event, slash.rest);
  if ("kind" in outcome) return outcome;
  const summary = templates.document({ ...outcome, data: { ...outcome.data, label: host.config.label } });
  const { id } = event.comment;
  const early = !event.onPull && ["answers/no-session", "answers/merged"].includes(outcome.template);
  await new Comments(host.repository, event.issue.number).say(
    early ? earlyKey(id) : answerKey(commentId(id)),
    summary,
  );
  // A mistyped command holds the merge, which may be under way in a queue.
  if (attemptIn(event.comment.body) === "") await lookAgain(host, event);
  return { kind: "answered", summary };
}

/** `/plan resume` is answered before the gate is looked at, and its first runner may have died in between. */
export async function onAnswered(
  host: () => Promise<Host>,
  event: Commented,
  { name, rest }: Slash,
): Promise<void> {
  if (name === "plan" && ["resume", "accept"].includes(planCommand(rest).verb))
    await lookAgain(await host(), event);
}

async function lookAgain(host: Host, event: Commented): Promise<void> {
  const id = await planAt(host, event);
  if (id !== undefined) await wakePlan(host, id, { publishOnly: true });
}

/**
 * Whoever resumes believes the runner dead, and its last comment may name too early a time.
 * This is no answer, so the command stands.
 */
async function sayBusy(
  host: Host,
  event: Commented,
  command: string,
  leaseExpires: string | null,
): Promise<void> {
  await new Comments(host.repository, event.issue.number).put(
    `busy:${event.comment.id}`,
    templates.document({ template: "answers/busy", data: { command, leaseExpires } }),
  );
}

async function steerPlan(host: Host, event: Commented, rest: string): Promise<Result | Doc> {
  const command = planCommand(rest);
  if (command.refusal) return command.refusal;
  const id = await planAt(host, event);
  const session = id === undefined ? undefined : await planOf(host, id);
  if (id === undefined || !session || event.comment.at < session.run.since)
    return { template: "answers/no-session", data: {} };
  if (command.verb === "issues") return issuesOnRequest(host, event, id);

  const result = await wakePlan(host, id, {});
  if (!result) return { template: "answers/no-session", data: {} };
  if (event.onPull && result.pull !== undefined && result.pull !== event.issue.number)
    return { template: "answers/elsewhere", data: { pull: result.pull } };
  if (result.busy && command.verb === "resume")
    await sayBusy(host, event, "/plan resume", result.report.leaseExpires);
  const { landing } = result.report;
  if (landing?.kind !== "merged") return result;
  const asked = commentId(event.comment.id);
  const inTime =
    (await planOf(host, id, landing.sha))?.run.handled.includes(asked) ||
    (await new Comments(host.repository, event.issue.number).has(answerKey(asked)));
  return inTime ? result : { template: "answers/merged", data: { id } };
}

async function steerCouncil(host: Host, event: Commented, rest: string): Promise<Result | Doc> {
  const { issue, onPull } = event;
  const command = councilCommand(rest, issue.number);
  if (command.verb === "help") return { template: "answers/help", data: { meant: null } };
  const result = await (command.verb === "convene"
    ? convene(host, event, command.text)
    : address(host, event, command));
  if (!result) return { template: "council/answers/no-council", data: {} };
  const sat = result.kind === "council" ? result : undefined;
  if (sat?.busy && command.verb === "resume") {
    await sayBusy(host, event, `/council ${rest}`, sat.report.leaseExpires);
  }

  // A plan on this pull request has been waiting for the council, and takes up its decision.
  const plan = onPull && !sat?.busy ? await planOnPull(host, issue.number) : undefined;
  if (plan !== undefined) await wakePlan(host, plan, sat?.acted ? { prompted: true } : { publishOnly: true });
  return result;
}

function planAt(host: Host, { onPull, issue }: Commented): Promise<string | undefined> {
  return onPull ? planOnPull(host, issue.number) : newestSession(host, issue.number);
}

async function planOnPull({ repository }: Host, number: number): Promise<string | undefined> {
  const branch = await ownBranchOf(repository, number);
  return branch === undefined ? undefined : planIdOf(branch);
}
