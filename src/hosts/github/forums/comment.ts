import { commentForum } from "../../../adapters/github/comment-forum.ts";
import { Comments } from "../../../adapters/github/comments.ts";
import { type Posted, readDiscussion } from "../../../adapters/github/discussion.ts";
import { answerKey, commentId } from "../../../adapters/github/hearing.ts";
import { keptIn, oursAmong } from "../../../adapters/github/markers.ts";
import { Problem } from "../../../engine/errors.ts";
import { doc } from "../../../engine/templates.ts";
import { type Protocol, type Slash, steers } from "../../../protocols/protocol.ts";
import { templates } from "../../templates.ts";
import { type Host, peek } from "../host.ts";
import { type Slashed, slashesIn } from "../slashes.ts";
import type { ForumKind } from "./kind.ts";

/** A session that shows as one comment where it was asked for. Several may sit there: `7-1`, `7-2`. */
export const oneComment: ForumKind = {
  async *places(host, protocol, { issue: { number: issue }, onPull, cause }) {
    const { repository } = host;
    const sitting = await sessionsAmong(host, protocol, await commentsAt(host, issue, onPull));
    const { defaultBranch: ref } = await repository.about();
    const commit = await repository.headOf(ref);
    if (!commit)
      throw new Problem(`There is no branch ${ref} to start the ${protocol.words.session}'s branch from.`);
    const place = { cause: cause.id, base: { ref, commit }, issue, onPull };
    const known = sitting.find(({ askedBy }) => commentId(askedBy) === cause.id);
    if (known && (await peek(host, protocol, known.id))) yield { ...place, id: known.id };
    // Two may be asked for at once. Whoever commits first has the number, and the other takes the next.
    for (let nth = 1; !known; nth++) {
      const id = `${issue}-${nth}`;
      if (!sitting.some((other) => other.id === id)) yield { ...place, id, exclusive: true };
    }
  },

  // One whose runner failed before it began can be resumed or stopped too.
  async find(host, protocol, { issue, onPull, comment }, slash) {
    const comments = await commentsAt(host, issue.number, onPull);
    const id = addressee(await sessionsAmong(host, protocol, comments), comment.id, slash);
    const asked = (await unbegun(host, protocol, issue.number, comments, "")).findLast(
      (one) => one.id < comment.id,
    );
    if (asked?.user && slash.verb === "resume" && (!slash.id || id === undefined)) {
      const cause = { id: commentId(asked.id), at: asked.at };
      const request = { id: asked.id, text: asked.slash.text };
      return { start: { issue, onPull, sender: asked.user, cause, comment: request } };
    }
    if (asked && slash.verb === "stop" && !slash.id) {
      // This answers the request. The stop itself stands, in case that session is only slow to begin.
      const summary = templates.document(doc("answers/withdrawn", { noun: protocol.words.session }));
      await new Comments(host.repository, issue.number).say(answerKey(commentId(asked.id)), summary);
      return { kind: "answered", summary };
    }
    return id === undefined ? protocol.absent : { id };
  },

  open(host, protocol, { id, cause, onPull }) {
    const { repository, config } = host;
    const number = Number.parseInt(id, 10);
    const askedBy = /^comment-(\d+)$/.exec(cause)?.[1];
    // One that was held on someone's own machine, and pushed, has no comment to show in.
    if (!askedBy) return undefined;
    const key = `${protocol.name}:${id}:${askedBy}`;
    const forum = commentForum(repository, {
      folder: protocol.folderOf(id),
      label: config.label,
      templates,
      session: protocol.sessionOf(id),
      key,
      comments: new Comments(repository, number),
      async read(since) {
        await host.live.refresh();
        const comments = await commentsAt(host, number, onPull);
        const sitting = await sessionsAmong(host, protocol, comments);
        const commands = (await slashesIn(host, protocol, comments, { since, number }))
          .filter(
            (post) => steers(protocol, post.slash.verb) && addressee(sitting, post.id, post.slash) === id,
          )
          .map(({ id, by, at, slash: { verb, text } }) => ({ id: commentId(id), by, at, verb, text }));
        return { commands, unrecorded: await keptIn(repository, comments, key) };
      },
    });
    return { ...forum, pull: onPull ? { number } : undefined };
  },
};

interface Shown {
  id: string;
  /** The comment that asked for it. */
  askedBy: number;
}

/** The sessions that have their comment among these, in the order in which they were asked for. */
export async function sessionsAmong(
  { repository }: Host,
  { name }: Protocol,
  comments: readonly Posted[],
): Promise<Shown[]> {
  return [...(await oursAmong(repository, comments)).keys()]
    .flatMap((key) => {
      const [, of, id, askedBy] = /^(\w+):(\d+-\d+):(\d+)$/.exec(key) ?? [];
      return id && of === name ? { id, askedBy: Number(askedBy) } : [];
    })
    .sort((a, b) => a.askedBy - b.askedBy);
}

/** The comments that ask for a session which has yet to show itself, and which no later one has replaced. */
export async function unbegun(
  host: Host,
  protocol: Protocol,
  number: number,
  comments: readonly Posted[],
  since: string,
): Promise<Slashed[]> {
  const sitting = await sessionsAmong(host, protocol, comments);
  return (await slashesIn(host, protocol, comments, { since, number })).filter(
    ({ id, slash }) => slash.verb === "start" && !sitting.some(({ askedBy }) => askedBy >= id),
  );
}

/** The session that a command is for: the one that it names, or else the latest that was asked for before it. */
function addressee(sitting: readonly Shown[], comment: number, { id: named }: Slash): string | undefined {
  return sitting.findLast(({ id, askedBy }) => (named ? id === named : askedBy < comment))?.id;
}

async function commentsAt({ repository }: Host, number: number, onPull: boolean): Promise<Posted[]> {
  const discussion = await readDiscussion(repository, onPull ? { pull: number } : { issue: number });
  return [...discussion.onIssue, ...discussion.onPull];
}
