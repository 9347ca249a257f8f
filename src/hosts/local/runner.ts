import { randomUUID } from "node:crypto";
import type { Git } from "../../adapters/git/git.ts";
import { localBranch } from "../../adapters/git/local-branch.ts";
import { type LocalPlace, localForum } from "../../adapters/git/local-forum.ts";
import { advance, type Outcome, type Wake } from "../../engine/advance.ts";
import { UsageProblem } from "../../engine/errors.ts";
import type { Forum } from "../../engine/forum.ts";
import type { Lease } from "../../engine/lease.ts";
import type { Phased } from "../../engine/route.ts";
import type { Doc } from "../../engine/templates.ts";
import { portsFor, type Runtime, type Setting } from "../ports.ts";
import { templates } from "../templates.ts";
import type { Named } from "./archive.ts";
import { tipFor } from "./plan-at.ts";

/** Ours, while they run. A lease may outlast its runner, and a process id is used again, above all in containers. */
const running = new Set<string>();

/** Whether the lease's holder still runs on this machine. */
export function isAlive({ runner }: Lease): boolean {
  return running.has(runner) || isOtherProcess(Number(/^(\d+)\./.exec(runner)?.[1]));
}

export function isOtherProcess(pid: number): boolean {
  try {
    return pid > 0 && pid !== process.pid && process.kill(pid, 0);
  } catch (error) {
    return error instanceof Error && "code" in error && error.code === "EPERM";
  }
}

/** Saying one of these twice does no harm, so a script may. */
const HARMLESS = /\/(already-stopped|nothing-due|too-early|at-cap|nothing-to-accept|fresh)$/;

/** Nobody reads a local branch's comments, so a command's answer is an error or a warning. */
export function answerLocally(answer: Doc, { report }: Runtime): void {
  const message = templates.document(answer).trim();
  if (!HARMLESS.test(answer.template)) throw new UsageProblem(message);
  report({ kind: "warning", message });
}

export type LocalSetting = Setting & { git: Git };
export type LocalSession = Named & Pick<LocalPlace, "base">;

export async function advanceLocally(
  { git, config, runtime }: LocalSetting,
  { protocol, id, base }: LocalSession,
  wake: Wake<Phased>,
): Promise<Outcome<Phased>> {
  const folder = protocol.folderOf(id);
  const local = await localForum(git, { folder, base }, async (_, answer) => answerLocally(answer, runtime));
  const forum: Forum = {
    ...local,
    read: async (since) => ({ ...(await local.read(since)), tip: await tipFor(git, base, config, runtime) }),
  };
  const where = {
    name: protocol.branchOf(id),
    folder,
    base: base.commit,
    allowedBots: config.allowed_bots,
    signoff: config.signoff,
  };
  const runner = `${process.pid}.${randomUUID()}`;
  const own = { session: protocol.sessionOf(id), runner, branch: localBranch(git, where), forum };
  const source = { exclude: () => config.exclude, gitWith: async () => git };
  const ports = portsFor({ ...runtime, roots: [...runtime.roots, git.dir] }, config, own, source);
  running.add(runner);
  return advance(protocol, ports, wake).finally(() => running.delete(runner));
}
