import type { Commented } from "../../../adapters/github/events.ts";
import { type Doc, doc } from "../../../engine/templates.ts";
import { wordFor } from "../../../protocols/planning/commands.ts";
import { planning } from "../../../protocols/planning/protocol.ts";
import type { Slash } from "../../../protocols/protocol.ts";
import { answer } from "../../answer.ts";
import type { Current, MergedPlans } from "../../plans.ts";
import { requireDailyBudget } from "../daily-budget.ts";
import { type Host, peek, type Result } from "../host.ts";
import { plansOnBase } from "./base.ts";
import { checkOnRequest } from "./check.ts";
import { issuesOnRequest } from "./issues.ts";
import { startOnRequest } from "./start.ts";
import { statusesOf } from "./status.ts";
import { mergedBehind, subjectOf } from "./subject.ts";

/** Answers a command that asks something about a plan, and changes no session. */
export async function request(host: Host, event: Commented, { verb, text }: Slash): Promise<Doc | Result> {
  if (verb === "check") return checkOnRequest(host, event, text);
  const subject = await subjectOf(host, event);
  if (!subject) return planning.absent;
  const plans = await plansOnBase(host);
  if (verb === "ask") return ask(host, subject, await plans.current(subject.id), text);
  const current = await mergedBehind(host, plans, subject.id);
  if (!current) return doc("planning/answers/not-merged", { verb: wordFor(verb) });
  // On a step's pull request that step is under way, so the command is about the others.
  const here = event.onPull ? [] : subject.steps;
  if (verb === "handoff") return startOnRequest(host, event, { plans, current }, { text, here });
  return verb === "status"
    ? status(host, plans, current)
    : issuesOnRequest(host, event, { plans, current }, text);
}

async function ask(
  host: Host,
  { id, steps }: { id: string; steps: string[] },
  merged: Current | undefined,
  text: string,
): Promise<Doc> {
  if (text.trim() === "") return doc("planning/answers/no-question");
  const question = steps.length > 0 ? `${steps.join(", ")}: ${text}` : text;
  const session = merged?.session ?? (await peek(host, planning, id));
  if (!session) return planning.absent;
  await requireDailyBudget(host);
  const commit = merged ? session.sha : session.state.base.commit;
  await host.mirror.fetch(commit);
  return doc(
    "planning/answers/answer",
    await answer(host, session, { git: host.mirror.git, commit, question }),
  );
}

async function status(host: Host, plans: MergedPlans, current: Current): Promise<Doc> {
  const steps = await statusesOf(host, { plans, current });
  return doc("planning/answers/status", {
    session: current.id,
    title: current.plan.title,
    supersededBy: current.supersededBy ?? null,
    steps,
  });
}
