import { changesOf } from "../../adapters/github/changes.ts";
import { readDiscussion } from "../../adapters/github/discussion.ts";
import { repeatsPlan } from "../../adapters/github/markers.ts";
import { modelDoor } from "../../context/door.ts";
import type { ShownPull } from "../../context/pull.ts";
import { MOST_REQUEST_CHARACTERS, type Request, withinRoom } from "../../protocols/request.ts";
import { excludeAt } from "../codebase.ts";
import type { Place, Trigger } from "./forums/kind.ts";
import type { Host } from "./host.ts";
import { buildsOf } from "./life/subject.ts";
import { excludeOn } from "./live-config.ts";
import { pointedTo } from "./pointed.ts";
import { remarkOf, remarksAt } from "./remarks.ts";

/** An issue or a pull request as it stood at the trigger, with what it points to. */
export async function requestOf(
  host: Host,
  trigger: Trigger,
  { id, base, previous }: Pick<Place, "id" | "base" | "previous">,
): Promise<Request> {
  const { issue, onPull, sender, cause, comment } = trigger;
  const { number, title } = issue;
  const discussion = await readDiscussion(host.repository, onPull ? { pull: number } : { issue: number });
  const pull = onPull ? await pullOf(host, number) : undefined;
  // A session cannot leave its commit, so one that could never be read must not begin.
  if (!pull) await host.mirror.fetch(base.commit).then(() => excludeAt(host.mirror.git, base.commit));

  const earlier = [...discussion.onIssue, ...discussion.onPull].filter(
    (post) => !comment || post.id < comment.id,
  );
  const threads = discussion.threads.filter(({ path }) => !pull?.hides(path));
  const posts = [{ path: null, comments: earlier }, ...threads].flatMap(({ path, comments }) =>
    comments.map((post) => ({ ...post, place: path })),
  );
  // A plan's pull request repeats the plan, which a model may read only as far as its files are not hidden.
  const body = repeatsPlan(issue.body) ? "" : issue.body;
  const description = await remarkOf(host, issue.user, body);
  const { comments, edited } = await remarksAt(host, posts, cause.at);
  const text = comment?.text ?? "";
  const remarks = [description, ...withinRoom(comments, MOST_REQUEST_CHARACTERS)];
  remarks.sort((a, b) => Number(b.maintainer) - Number(a.maintainer));
  const texts = [text, title, ...remarks.map((remark) => remark.text)];
  return {
    id,
    previous,
    title,
    by: sender.login,
    text,
    on: { number, description, comments, edited },
    pointed: await pointedTo(host, texts, number, cause.at),
    base: pull ? { ...base, commit: pull.commit } : base,
    changes: pull,
    builds: pull && (await buildsOf(host, number)),
    config: host.config,
  };
}

async function pullOf(
  { repository, config, mirror, runtime }: Host,
  number: number,
): Promise<ShownPull & { commit: string; fileCount: number }> {
  const changes = await changesOf(repository, number);
  const { commit, from, target, fileCount } = changes;
  const exclude = await excludeOn(repository, target);
  await mirror.fetch(from);
  await mirror.fetch(commit);
  return {
    commit,
    fileCount,
    ...(await modelDoor(config.exclude, runtime.secrets).pull(mirror.git, changes, exclude)),
  };
}
