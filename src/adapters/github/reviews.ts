import type { Review, Thread } from "../../engine/forum.ts";
import { type Doc, doc } from "../../engine/templates.ts";
import { hasStatus, unless } from "./client.ts";
import { type LineThread, type Posted, readDiscussion } from "./discussion.ts";
import { marked, oursAmong } from "./markers.ts";
import { reviewsOn } from "./pull.ts";
import type { Renderer } from "./renderer.ts";
import type { Repository } from "./repository.ts";

const LINE_COMMENTS = 5;

const RESOLVE = `mutation ($id: ID!) { resolveReviewThread(input: { threadId: $id }) { clientMutationId } }`;

type LineComment = Posted & { thread: LineThread };

/** Our reviews on one pull request. `scope` tells them from those of another session there. */
export class Reviews {
  readonly #repository: Repository;
  readonly #number: number;
  readonly #scope: string;
  #reviews: Set<string> | undefined;
  #comments: Map<string, LineComment> | undefined;

  constructor(repository: Repository, number: number, scope: string) {
    this.#repository = repository;
    this.#number = number;
    this.#scope = scope;
  }

  async publish(reviews: readonly Review[], renderer: Renderer): Promise<void> {
    for (const review of reviews) await this.#post(review, renderer);
    if (reviews.length === 0) return;
    const threads = reviews.flatMap((review) => review.threads);
    const ours = await this.#lineComments();

    // A thread is resolved just before its closing reply, and so only once: a person may open it again.
    const spared = threads
      .filter((thread) => !thread.resolved || ours.has(this.#replyKey(thread, thread.replies.length)))
      .map((thread) => this.#threadKey(thread));
    // What the view no longer has belongs to a plan that was thrown away, and must not hold the merge.
    for (const [key, { thread }] of ours) {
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
    if ((this.#reviews ?? (await this.#loadReviews())).has(key)) return;
    const { github } = this.#repository;

    const send = (
      onLines: readonly Thread[],
      pinned: object = { commit_id: review.commit ?? sha },
    ): Promise<unknown> => {
      const inBody = review.threads.filter((thread) => !onLines.includes(thread));
      const rest = inBody.map(({ opening }) => render(doc("thread-in-body", { opening: render(opening) })));
      const request = {
        ...github.repo,
        pull_number: this.#number,
        ...pinned,
        // GitHub lets nobody approve or reject their own pull request.
        event: "COMMENT" as const,
        body: marked(key, [render(review.body), ...rest].join("\n"), filesUrl),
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
      return github.once<unknown>(
        () => github.octokit.rest.pulls.createReview(request),
        async () => (await this.#loadReviews()).has(key) || undefined,
      );
    };
    const ifRefused = (instead: () => Promise<unknown>) => async (error: unknown) => {
      if (!hasStatus(error, 422)) throw error;
      await github.pause(2_000);
      return instead();
    };

    // The pull request may lag its branch, so ask twice. One bad anchor fails them all, so then do without.
    const anchored = review.threads.filter(({ anchor }) => anchor).slice(0, LINE_COMMENTS);
    await send(anchored)
      .catch(ifRefused(() => send(anchored)))
      .catch(ifRefused(() => send([])))
      // A force push has taken the commit out of the pull request.
      .catch(ifRefused(() => send([], {})));
    this.#reviews?.add(key);
    if (anchored.length > 0) this.#comments = undefined;
  }

  async #answer(thread: Thread, renderer: Renderer): Promise<void> {
    for (const [index, reply] of thread.replies.entries()) {
      const opening = (await this.#lineComments()).get(this.#threadKey(thread));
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
    if (!opening || (await this.#lineComments()).has(key)) return;
    const request = {
      ...github.repo,
      pull_number: this.#number,
      in_reply_to: opening.id,
      // Required, though ignored in a reply.
      commit_id: sha,
      path: thread.path,
      body: marked(key, render(reply), filesUrl),
    };
    await github.once<unknown>(
      () => github.octokit.rest.pulls.createReviewComment(request),
      async () => (await this.#loadComments()).get(key),
    );
    this.#comments?.set(key, { ...opening, thread });
  }

  async #resolve(thread: LineThread): Promise<void> {
    if (thread.resolved) return;
    const { github } = this.#repository;
    const resolving = github.once(() => github.graphql(RESOLVE, { id: thread.id }));
    // Some tokens may not resolve threads. If a rule cares, the held merge will say so.
    await unless([403], resolving);
    thread.resolved = true;
  }

  async #loadReviews(): Promise<Set<string>> {
    const all = await reviewsOn(this.#repository, this.#number);
    this.#reviews = new Set((await oursAmong(this.#repository, all)).keys());
    return this.#reviews;
  }

  async #lineComments(): Promise<Map<string, LineComment>> {
    return this.#comments ?? this.#loadComments();
  }

  async #loadComments(): Promise<Map<string, LineComment>> {
    const { threads } = await readDiscussion(this.#repository, { pull: this.#number });
    const all = threads.flatMap((thread) => thread.comments.map((comment) => ({ ...comment, thread })));
    this.#comments = await oursAmong(this.#repository, all);
    return this.#comments;
  }
}
