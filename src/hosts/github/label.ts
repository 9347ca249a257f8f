import type { Comments } from "../../adapters/github/comments.ts";
import { readDiscussion } from "../../adapters/github/discussion.ts";
import type { Labeled } from "../../adapters/github/events.ts";
import { type Base, changesBeyond, lostBase } from "../../adapters/github/facts.ts";
import { lastLabelling } from "../../adapters/github/issues.ts";
import { mergedPull } from "../../adapters/github/pull.ts";
import type { Cause, Session } from "../../engine/session.ts";
import { branchOf, folderOf } from "../../protocols/planning/files.ts";
import type { State } from "../../protocols/planning/state.ts";
import { type Brief, briefChange } from "../../protocols/planning/steps/brief.ts";
import { termsOf } from "../ports.ts";
import { baseOf, type Host, pathsAt, remarkOf, remarksAt } from "./host.ts";
import { advancePlan, type PlanResult, planOf } from "./plan.ts";

/** A trusted person's request for a plan, with the issue as it stood when they made it. */
interface Request extends Pick<Labeled, "issue" | "sender"> {
  cause: Cause;
  /** When the request was made, if that is known better than `cause` says. */
  resumeAt?: string;
}

export async function onLabel(
  host: Host,
  event: Labeled,
  issue: Comments,
  onPull: () => void,
): Promise<PlanResult> {
  return takeUp(host, { ...event, cause: await causeOf(host, event) }, issue, onPull);
}

/** Starts an issue's next session, or resumes the one that is unfinished. */
export async function takeUp(
  host: Host,
  request: Request,
  issue: Comments,
  onPull?: () => void,
): Promise<PlanResult> {
  const { sender, cause, resumeAt = cause.at } = request;
  const tip = await baseOf(host);
  const { id, previous, base = tip } = await sessionFor(host, issue.number, tip.commit, cause);
  return advancePlan(
    host,
    { id, issue, base, onPull },
    {
      opening: {
        cause,
        change: async () =>
          briefChange(await briefOf(host, request), {
            id,
            base,
            previous,
            ...termsOf(host.config),
          }),
      },
      commands: [{ id: cause.id, by: sender.login, at: resumeAt, verb: "resume", text: "" }],
    },
  );
}

/** A payload does not say which labelling it reports, and a second delivery must not count as a new one. */
async function causeOf({ repository }: Host, { issue, label, sender }: Labeled): Promise<Cause> {
  const event = await lastLabelling(repository, { issue: issue.number, label, login: sender.login });
  return { id: `label-${event?.id ?? issue.updated_at}`, at: event?.at ?? issue.updated_at };
}

const idOf = (issue: number, nth: number): string => (nth === 1 ? `${issue}` : `${issue}-${nth}`);

/** The number of an issue's newest session, counting branches, and folders merged at `base`. */
async function newest(
  host: Host,
  issue: number,
  base: string,
): Promise<{ latest: number; inBase(id: string): boolean; hasBranch(id: string): boolean }> {
  const paths = await pathsAt(host, base);
  const names = [...(await host.repository.branchesFrom(branchOf(`${issue}`))), ...paths];
  const pattern = new RegExp(`^(?:plan|\\.plans)/session-${issue}-(\\d+)(?:/|$)`);
  return {
    latest: names.reduce((most, name) => Math.max(most, Number(pattern.exec(name)?.[1] ?? 1)), 1),
    hasBranch: (id) => names.includes(branchOf(id)),
    inBase: (id) => paths.some((path) => path.startsWith(`${folderOf(id)}/`)),
  };
}

/** The id that an issue's newest session has, if it has any. */
export async function newestSession(host: Host, issue: number): Promise<string> {
  return idOf(issue, (await newest(host, issue, (await baseOf(host)).commit)).latest);
}

/** `base` is that of a session which has begun. */
async function sessionFor(
  host: Host,
  issue: number,
  base: string,
  cause: Cause,
): Promise<{ id: string; previous: string | null; base?: Base | undefined }> {
  const { repository } = host;
  const { latest, inBase, hasBranch } = await newest(host, issue, base);
  for (let nth = latest; ; nth++) {
    const id = idOf(issue, nth);
    const mergedAt = (await mergedPull(repository, branchOf(id)))?.mergedAt;
    // A label from before the merge was meant for that session, however late it reaches us.
    if (mergedAt ? mergedAt < cause.at : inBase(id)) continue;
    const begun = hasBranch(id) ? await planOf(host, id) : undefined;
    if (begun && !mergedAt && (await isStranded(host, begun, cause))) continue;
    const earlier = Array.from({ length: nth - 1 }, (_, at) => idOf(issue, at + 1));
    return { id, previous: earlier.findLast(inBase) ?? null, base: begun?.state.base };
  }
}

/** A session that has lost its base can never merge, so a new label starts afresh. */
async function isStranded(
  { repository }: Host,
  { state, run, sha }: Session<State>,
  cause: Cause,
): Promise<boolean> {
  if (run.handled.includes(cause.id)) return false;
  const { base, id } = state;
  const lost =
    (await lostBase(repository, base, await repository.headOf(base.ref))) ??
    (await changesBeyond(repository, base, sha, folderOf(id))).lostBase;
  return lost !== undefined;
}

/** Comments written or edited since the request are left out. */
async function briefOf(host: Host, { issue, sender, cause }: Request): Promise<Brief> {
  const { onIssue } = await readDiscussion(host.repository, { issue: issue.number });
  return {
    title: issue.title,
    issue: issue.number,
    authorisedBy: sender.login,
    body: await remarkOf(host, issue.user, issue.body),
    comments: await remarksAt(host, onIssue, cause.at),
  };
}
