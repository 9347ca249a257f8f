import { Comments } from "../../../adapters/github/comments.ts";
import type { Commented } from "../../../adapters/github/events.ts";
import { obstacleFor, tokenOf } from "../../../adapters/github/handing.ts";
import { commentId } from "../../../adapters/github/hearing.ts";
import { type Doc, doc } from "../../../engine/templates.ts";
import { offersOf } from "../../../plan/offers.ts";
import { prerequisites } from "../../../plan/order.ts";
import { stepsIn } from "../../../plan/progress.ts";
import type { Current, MergedPlans } from "../../plans.ts";
import { templates } from "../../templates.ts";
import type { Host } from "../host.ts";
import { handAll, QUEUED, told } from "./hand-over.ts";
import { filingFor } from "./issues.ts";
import { statusesOf } from "./status.ts";

interface Plan {
  plans: MergedPlans;
  current: Current;
}

/** `/plan start`: for the steps that `text` names, or else for those in `here`, or else for all that are ready. */
export async function startOnRequest(
  host: Host,
  event: Commented,
  plan: Plan,
  { text, here }: { text: string; here: string[] },
): Promise<Doc> {
  const { repository, config } = host;
  const { id, supersededBy } = plan.current;
  const { steps } = plan.current.plan;
  if (supersededBy) return doc("planning/answers/superseded", { id, by: supersededBy });
  const ids = steps.map((step) => step.id);
  const typed = text.trim() === "" ? undefined : stepsIn(text, id).map(({ step }) => step);
  if (typed && (typed.length === 0 || typed.some((step) => !ids.includes(step))))
    return doc("planning/answers/which-step", { id, ids });
  const obstacle = obstacleFor(await tokenOf(repository), config.handoff);
  if (obstacle) return doc("planning/answers/no-handoff", { obstacle });

  const named = typed ?? here;
  const { filing, standing } = await filingFor(host, event, plan);
  // Anyone can open a pull request that names a step, so it does not hold one that a maintainer names.
  const statuses = (await statusesOf(host, plan)).map((one) => (typed ? { ...one, pulls: [] } : one));
  const { offers, held } = offersOf(plan.current.plan, statuses, named);
  const started = offers.flatMap((offer) => offer.steps);
  const follows = (step: (typeof steps)[number]): boolean =>
    named.length === 0
      ? held.some((one) => one.step === step.id && one.why === "blocked")
      : !started.includes(step) && started.some((one) => prerequisites(step, steps).has(one));
  const waiting = config.handoff.next
    ? steps.filter((step) => follows(step) && !standing.done.includes(step.id))
    : [];
  const wanted = [...started, ...waiting].map((step) => step.id);
  const { issues } = wanted.length > 0 ? await filing.file(standing, wanted) : { issues: [] };

  // These come first: the agent's pull request may be merged before a runner that dies here is asked again.
  const queued = issues.filter(({ step }) => waiting.some((one) => one.id === step));
  const notice = templates.document(doc("planning/handoff-queued", { by: event.sender.login }));
  for (const { number } of queued) await new Comments(repository, number).say(QUEUED, notice);
  const outcomes = await handAll(host, offers, await filing.issues(), commentId(event.comment.id));
  const left = held.filter(({ step }) => queued.every((one) => one.step !== step));
  return told(host, { outcomes, queued, held: left });
}
