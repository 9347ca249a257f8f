import { githubBranch } from "../../adapters/github/branch.ts";
import { Comments } from "../../adapters/github/comments.ts";
import { PullForum } from "../../adapters/github/pull-forum.ts";
import { rendererAt } from "../../adapters/github/renderer.ts";
import { advance, type Wake } from "../../engine/advance.ts";
import type { Session } from "../../engine/session.ts";
import { branchOf, folderOf } from "../../protocols/planning/files.ts";
import { planning } from "../../protocols/planning/protocol.ts";
import { type Report, reportOf } from "../../protocols/planning/report.ts";
import { State } from "../../protocols/planning/state.ts";
import { templates } from "../ports.ts";
import { watchFacts } from "./facts.ts";
import { type Advanced, type Host, peek, portsAt } from "./host.ts";

export type PlanResult = Advanced<"plan", Report>;

/** The id of the planning session that a branch is for, if it is for one. */
export function planIdOf(branch: string): string | undefined {
  return branch.startsWith(branchOf("")) ? branch.slice(branchOf("").length) : undefined;
}

export function planOf(host: Host, id: string, at?: string): Promise<Session<State> | undefined> {
  return peek(host, { name: branchOf(id), folder: folderOf(id) }, State, at);
}

/** Advances a session that has begun. Undefined when there is none with this id. */
export async function wakePlan(host: Host, id: string, wake: Wake<State>): Promise<PlanResult | undefined> {
  const state = (await planOf(host, id))?.state;
  if (!state) return undefined;
  const issue = state.request.issue === null ? undefined : new Comments(host.repository, state.request.issue);
  return advancePlan(host, { id, issue, base: state.base }, wake);
}

export async function advancePlan(
  host: Host,
  {
    id,
    issue,
    base,
    onPull,
  }: { id: string; issue: Comments | undefined; base: State["base"]; onPull?: () => void },
  wake: Wake<State>,
): Promise<PlanResult> {
  const { repository, config } = host;
  const [name, folder] = [branchOf(id), folderOf(id)];
  const renderer = { folder, label: config.label, templates };
  const forum = new PullForum(repository, {
    ...renderer,
    session: id,
    branch: name,
    base: base.ref,
    issue,
    onPull,
    interpret: watchFacts(host, { base, folder, issue: issue?.number }),
  });
  const branch = githubBranch(repository, host.mirror, {
    name,
    folder,
    start: base.commit,
    allowedBots: config.allowed_bots,
  });
  const { kind, acted, session, surroundings } = await advance(
    planning,
    portsAt(host, { session: id, branch, forum }),
    wake,
  );
  const { render } = await rendererAt(repository, session.sha, renderer, session.run.words);
  return {
    kind: "plan",
    report: reportOf(session, surroundings),
    pull: forum.pull?.number,
    summary: render(planning.view(session, surroundings).comment),
    busy: kind === "busy",
    acted,
  };
}
