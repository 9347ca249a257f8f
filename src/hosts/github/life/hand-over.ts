import { randomUUID } from "node:crypto";
import { Comments } from "../../../adapters/github/comments.ts";
import { signal, tokenOf } from "../../../adapters/github/handing.ts";
import type { Filed } from "../../../adapters/github/step-issues.ts";
import { type Doc, doc } from "../../../engine/templates.ts";
import type { Held, Offer } from "../../../plan/offers.ts";
import type { StepStatus } from "../../../plan/progress.ts";
import { templates } from "../../templates.ts";
import { baseOf, type Host } from "../host.ts";

/** The marker of our word, on a step's issue, that a maintainer has started it and that it waits its turn. */
export const QUEUED = "handoff-queued";
const KEY = "handoff";
const CLAIM = "<!-- plan-council-claim:";
/** A claim that stands unfinished for this long is a dead runner's. */
const PATIENCE = { looks: 12, ms: 5_000 };

interface Outcome {
  steps: string[];
  issue: number;
  fate: Awaited<ReturnType<typeof handOver>> | "closed" | "filed";
  /** The workflow's own token reaches a person or a webhook, and starts no other workflow. */
  byWorkflow: boolean;
}

/** With no agent in the config, a step only has its issue. */
export async function handAll(
  host: Host,
  offers: readonly Offer[],
  issues: readonly Filed[],
  cause: string,
): Promise<Outcome[]> {
  const { label, assignee } = host.config.handoff;
  const { ref: base } = await baseOf(host);
  const byWorkflow = (await tokenOf(host.repository)) === "workflow";
  const outcomes: Outcome[] = [];
  for (const { step, steps } of offers) {
    const issue = issues.find((one) => one.step === step.id);
    if (!issue) continue;
    const fate =
      issue.state !== "open"
        ? "closed"
        : (label ?? assignee)
          ? await handOver(host, issue.number, { cause, base })
          : "filed";
    outcomes.push({ steps: steps.map(({ id }) => id), issue: issue.number, fate, byWorkflow });
  }
  return outcomes;
}

/**
 * Hands an issue to the agent, once. A merged plan has no lease, so a runner claims the issue with a comment,
 * of which the oldest counts, and which it then makes the record. `cause` is the command or the merge.
 */
async function handOver(
  { repository, config: { handoff } }: Host,
  issue: number,
  { cause, base }: { cause: string; base: string },
): Promise<"handed" | "earlier" | "unassignable"> {
  const comments = new Comments(repository, issue);
  const own = `${CLAIM}${randomUUID()} -->\n`;
  const stamp = `<!-- plan-council-cause:${cause} -->\n`;
  const text = (finished: boolean): string =>
    templates.document(
      doc("planning/handoff", {
        signal: handoff.label ?? null,
        assignee: handoff.assignee ?? null,
        finished,
      }),
    );

  for (let looks = 0; ; looks++) {
    if (!(await comments.has(KEY))) await comments.say(KEY, own + text(false));
    const standing = await comments.textOf(KEY);
    if (standing && !standing.includes(CLAIM)) return standing.includes(stamp) ? "handed" : "earlier";
    if (standing?.includes(own) || looks === PATIENCE.looks) break;
    await repository.github.pause(PATIENCE.ms);
  }
  // What a dead runner got done shows in the issue's history, and is not done again.
  if (!(await signal(repository, issue, handoff, base))) {
    await comments.retract(KEY);
    return "unassignable";
  }
  await comments.put(KEY, stamp + text(true));
  return "handed";
}

export function told(
  { config }: Host,
  {
    queued = [],
    undone = [],
    ...rest
  }: {
    outcomes: Outcome[];
    held: Held[];
    queued?: { step: string; number: number }[];
    undone?: StepStatus[];
  },
): Doc {
  return doc("planning/answers/handoff", {
    ...rest,
    queued,
    undone,
    assignee: config.handoff.assignee ?? null,
  });
}
