import type { Git } from "../../adapters/git/git.ts";
import { readBlobs } from "../../adapters/git/objects.ts";
import { listTree } from "../../adapters/git/tree.ts";
import { refuseIfDaySpent, type StatusCopy } from "../../engine/daily-budget.ts";
import { STATUS_FILE } from "../../engine/session.ts";
import { PROTOCOLS } from "../../protocols/index.ts";
import { choose } from "../models.ts";
import type { Runtime } from "../ports.ts";
import { branches } from "./archive.ts";
import type { Local } from "./clone.ts";

const STATUS = new RegExp(`^\\.plans/[^/]+/${STATUS_FILE}$`);

/** Call it before any new paid work. It counts what the clone holds, on branches and merged into `base` or HEAD. */
export function requireDailyBudget(
  { git, config }: Pick<Local, "git" | "config">,
  runtime: Pick<Runtime, "model" | "clock" | "consulted">,
  base = "HEAD",
): Promise<void> {
  const { daily } = choose(config, runtime.model(true).caps);
  const read = async (since: Date): Promise<StatusCopy[]> => {
    const statuses: StatusCopy[] = [];
    for (const commit of new Set([await git.resolve("HEAD"), await git.resolve(base)]))
      if (commit) statuses.push(...(await statusesIn(git, commit, ".plans")));
    for (const protocol of PROTOCOLS) {
      for (const { id, commit, movedAt } of await branches(git, protocol))
        if (movedAt >= since) statuses.push(...(await statusesIn(git, commit, protocol.folderOf(id))));
    }
    return statuses;
  };
  return refuseIfDaySpent(daily, runtime.clock.now(), read, runtime.consulted);
}

async function statusesIn(git: Git, commit: string, folder: string): Promise<StatusCopy[]> {
  const entries = await listTree(git, commit, `${folder}/`);
  const files = entries.filter(({ kind, path }) => kind === "file" && STATUS.test(path));
  const statuses: StatusCopy[] = [];
  for await (const { entry, content } of readBlobs(git, files))
    statuses.push({ session: entry.path, text: content.toString() });
  return statuses;
}
