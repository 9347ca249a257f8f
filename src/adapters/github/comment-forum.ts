import type { Command, Forum, Heard, View } from "../../engine/forum.ts";
import type { Unrecorded } from "../../engine/spend.ts";
import type { Doc } from "../../engine/templates.ts";
import type { Comments } from "./comments.ts";
import { answerKey } from "./hearing.ts";
import { keeping } from "./markers.ts";
import { type RendererOptions, rendererAt } from "./renderer.ts";
import type { Repository } from "./repository.ts";
import { Reviews } from "./reviews.ts";

export interface CommentForumOptions extends RendererOptions {
  session: string;
  /** The marker of the session's one comment. */
  key: string;
  comments: Comments;
  read(since: string): Promise<Heard>;
}

/** A session that shows as one comment on someone else's issue or pull request, and merges nothing. */
export function commentForum(repository: Repository, options: CommentForumOptions): Forum {
  const { session, key, comments, templates } = options;
  const reviews = new Reviews(repository, comments.number, session);
  let shown = false;
  let kept: Unrecorded[] = [];

  async function publish(view: View, sha: string, unrecorded: Unrecorded[]): Promise<void> {
    const renderer = await rendererAt(repository, sha, options, view.words);
    await comments.put(key, keeping(unrecorded, renderer.render(view.comment)), renderer.filesUrl);
    shown = true;
    await reviews.publish(view.reviews ?? [], renderer);
  }

  return {
    open: async (view, sha) => (shown ? undefined : publish(view, sha, kept)),
    async read(since) {
      const heard = await options.read(since);
      kept = heard.unrecorded ?? [];
      return heard;
    },
    answer: (command: Command, answer: Doc) =>
      comments.put(answerKey(command.id), templates.document(answer)),
    publish,
  };
}
