import { tipsSince, withTexts } from "../../adapters/github/recent.ts";
import { refuseIfDaySpent } from "../../engine/daily-budget.ts";
import { STATUS_FILE } from "../../engine/session.ts";
import { BRANCH_FOLDERS, sessionOn } from "../../protocols/index.ts";
import { choose } from "../models.ts";
import type { Host } from "./host.ts";

/** Call it before any new paid work. It takes one request, and one more if the day has had sessions. */
export function requireDailyBudget({
  repository,
  config,
  runtime,
}: Pick<Host, "repository" | "config" | "runtime">): Promise<void> {
  const { daily } = choose(config, runtime.model(true).caps);
  return refuseIfDaySpent(daily, runtime.clock.now(), async (since) => {
    const statuses = (await tipsSince(repository, BRANCH_FOLDERS, since)).flatMap(({ branch, commit }) => {
      const found = sessionOn(branch);
      if (!found) return [];
      return { session: branch, commit, path: `${found.protocol.folderOf(found.id)}/${STATUS_FILE}` };
    });
    return withTexts(repository, statuses);
  });
}
