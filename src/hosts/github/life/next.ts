import { unless } from "../../../adapters/github/client.ts";
import { Comments } from "../../../adapters/github/comments.ts";
import { obstacleFor, tokenOf } from "../../../adapters/github/handing.ts";
import type { Filed } from "../../../adapters/github/step-issues.ts";
import { doc } from "../../../engine/templates.ts";
import { type Held, type Offer, offersOf } from "../../../plan/offers.ts";
import type { StepStatus } from "../../../plan/progress.ts";
import { namesOf } from "../../../protocols/planning/planned.ts";
import { templates } from "../../templates.ts";
import type { Merged } from "../app-events.ts";
import { baseOf, type Host, type Result } from "../host.ts";
import { issuesOf, plansOnBase } from "./base.ts";
import { handAll, QUEUED, told } from "./hand-over.ts";
import { statusesOf } from "./status.ts";
import { stepsOfPull } from "./subject.ts";

/** GitHub closes the issues that a pull request names a moment after it tells of the merge. */
const CLOSING_SECONDS = [2, 4, 8];

/** Once a step's pull request is merged, the queued steps that it held up are handed over. */
export async function goOn(host: Host, { number, into }: Merged): Promise<Result> {
  const { repository, config } = host;
  const refs = into === (await baseOf(host)).ref ? await stepsOfPull(host, number) : [];
  const answers: string[] = [];
  for (const id of new Set(refs.map(({ plan }) => plan))) {
    const built = refs.flatMap(({ plan, step }) => (plan === id ? step : []));
    const turn = await turnAfter(host, id, built);
    if (!turn) continue;
    const { offers, issues, ...rest } = turn;
    const obstacle = offers.length > 0 && obstacleFor(await tokenOf(repository), config.handoff);
    const all = obstacle ? [] : await handAll(host, offers, issues, `pull-${number}`);
    const outcomes = all.filter(({ fate }) => fate !== "earlier");
    if (obstacle) answers.push(templates.document(doc("planning/answers/no-handoff", { obstacle })));
    else if (outcomes.length + rest.held.length + rest.undone.length > 0)
      answers.push(templates.document(told(host, { outcomes, ...rest })));
  }
  if (answers.length === 0) return { kind: "ignored", why: "No step was waiting for this pull request." };
  const summary = answers.join("\n");
  // A fork's workflow has a token that cannot write.
  await unless([403], new Comments(repository, number).offer("handoff-next", summary));
  return { kind: "answered", summary };
}

/** The queued steps whose turn has come, and those of `built` that hold them up by not counting as done. */
async function turnAfter(
  host: Host,
  id: string,
  built: readonly string[],
  waits = CLOSING_SECONDS,
): Promise<{ offers: Offer[]; held: Held[]; undone: StepStatus[]; issues: Filed[] } | undefined> {
  const { repository } = host;
  const plans = await plansOnBase(host);
  const current = await plans.current(id);
  if (!current || current.supersededBy) return undefined;
  const issues = await issuesOf(repository, plans, namesOf(current));
  const queued: string[] = [];
  for (const { number, step } of issues.filter(({ state }) => state === "open"))
    if (!built.includes(step) && (await new Comments(repository, number).has(QUEUED))) queued.push(step);
  if (queued.length === 0) return undefined;

  const statuses = await statusesOf(host, { plans, current });
  const { offers, held } = offersOf(current.plan, statuses, queued);
  const undone = statuses.filter(
    (step) => built.includes(step.id) && held.some(({ blockedBy }) => blockedBy.includes(step.id)),
  );
  const [seconds, ...later] = waits;
  if (undone.length > 0 && seconds) {
    await repository.github.pause(seconds * 1_000);
    return turnAfter(host, id, built, later);
  }
  const due = held.filter(({ why, blockedBy }) => why !== "done" && blockedBy.length === 0);
  return { offers, held: due, undone, issues };
}
