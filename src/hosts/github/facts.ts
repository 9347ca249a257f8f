import { type Base, changesBeyond, closedSince, lostBase, reviewersOf } from "../../adapters/github/facts.ts";
import { markerOf } from "../../adapters/github/markers.ts";
import type { PullForumOptions } from "../../adapters/github/pull-forum.ts";
import { ConfigProblem } from "../../config/config.ts";
import type { Facts, LostBase } from "../../engine/forum.ts";
import type { Protocol } from "../../protocols/protocol.ts";
import type { Host } from "./host.ts";
import { lastCommandIn } from "./last-command.ts";
import { tipOn } from "./life/base.ts";
import { steeringIn } from "./steering.ts";

interface Watched {
  base: Base;
  folder: string;
  issue: number | undefined;
}

/** Reads a plan's surroundings on GitHub, each time as they are at that moment. */
export function watchFacts(
  host: Host,
  protocol: Protocol,
  { base, folder, issue }: Watched,
): PullForumOptions["interpret"] {
  const { repository } = host;
  let seen: { tip: string | undefined; lost: LostBase | undefined } | undefined;

  return async (discussion, since) => {
    const tip = discussion.baseTip;
    if (!seen || seen.tip !== tip) seen = { tip, lost: await lostBase(repository, base, tip) };
    const { lost } = seen;
    await host.live.refresh({ ref: base.ref, tip });
    const { commands, undecided } = await steeringIn(host, protocol, discussion, since, folder);

    async function look(sha: string): Promise<Partial<Facts>> {
      if (lost) return { lostBase: lost };
      const { pull, redrafted = false, inReviews } = discussion;
      const { config } = host.live;
      const allowedBots = host.config.allowed_bots;
      const reviewed = pull && inReviews.some(({ body }) => !markerOf(body));
      return {
        ...(await changesBeyond(repository, base, sha, folder)),
        ...(reviewed && (await reviewersOf(repository, { number: pull.number, sha, allowedBots }))),
        retargetedTo: pull?.base === base.ref ? undefined : pull?.base,
        undecided,
        lastCommand: await lastCommandIn(host, protocol, discussion, since),
        issueClosed: issue !== undefined && (await closedSince(repository, issue, since)),
        redrafted,
        merge: config instanceof ConfigProblem ? { problem: config.message } : config.merge,
      };
    }
    return { commands, lostBase: lost, tip: tip && !lost ? tipOn(host, tip) : undefined, look };
  };
}
