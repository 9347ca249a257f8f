import type { Attempt, Command, Facts, Forum, Heard, Status, View } from "../../engine/forum.ts";
import type { Unrecorded } from "../../engine/spend.ts";
import { type Doc, doc } from "../../engine/templates.ts";
import { signedOff } from "../../text/index.ts";
import { unless, unlessMissing } from "./client.ts";
import { Comments } from "./comments.ts";
import { type Bookmark, type Discussion, readDiscussion } from "./discussion.ts";
import { answerKey, commentId, lineId, reviewId } from "./hearing.ts";
import { keeping, keptIn, markerOf, rewritten, titled } from "./markers.ts";
import { landingOf, markReady, merge } from "./merge.ts";
import { dequeue, enqueue } from "./merge-queue.ts";
import { openPull, type Pull, pullOf, pullsFrom } from "./pull.ts";
import { isShut } from "./refusal.ts";
import { type RendererOptions, rendererAt } from "./renderer.ts";
import type { Repository } from "./repository.ts";
import { Reviews } from "./reviews.ts";
import { setStatus } from "./statuses.ts";

export interface PullForumOptions extends RendererOptions {
  session: string;
  branch: string;
  base: string;
  signoff: boolean;
  issue: Comments | undefined;
  /** Told when the session is known to have a pull request. */
  onPull?: (() => void) | undefined;
  /** Finds the commands in what was said, and knows how to look up the rest of what bears on a merge. */
  interpret(discussion: Discussion, since: string): Promise<Heard & Required<Pick<Forum, "look">>>;
}

/** A session's own pull request. */
export class PullForum implements Forum {
  readonly #repository: Repository;
  readonly #options: PullForumOptions;
  #on: { pull: Pull; comments: Comments; reviews: Reviews } | undefined;
  #discussion: Discussion | undefined;
  /** As of the first read, since later ones skip the oldest comments. */
  #newToIssue: boolean | undefined;
  #bookmark: Bookmark | undefined;
  #look: Forum["look"];
  #link: string | undefined;
  readonly #statuses = new Map<string, string>();

  constructor(repository: Repository, options: PullForumOptions) {
    this.#repository = repository;
    this.#options = options;
  }

  get pull(): Pull | undefined {
    return this.#on?.pull;
  }

  async read(since: string): Promise<Heard> {
    const repository = this.#repository;
    const { session, branch, base, issue, interpret } = this.#options;
    // One that was closed before the session began belongs to an earlier branch of this name.
    const known =
      this.pull ??
      (await pullsFrom(repository, branch)).find(
        ({ closedAt, createdAt }) => !closedAt || createdAt >= since,
      );
    this.#bookmark ??= { since };
    // The issue may have been deleted or transferred, and the session then goes on from its pull request.
    this.#discussion =
      (await unlessMissing(
        readDiscussion(repository, { issue: issue?.number, pull: known?.number, base }, this.#bookmark),
      )) ?? (await readDiscussion(repository, { pull: known?.number, base }));
    const { pull, onIssue } = this.#discussion;
    this.#newToIssue ??= !onIssue.some(({ body }) => markerOf(body));
    if (pull) this.#settleOn(pull);
    const unrecorded = await keptIn(repository, this.#discussion.onPull, `status:${session}`);
    if (pull?.mergedAt) return { commands: [], unrecorded, merged: await landingOf(repository, pull) };
    const { look, commands, ...ofBase } = await interpret(this.#discussion, since);
    this.#look = look;
    const closing = pull?.closedAt ? [await this.#closing(pull.number, pull.closedAt)] : [];
    return { commands: [...closing, ...commands], ...ofBase, unrecorded };
  }

  async look(sha: string): Promise<Partial<Facts>> {
    return (await this.#look?.(sha)) ?? {};
  }

  /** The answer goes where the command was, if it can. A label or a closing has no such place, and gets none. */
  async answer({ id }: Command, answer: Doc): Promise<void> {
    const { issue, templates } = this.#options;
    const among = (comments: Discussion["onPull"] = [], idOf = commentId): boolean =>
      comments.some((comment) => idOf(comment.id) === id);
    const text = templates.document(answer);
    const onIssue = among(this.#discussion?.onIssue);
    if (onIssue && (await issue?.offer(answerKey(id), text))) return;
    if (onIssue || among(this.#discussion?.onPull) || among(this.#discussion?.inReviews, reviewId))
      await this.#on?.comments.say(answerKey(id), text);
    else if (this.pull) await this.#replyInThread(id, answer, this.pull.head);
  }

  async #replyInThread(id: string, reply: Doc, sha: string): Promise<void> {
    const thread = this.#discussion?.threads.find(({ comments }) =>
      comments.some((comment) => lineId(comment.id) === id),
    );
    if (!thread) return;
    await this.#on?.reviews.reply(
      thread,
      answerKey(id),
      reply,
      await rendererAt(this.#repository, sha, this.#options),
    );
  }

  async open(view: View): Promise<void> {
    if (this.pull)
      return this.#settleOn(this.pull.closedAt ? await this.#reopen(this.pull, view) : this.pull);
    this.#settleOn(await this.#create(view));
    // Until there was a pull request, no runner could post on it or link to it.
    this.#on?.comments.assumeUnused();
    if (this.#newToIssue) this.#options.issue?.assumeUnused();
  }

  async publish(view: View, sha: string, unrecorded: Unrecorded[]): Promise<void> {
    if (!this.#on) return;
    const { pull, comments, reviews } = this.#on;
    const { session } = this.#options;
    const { filesUrl, render } = await rendererAt(this.#repository, sha, this.#options, view.words);

    const comment = (): Promise<void> =>
      comments.put(`status:${session}`, keeping(unrecorded, render(view.comment)), filesUrl);
    // What refused the commit may refuse a status too, and must not take the spend with it.
    if (unrecorded.length > 0) await comment();
    if (!pull.mergedAt)
      for (const status of view.statuses ?? []) await this.#setStatus(status, sha, pull.url);
    // We are about to merge, and will then have more to say than "merge this".
    if (!view.merge) {
      await comment();
      await this.#introduce(pull, view.overview && render(view.overview));
    }
    await reviews.publish(view.reviews ?? [], { sha, filesUrl, render });
    for (const { to, reply } of view.replies ?? []) await this.#replyInThread(to, reply, sha);
  }

  /** Keeps the pull request's body and the comment on the issue true. */
  async #introduce(pull: Pull, overview: string | undefined): Promise<void> {
    const { github } = this.#repository;
    const { session, issue, templates } = this.#options;
    const unlessShut = (error: unknown): unknown => isShut(error) || Promise.reject(error);
    const body = rewritten(pull.body, `pull:${session}`, this.#body(overview));
    if (body !== undefined) {
      const request = { ...github.repo, pull_number: pull.number, body };
      await github.once(() => github.octokit.rest.pulls.update(request)).catch(unlessShut);
      pull.body = body;
    }
    const link = templates.document(doc("issue-link", { pull: pull.number, overview }));
    if (link !== this.#link) await issue?.put(`link:${session}`, link).catch(unlessShut);
    this.#link = link;
  }

  #body(overview?: string): string {
    const { folder, issue, templates } = this.#options;
    return templates.document(doc("pull-request", { issue: issue?.number ?? null, folder, overview }));
  }

  async markReady(): Promise<void> {
    if (this.pull) await markReady(this.#repository, this.pull);
  }

  async merge(sha: string, message: NonNullable<View["merge"]>): Promise<Attempt | undefined> {
    if (!this.pull) return undefined;
    const body = this.#options.signoff
      ? signedOff(message.body, await this.#repository.author())
      : message.body;
    return this.#discussion?.queue
      ? enqueue(this.#repository, this.pull, sha)
      : merge(this.#repository, this.pull, sha, { ...message, body });
  }

  async withdraw(): Promise<void> {
    if (this.pull && this.#discussion?.queue?.joined) await dequeue(this.#repository, this.pull);
  }

  #settleOn(pull: Pull): void {
    this.#options.onPull?.();
    const repository = this.#repository;
    this.#on =
      this.#on?.pull.number === pull.number
        ? { ...this.#on, pull }
        : {
            pull,
            comments: new Comments(repository, pull.number),
            reviews: new Reviews(repository, pull.number, this.#options.session),
          };
  }

  async #closing(number: number, at: string): Promise<Command> {
    const { octokit, repo } = this.#repository.github;
    const { data } = await octokit.rest.issues.get({ ...repo, issue_number: number });
    const by = data.closed_by?.login ?? "a maintainer";
    return { id: `close-${at}`, by, at, verb: "stop", text: "The pull request was closed." };
  }

  #create(view: View): Promise<Pull> {
    const { session, branch, base } = this.#options;
    const body = this.#body();
    return openPull(this.#repository, { head: branch, base, ...titled(view.title, `pull:${session}`, body) });
  }

  async #reopen({ number }: Pull, view: View): Promise<Pull> {
    const { github } = this.#repository;
    const request = { ...github.repo, pull_number: number, state: "open" as const };
    const reopening = github.once(() => github.octokit.rest.pulls.update(request));
    // GitHub will not reopen one whose branch was rewritten meanwhile.
    const reopened = await unless([422], reopening);
    return reopened ? pullOf(reopened.data) : this.#create(view);
  }

  /** A commit with no status is no greener than a pending one, so "pending" is not repeated for each. */
  async #setStatus({ context, state, description }: Status, sha: string, url: string): Promise<void> {
    const posted = state === "pending" ? description : [sha, state, description].join();
    if (this.#statuses.get(context) === posted) return;
    await setStatus(this.#repository, sha, { context, state, description }, url);
    this.#statuses.set(context, posted);
  }
}
