import type { Posted } from "../../adapters/github/discussion.ts";
import { commentId, hear, type TrustedPost } from "../../adapters/github/hearing.ts";
import { commandIn } from "../../protocols/index.ts";
import type { Protocol, Slash } from "../../protocols/protocol.ts";
import type { Host } from "./host.ts";

export type Slashed = TrustedPost & { slash: Slash };

/** Trusted people's commands to one protocol, on issue or pull request `number`, that have no answer yet. */
export async function slashesIn(
  { repository, config: { allowed_bots } }: Host,
  protocol: Protocol,
  comments: readonly Posted[],
  { since, number }: { since: string; number: number },
): Promise<Slashed[]> {
  const wanted = (body: string): boolean => commandIn(body)?.protocol === protocol;
  const posts = await hear(repository, comments, {
    since,
    allowedBots: allowed_bots,
    idOf: commentId,
    wanted,
  });
  return posts.flatMap((post) => {
    const slash = commandIn(post.body, number)?.slash;
    return slash ? { ...post, slash } : [];
  });
}
