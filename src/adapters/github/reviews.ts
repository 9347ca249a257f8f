import type { Review, Thread } from "../../engine/forum.ts";
import { type Doc, doc } from "../../engine/templates.ts";
import { hasStatus, unless } from "./client.ts";
import { Comments } from "./comments.ts";
import { type LineThread, readDiscussion } from "./discussion.ts";
import { marked, oursAmong } from "./markers.ts";
import type { Renderer } from "./renderer.ts";
import type { Repository } from "./repository.ts";

const LINE_COMMENTS = 5;

const RESOLVE = `mutation ($id: ID!) { resolveReviewThread(input: { threadId: $id }) { clientMutationId } }`;

interface Ours {
  /** The keys of all that we have posted, in whichever form. */
  keys: Set<string>;
  onLines: Map<string, { thread: LineThread }>;
}

/** A person has room for one unsent review, and ours would be a second, if only for a moment. */
const UNSENT = /pending review/i;

/** Our reviews on one pull request. `scope` tells them from those of another session there. */
export class Reviews {
  readonly #repository: Repository;
  readonly #number: number;
  readonly #scope: string;
  #ours: Ours | undefined;

  constructor(repository: Repository, number: number, scope: string) {
    this.#repository = repository;
    this.#number = number;
    this.#scope = scope;
  }

  async publish(reviews: readonly Review[], renderer: Renderer): Promise<void> {
    if (reviews.length > 0) await this.replace(reviews, renderer);
  }

  /** Posts these, and resolves every other thread of ours in this scope. */
  async replace(reviews: readonly Review[], renderer: Renderer): Promise<void> {
    for (const review of reviews) await this.#post(review, renderer);
    const threads = reviews.flatMap((review) => review.threads);
    const { keys, onLines } = await this.#known();

    // A thread is resolved just before its closing reply, and so only once: a person may open it again.
    const spared = threads
      .filter((thread) => !thread.resolved || keys.has(this.#replyKey(thread, thread.replies.length)))
      .map((thread) => this.#threadKey(thread));
    // What the view no longer has belongs to a plan that was thrown away, and must not hold the merge.
    for (const [key, { thread }] of onLines) {
      if (key.startsWith(`thread:${this.#scope}:`) && !spared.includes(key)) await this.#resolve(thread);
    }
    for (const thread of threads) await this.#answer(thread, renderer);
  }

  #replyKey(thread: Thread, nth: number): string {
    return `reply:${this.#scope}:${thread.key}:${nth}`;
  }

  #threadKey(thread: Thread): string {
    return `thread:${this.#scope}:${thread.key}`;
  }

  async #post(review: Review, { sha, filesUrl, render }: Renderer): Promise<void> {
    const key = `review:${this.#scope}:${review.key}`;
    if ((await this.#known()).keys.has(key)) return;
    const { github } = this.#repository;

    const textWithout = (onLines: readonly Thread[]): string => {
      const inBody = review.threads.filter((thread) => !onLines.includes(thread));
      const rest = inBody.map(({ opening }) => render(doc("thread-in-body", { opening: render(opening) })));
      return [render(review.body), ...rest].join("\n");
    };
    const send = (
      onLines: readonly Thread[],
      pinned: object = { commit_id: review.commit ?? sha },
    ): Promise<unknown> => {
      const request = {
        ...github.repo,
        pull_number: this.#number,
        ...pinned,
        // GitHub lets nobody approve or reject their own pull request.
        event: "COMMENT" as const,
        body: marked(key, textWithout(onLines), filesUrl),
        comments: onLines.flatMap((thread) =>
          thread.anchor
            ? {
                ...thread.anchor,
                side: "RIGHT",
                body: marked(this.#threadKey(thread), render(thread.opening), filesUrl),
              }
            : [],
        ),
      };
      return this.#once(key, () => github.octokit.rest.pulls.createReview(request));
    };
    const ifRefused = (instead: () => Promise<unknown>) => async (error: unknown) => {
      if (!hasStatus(error, 422) || UNSENT.test(error.reason)) throw error;
      await github.pause(2_000);
      return instead();
    };

    // The pull request may lag its branch, so ask twice. One bad anchor fails them all, so then do without.
    const anchored = review.threads.filter(({ anchor }) => anchor).slice(0, LINE_COMMENTS);
    await send(anchored)
      .catch(ifRefused(() => send(anchored)))
      .catch(ifRefused(() => send([])))
      // A force push has taken the commit out of the pull request.
      .catch(ifRefused(() => send([], {})))
      .catch((error: unknown) => this.#asComment(error, key, textWithout([]), filesUrl));
    this.#ours?.keys.add(key);
    if (anchored.length > 0) this.#ours = undefined;
  }

  async #answer(thread: Thread, renderer: Renderer): Promise<void> {
    for (const [index, reply] of thread.replies.entries()) {
      const opening = (await this.#known()).onLines.get(this.#threadKey(thread));
      if (opening) await this.reply(opening.thread, this.#replyKey(thread, index + 1), reply, renderer);
    }
  }

  /** Adds to anyone's thread, unless a comment with this key is there. */
  async reply(
    thread: LineThread,
    key: string,
    reply: Doc,
    { sha, filesUrl, render }: Renderer,
  ): Promise<void> {
    const { github } = this.#repository;
    const [opening] = thread.comments;
    if (!opening || (await this.#known()).keys.has(key)) return;
    const request = {
      ...github.repo,
      pull_number: this.#number,
      in_reply_to: opening.id,
      // Required, though ignored in a reply.
      commit_id: sha,
      path: thread.path,
      body: marked(key, render(reply), filesUrl),
    };
    await this.#once(key, () => github.octokit.rest.pulls.createReviewComment(request)).catch(
      (error: unknown) => this.#asComment(error, key, render(reply), filesUrl),
    );
    this.#ours?.keys.add(key);
  }

  #once(key: string, write: () => Promise<unknown>): Promise<unknown> {
    return this.#repository.github.once(write, async () => (await this.#load()).keys.has(key) || undefined);
  }

  /** What GitHub will not take as a review, or in a thread that may be gone, it still takes in the conversation. */
  #asComment(refusal: unknown, key: string, text: string, filesUrl: string): Promise<void> {
    if (!hasStatus(refusal, 404, 422)) throw refusal;
    return new Comments(this.#repository, this.#number).put(key, text, filesUrl);
  }

  async #resolve(thread: LineThread): Promise<void> {
    if (thread.resolved) return;
    const { github } = this.#repository;
    const resolving = github.once(() => github.graphql(RESOLVE, { id: thread.id }));
    // Some tokens may not resolve threads. If a rule cares, the held merge will say so.
    await unless([403, 404], resolving);
    thread.resolved = true;
  }

  async #known(): Promise<Ours> {
    return this.#ours ?? this.#load();
  }

  async #load(): Promise<Ours> {
    const { threads, inReviews, onPull } = await readDiscussion(this.#repository, { pull: this.#number });
    const all = threads.flatMap((thread) => thread.comments.map((comment) => ({ ...comment, thread })));
    const onLines = await oursAmong(this.#repository, all);
    const elsewhere = await oursAmong(this.#repository, [...inReviews, ...onPull]);
    this.#ours = { onLines, keys: new Set([...onLines.keys(), ...elsewhere.keys()]) };
    return this.#ours;
  }
}
