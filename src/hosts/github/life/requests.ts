import type { Commented } from "../../../adapters/github/events.ts";
import { openPullsSay } from "../../../adapters/github/work.ts";
import { type Doc, doc } from "../../../engine/templates.ts";
import { statusOf } from "../../../plan/progress.ts";
import { namesOf } from "../../../protocols/planning/planned.ts";
import { planning } from "../../../protocols/planning/protocol.ts";
import { standingOf } from "../../../protocols/planning/refresh.ts";
import type { Slash } from "../../../protocols/protocol.ts";
import { answer } from "../../answer.ts";
import type { Current, MergedPlans } from "../../plans.ts";
import { requireDailyBudget } from "../daily-budget.ts";
import { type Host, peek, type Result } from "../host.ts";
import { issuesOf, plansOnBase, tipOn } from "./base.ts";
import { checkOnRequest } from "./check.ts";
import { issuesOnRequest } from "./issues.ts";
import { namedIn, subjectOf } from "./subject.ts";

/** Answers a command that asks something about a plan, and changes no session. */
export async function request(host: Host, event: Commented, { verb, text }: Slash): Promise<Doc | Result> {
  if (verb === "check") return checkOnRequest(host, event, text);
  const subject = await subjectOf(host, event);
  if (!subject) return planning.absent;
  const plans = await plansOnBase(host);
  const current = await plans.current(subject.id);
  if (verb === "ask") return ask(host, subject.id, current, text);
  if (!current) return doc("planning/answers/not-merged", { verb });
  return verb === "status"
    ? status(host, plans, current)
    : issuesOnRequest(host, event, { plans, current }, text);
}

async function ask(host: Host, id: string, merged: Current | undefined, question: string): Promise<Doc> {
  if (question.trim() === "") return doc("planning/answers/no-question");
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
  const names = namesOf(current);
  const issues = await issuesOf(host.repository, plans, names);
  const pulls = (await openPullsSay(host.repository)).map((says) => ({ ...says, ...namedIn(host, says) }));
  const steps = statusOf(current.plan, await standingOf(current, tipOn(host, plans.commit)), (id) => {
    const issue = issues.find(({ step }) => step === id)?.number;
    const building = pulls.filter(
      ({ steps, issues }) =>
        issues.includes(issue ?? 0) || steps.some(({ plan, step }) => step === id && names.includes(plan)),
    );
    return { issue: issue ?? null, pulls: building.map(({ number }) => number) };
  });
  return doc("planning/answers/status", {
    session: current.id,
    title: current.plan.title,
    supersededBy: current.supersededBy ?? null,
    steps,
  });
}
