import type { Comments } from "../../adapters/github/comments.ts";
import { readTalk } from "../../adapters/github/discussion.ts";
import type { Labeled } from "../../adapters/github/events.ts";
import { type Base, cargoOf, lostBase } from "../../adapters/github/facts.ts";
import { lastLabelling } from "../../adapters/github/issues.ts";
import { mergedPull } from "../../adapters/github/pull.ts";
import type { Cause, Session } from "../../engine/session.ts";
import { branchOf, folderOf } from "../../protocols/planning/files.ts";
import type { State } from "../../protocols/planning/state.ts";
import { type Brief, briefChange } from "../../protocols/planning/steps/brief.ts";
import { termsOf } from "../ports.ts";
import { baseOf, pathsAt, remarkOf, remarksAt, type Site } from "./host.ts";
import { advancePlan, type PlanResult, planOf } from "./plan.ts";

/** A trusted person's request for a plan, with the issue as it stood when they made it. */
interface Request extends Pick<Labeled, "issue" | "sender"> {
  cause: Cause;
  /** When the request was made, if that is known better than `cause` says. */
  resumeAt?: string;
}

export async function onLabel(
  site: Site,
  event: Labeled,
  issue: Comments,
  onPull: () => void,
): Promise<PlanResult> {
  return takeUp(site, { ...event, cause: await causeOf(site, event) }, issue, onPull);
}

/** Starts an issue's next session, or resumes the one that is unfinished. */
export async function takeUp(
  site: Site,
  request: Request,
  issue: Comments,
  onPull?: () => void,
): Promise<PlanResult> {
  const { sender, cause, resumeAt = cause.at } = request;
  const tip = await baseOf(site);
  const { id, previous, base = tip } = await sessionFor(site, issue.number, tip.commit, cause);
  return advancePlan(
    site,
    { id, issue, base, onPull },
    {
      opening: {
        cause,
        change: async () =>
          briefChange(await briefOf(site, request), {
            id,
            base,
            previous,
            ...termsOf(site.config),
          }),
      },
      commands: [{ id: cause.id, by: sender.login, at: resumeAt, verb: "resume", text: "" }],
    },
  );
}

/** A payload does not say which labelling it reports, and a second delivery must not count as a new one. */
async function causeOf({ repository }: Site, { issue, label, sender }: Labeled): Promise<Cause> {
  const event = await lastLabelling(repository, { issue: issue.number, label, login: sender.login });
  return { id: `label-${event?.id ?? issue.updated_at}`, at: event?.at ?? issue.updated_at };
}

const idOf = (issue: number, nth: number): string => (nth === 1 ? `${issue}` : `${issue}-${nth}`);

/** The number of an issue's newest session, counting branches, and folders merged at `base`. */
async function newest(
  site: Site,
  issue: number,
  base: string,
): Promise<{ latest: number; inBase(id: string): boolean; hasBranch(id: string): boolean }> {
  const paths = await pathsAt(site, base);
  const names = [...(await site.repository.branchesFrom(branchOf(`${issue}`))), ...paths];
  const pattern = new RegExp(`^(?:plan|\\.plans)/session-${issue}-(\\d+)(?:/|$)`);
  return {
    latest: names.reduce((most, name) => Math.max(most, Number(pattern.exec(name)?.[1] ?? 1)), 1),
    hasBranch: (id) => names.includes(branchOf(id)),
    inBase: (id) => paths.some((path) => path.startsWith(`${folderOf(id)}/`)),
  };
}

/** The id that an issue's newest session has, if it has any. */
export async function newestSession(site: Site, issue: number): Promise<string> {
  return idOf(issue, (await newest(site, issue, (await baseOf(site)).commit)).latest);
}

/** `base` is that of a session which has begun. */
async function sessionFor(
  site: Site,
  issue: number,
  base: string,
  cause: Cause,
): Promise<{ id: string; previous: string | null; base?: Base | undefined }> {
  const { repository } = site;
  const { latest, inBase, hasBranch } = await newest(site, issue, base);
  for (let nth = latest; ; nth++) {
    const id = idOf(issue, nth);
    const mergedAt = (await mergedPull(repository, branchOf(id)))?.mergedAt;
    // A label from before the merge was meant for that session, however late it reaches us.
    if (mergedAt ? mergedAt < cause.at : inBase(id)) continue;
    const begun = hasBranch(id) ? await planOf(site, id) : undefined;
    if (begun && !mergedAt && (await isStranded(site, begun, cause))) continue;
    const earlier = Array.from({ length: nth - 1 }, (_, at) => idOf(issue, at + 1));
    return { id, previous: earlier.findLast(inBase) ?? null, base: begun?.state.base };
  }
}

/** A session that has lost its base can never merge, so a new label starts afresh. */
async function isStranded(
  { repository }: Site,
  { state, run, sha }: Session<State>,
  cause: Cause,
): Promise<boolean> {
  if (run.handled.includes(cause.id)) return false;
  const { base, id } = state;
  const lost =
    (await lostBase(repository, base, await repository.headOf(base.ref))) ??
    (await cargoOf(repository, base, sha, folderOf(id))).lostBase;
  return lost !== undefined;
}

/** Comments written or edited since the request are left out. */
async function briefOf(site: Site, { issue, sender, cause }: Request): Promise<Brief> {
  const { onIssue } = await readTalk(site.repository, { issue: issue.number });
  return {
    title: issue.title,
    issue: issue.number,
    authorisedBy: sender.login,
    body: await remarkOf(site, issue.user, issue.body),
    comments: await remarksAt(site, onIssue, cause.at),
  };
}
