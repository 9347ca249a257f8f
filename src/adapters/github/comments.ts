import { retryAtOf } from "../../engine/errors.ts";
import { GitHubError, unlessMissing } from "./client.ts";
import { marked, oursAmong, type Post } from "./markers.ts";
import { isShut } from "./refusal.ts";
import type { Repository } from "./repository.ts";

interface Comment extends Post {
  id: number;
  node_id: string;
}

const UPDATE = `mutation ($id: ID!, $body: String!) {
  updateIssueComment(input: { id: $id, body: $body }) { clientMutationId }
}`;

/** The conversation on an issue or a pull request. */
export class Comments {
  readonly number: number;
  readonly #repository: Repository;
  #ours: Map<string, Comment> | undefined;

  constructor(repository: Repository, number: number) {
    this.#repository = repository;
    this.number = number;
  }

  async #list(): Promise<void> {
    const { octokit, pages } = this.#repository.github;
    const all = await octokit.paginate(octokit.rest.issues.listComments, {
      ...pages,
      issue_number: this.number,
    });
    this.#ours = await oursAmong(this.#repository, all);
  }

  /** Spares `put` a request, for whoever knows that we have yet to post here. */
  assumeUnused(): void {
    this.#ours ??= new Map();
  }

  async has(key: string): Promise<boolean> {
    await this.#list();
    return this.#ours?.has(key) ?? false;
  }

  async textOf(key: string): Promise<string | undefined> {
    await this.#list();
    return this.#ours?.get(key)?.body ?? undefined;
  }

  /** `put`, for a runner with no lease, which may have a twin. The older comment stays. */
  async say(key: string, text: string): Promise<void> {
    await this.put(key, text);
    // It has been said. A double left standing is better than calling finished work a failure.
    await this.#yieldToOlder(key).catch((error: unknown) => {
      if (!(error instanceof GitHubError)) throw error;
    });
  }

  /** `say`, where the conversation may be locked, full or gone. False if it is. */
  async offer(key: string, text: string): Promise<boolean> {
    try {
      await this.say(key, text);
      return true;
    } catch (error) {
      if (isShut(error)) return false;
      throw error;
    }
  }

  async #yieldToOlder(key: string): Promise<void> {
    const own = this.#ours?.get(key);
    await this.#list();
    if (!own || own.id <= (this.#ours?.get(key)?.id ?? own.id)) return;
    await this.#delete(own);
  }

  async retract(key: string): Promise<void> {
    await this.#list();
    const own = this.#ours?.get(key);
    if (own) await this.#delete(own);
  }

  async #delete(own: Comment): Promise<void> {
    const { github } = this.#repository;
    await unlessMissing(
      github.once(() => github.octokit.rest.issues.deleteComment({ ...github.repo, comment_id: own.id })),
    );
  }

  /** Makes our comment with this key say `text`, whether or not it exists yet. */
  async put(key: string, text: string, wholeAt?: string): Promise<void> {
    const { github } = this.#repository;
    const { issues } = github.octokit.rest;
    const body = marked(key, text, wholeAt);
    const look = async (): Promise<Comment | undefined> => {
      await this.#list();
      return this.#ours?.get(key);
    };
    const existing = this.#ours ? this.#ours.get(key) : await look();
    if (existing?.body?.trim() === body.trim()) return;
    // Someone may have deleted it since we looked.
    const updated = existing && (await unlessMissing(this.#update(existing, body)));
    const comment =
      updated ??
      (await github.once<Comment>(
        async () => (await issues.createComment({ ...github.repo, issue_number: this.number, body })).data,
        look,
      ));
    this.#ours?.set(key, comment);
  }

  async #update(comment: Comment, body: string): Promise<Comment> {
    const { github } = this.#repository;
    const request = { ...github.repo, comment_id: comment.id, body };
    try {
      await github.once(() => github.octokit.rest.issues.updateComment(request));
    } catch (error) {
      if (!retryAtOf(error)) throw error;
      // GraphQL has an hourly allowance of its own, by which a session can still say that REST's is used up.
      await github.once(() => github.graphql(UPDATE, { id: comment.node_id, body }));
    }
    return { ...comment, body };
  }
}
