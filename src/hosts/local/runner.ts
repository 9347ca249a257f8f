import { randomUUID } from "node:crypto";
import type { Git } from "../../adapters/git/git.ts";
import { localBranch } from "../../adapters/git/local-branch.ts";
import { type LocalPlace, localForum } from "../../adapters/git/local-forum.ts";
import type { Config } from "../../config/config.ts";
import { advance, type Outcome, type Wake } from "../../engine/advance.ts";
import { UsageProblem } from "../../engine/errors.ts";
import type { Lease } from "../../engine/lease.ts";
import type { Phased } from "../../engine/route.ts";
import { portsFor, type Runtime } from "../ports.ts";
import { templates } from "../templates.ts";
import type { Named } from "./archive.ts";

/** A process id is used again, above all in containers, so ours comes with the time that we started. */
const PROCESS = `${process.pid}.${Math.round(performance.timeOrigin)}`;

/** Whether the lease's holder is a process that still runs on this machine. */
export function isAlive({ runner }: Lease): boolean {
  const pid = Number(/^(\d+)\./.exec(runner)?.[1]);
  if (pid === process.pid) return runner.startsWith(`${PROCESS}.`);
  try {
    return pid > 0 && process.kill(pid, 0);
  } catch (error) {
    return error instanceof Error && "code" in error && error.code === "EPERM";
  }
}

/** Saying one of these twice does no harm, so a script may. */
const HARMLESS = /\/(already-stopped|nothing-due|too-early|at-cap|nothing-to-accept)$/;

export async function advanceLocally(
  { git, config, runtime }: { git: Git; config: Config; runtime: Runtime },
  { protocol, id, base }: Named & Pick<LocalPlace, "base">,
  wake: Wake<Phased>,
): Promise<Outcome<Phased>> {
  const folder = protocol.folderOf(id);
  const forum = await localForum(git, { folder, base }, async (_, answer) => {
    const message = templates.document(answer).trim();
    if (!HARMLESS.test(answer.template)) throw new UsageProblem(message);
    runtime.report({ kind: "warning", message });
  });
  const where = { name: protocol.branchOf(id), folder, base: base.commit, allowedBots: config.allowed_bots };
  const own = {
    session: protocol.sessionOf(id),
    runner: `${PROCESS}.${randomUUID()}`,
    branch: localBranch(git, where),
    forum,
  };
  const source = { exclude: () => config.exclude, gitWith: async () => git };
  return advance(
    protocol,
    portsFor({ ...runtime, roots: [...runtime.roots, git.dir] }, config, own, source),
    wake,
  );
}
