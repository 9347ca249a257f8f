import { type Base, cargoOf, closedSince, lostBase, reviewersOf } from "../../adapters/github/facts.ts";
import { markerOf } from "../../adapters/github/markers.ts";
import type { PullForumOptions } from "../../adapters/github/pull-forum.ts";
import { ConfigProblem } from "../../config/config.ts";
import type { Facts, LostBase } from "../../engine/forum.ts";
import type { Site } from "./host.ts";
import { lastCommandIn, steeringIn } from "./steering.ts";

interface Watched {
  base: Base;
  folder: string;
  issue: number | undefined;
}

/** Reads a plan's surroundings on GitHub, each time as they are at that moment. */
export function lookout(site: Site, { base, folder, issue }: Watched): PullForumOptions["interpret"] {
  const { repository } = site;
  let seen: { tip: string | undefined; lost: LostBase | undefined } | undefined;

  return async (talk, since) => {
    const tip = await repository.headOf(base.ref);
    if (!seen || seen.tip !== tip) seen = { tip, lost: await lostBase(repository, base, tip) };
    const { lost } = seen;
    await site.live.refresh({ ref: base.ref, tip });
    const { commands, undecided } = await steeringIn(site, talk, since, folder);

    async function look(sha: string): Promise<Partial<Facts>> {
      if (lost) return { lostBase: lost };
      const { pull, redrafted = false, inReviews } = talk;
      const { config } = site.live;
      const allowedBots = site.config.allowed_bots;
      const reviewed = pull && inReviews.some(({ body }) => !markerOf(body));
      return {
        ...(await cargoOf(repository, base, sha, folder)),
        ...(reviewed && (await reviewersOf(repository, { number: pull.number, sha, allowedBots }))),
        retargetedTo: pull?.base === base.ref ? undefined : pull?.base,
        undecided,
        lastCommand: await lastCommandIn(site, talk, since),
        issueClosed: issue !== undefined && (await closedSince(repository, issue, since)),
        redrafted,
        merge: config instanceof ConfigProblem ? { problem: config.message } : config.merge,
      };
    }
    return { commands, lostBase: lost, look };
  };
}
