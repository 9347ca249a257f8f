import type { Posted } from "./discussion.ts";
import { markerOf, oursAmong } from "./markers.ts";
import type { Repository } from "./repository.ts";

export const commentId = (id: number): string => `comment-${id}`;
export const reviewId = (id: number): string => `review-${id}`;
export const lineId = (id: number): string => `line-${id}`;

/** The marker of our reply to a command. */
export const answerKey = (command: string): string => `answer:${command}`;

/** The marker of our reply to a command that found no session. One that is just starting still hears it. */
export const earlyKey = (comment: number): string => answerKey(`early-${comment}`);

/** The marker of our word that a command was cut short. Unlike an answer, it lets the command be tried again. */
export const problemKey = (comment: number): string => `problem:${comment}`;

/** Something that a trusted person said, and that we have not replied to. */
export interface TrustedPost extends Posted {
  by: string;
}

export interface Hearing {
  since: string;
  allowedBots: readonly string[];
  idOf(comment: number): string;
  /** Asked before anyone's access is, since that costs a request. */
  wanted(body: string): boolean;
}

/** Our own text is never input, whoever's token posted it. */
export async function hear(
  repository: Repository,
  comments: readonly Posted[],
  { since, allowedBots, idOf, wanted }: Hearing,
): Promise<TrustedPost[]> {
  const ours = await oursAmong(repository, comments);
  const heard: TrustedPost[] = [];
  for (const comment of comments) {
    const { id, body, user, at } = comment;
    if (!user || at < since || markerOf(body) || ours.has(answerKey(idOf(id)))) continue;
    if (wanted(body) && (await repository.trusts(user, allowedBots)))
      heard.push({ ...comment, by: user.login });
  }
  return heard;
}
