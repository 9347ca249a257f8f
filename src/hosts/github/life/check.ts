import { changesOf } from "../../../adapters/github/changes.ts";
import { unless } from "../../../adapters/github/client.ts";
import { Comments } from "../../../adapters/github/comments.ts";
import type { Commented } from "../../../adapters/github/events.ts";
import { getPull } from "../../../adapters/github/pull.ts";
import { rendererAt } from "../../../adapters/github/renderer.ts";
import { Reviews } from "../../../adapters/github/reviews.ts";
import { setStatus } from "../../../adapters/github/statuses.ts";
import { messageOf } from "../../../engine/errors.ts";
import { type Doc, doc } from "../../../engine/templates.ts";
import { type StepRef, stepsIn } from "../../../plan/progress.ts";
import type { Check } from "../../../protocols/planning/check.ts";
import { checkView, conformanceOf, isFor, labelOf } from "../../../protocols/planning/check-view.ts";
import { folderOf } from "../../../protocols/planning/files.ts";
import { scrubber } from "../../../text/index.ts";
import { checkFiles, checkFully, claimedOf } from "../../check.ts";
import { templates } from "../../templates.ts";
import type { Pushed } from "../app-events.ts";
import { requireDailyBudget } from "../daily-budget.ts";
import type { Host, Result } from "../host.ts";
import { excludeOn } from "../live-config.ts";
import { plansOnBase } from "./base.ts";
import { conformanceOn, outdatedBy, setPending, successorOf } from "./conformance.ts";
import { stepsOfPull } from "./subject.ts";

const KEY = "check";
const CHECKING = "checking";

/** `/plan check`, for the steps that the pull request names and any that `text` adds. */
export async function checkOnRequest(
  host: Host,
  { onPull, issue, comment }: Commented,
  text: string,
): Promise<Doc | Result> {
  const linked = onPull ? await stepsOfPull(host, issue.number) : [];
  const refs = [...linked, ...stepsIn(text, linked[0]?.plan)];
  if (!onPull || refs.length === 0) return doc("planning/answers/no-steps");
  return check(host, issue.number, refs, { full: true, askedBy: comment.id });
}

/** What runs by itself. It spends only on a branch of this repository, and for those who could have asked. */
export async function checkOnPush(
  host: Host,
  { number, fork, author, sender, edited }: Pushed,
): Promise<Result> {
  const { repository, config } = host;
  const refs = await stepsOfPull(host, number);
  if (refs.length === 0) return { kind: "ignored", why: "The pull request names no step of a plan." };
  let full = config.check === "full" && !fork;
  for (const user of [author, sender])
    full &&= user !== null && (await repository.trusts(user, config.allowed_bots));
  return check(host, number, refs, { full, edited });
}

async function check(
  host: Host,
  number: number,
  refs: readonly StepRef[],
  { full, askedBy, edited }: { full: boolean; askedBy?: number; edited?: boolean },
): Promise<Result> {
  const { repository, mirror } = host;
  const plans = await plansOnBase(host);
  const claimed = await claimedOf(refs, (id) => plans.current(id));
  const changes = await changesOf(repository, number);
  const { commit: head } = changes;
  const listed = checkFiles(claimed, changes);
  const comments = new Comments(repository, number);
  const url = `${(await repository.about()).htmlUrl}/pull/${number}`;
  const pending = (description: string): Promise<void> => setPending(host, head, description, url);

  // The status is set last, and only a writer can set it, so it is the record that this head has been paid for.
  const shown = (await conformanceOn(host, head))?.description;
  const same = shown !== undefined && isFor(shown, listed);
  const stamp = askedBy === undefined ? "" : `<!-- plan-council-asked:${askedBy} -->\n`;
  // A second delivery may follow a runner that died, but an edit is no reason to start beside one that lives.
  const settled = edited || !shown?.endsWith(CHECKING);
  if (same && settled && (!stamp || (await comments.textOf(KEY))?.includes(stamp)))
    return { kind: "ignored", why: "This head has been checked." };

  if (!full) {
    const summary = templates.document(checkView(listed).comment);
    // The verdict on other steps must not pass for one on these.
    if (shown && !same) await unless([403], pending("Its steps have changed since the check"));
    // A fork's workflow has a token that cannot write.
    await unless([403], comments.say(KEY, summary));
    return { kind: "answered", summary };
  }

  await pending(`${labelOf(listed)}: ${CHECKING}`);
  let checked: { check: Check; hunks: Record<string, [number, number][]> };
  try {
    await requireDailyBudget(host);
    await mirror.fetch(changes.from);
    await mirror.fetch(head);
    const exclude = await excludeOn(repository, changes.target);
    checked = await checkFully(host, claimed, { git: mirror.git, changes, base: plans.commit, exclude });
  } catch (error) {
    const problem = scrubber(host.runtime)(messageOf(error));
    checked = { check: { ...listed, filesOnly: false, result: "error", error: problem }, hunks: {} };
  }
  const { comment, reviews } = checkView(checked.check, checked.hunks);
  const summary = templates.document(comment);
  // The comment is for the latest head, whose own check may have ended first.
  if ((await getPull(repository, number)).head === head) {
    await comments.say(KEY, stamp + summary);
    const look = { folder: folderOf(refs[0]?.plan ?? ""), label: host.config.label, templates };
    const renderer = { ...(await rendererAt(repository, plans.commit, look)), sha: head };
    if (checked.check.error === null) await new Reviews(repository, number, KEY).replace(reviews, renderer);
  }
  // A revision that merged meanwhile found no green status to take back.
  const ids = claimed.found.map(({ planned }) => planned.id);
  const successor = checked.check.result === "passed" ? await successorOf(host, ids) : undefined;
  if (successor) await pending(outdatedBy(successor));
  else await setStatus(repository, head, conformanceOf(checked.check), url);
  return { kind: "answered", summary, failed: checked.check.error };
}
