import { changesOf } from "../../adapters/github/changes.ts";
import { type Posted, readDiscussion } from "../../adapters/github/discussion.ts";
import { markerOf } from "../../adapters/github/markers.ts";
import { isInsider, type User } from "../../adapters/github/repository.ts";
import { loadExclude } from "../../config/config.ts";
import { modelDoor } from "../../context/door.ts";
import type { ShownPull } from "../../context/pull.ts";
import type { Remark, Request } from "../../protocols/request.ts";
import { excludeAt } from "../codebase.ts";
import type { Place, Trigger } from "./forums/kind.ts";
import type { Host } from "./host.ts";

const MOST_AUTHORS = 50;

/** An issue or a pull request as it stood at the trigger. Later comments and edits, ours, and unlisted bots' are left out. */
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
  const posts = [{ path: null, comments: earlier }, ...threads]
    .flatMap(({ path, comments }) => comments.map((post) => ({ ...post, place: path })))
    .filter(({ body, at }) => at <= cause.at && !markerOf(body));
  const description = await remarkOf(host, issue.user, issue.body);
  const known = worthLookingUp(posts);
  const comments: NonNullable<Request["on"]>["comments"] = [];
  let edited = 0;
  for (const { user, body, editedAt, place } of posts) {
    const remark = await remarkOf(host, user, body, user?.type === "Bot" || known.has(user?.login));
    if (user?.type === "Bot" && !remark.maintainer) continue;
    if ((editedAt ?? "") > cause.at) edited++;
    else comments.push({ ...remark, place });
  }
  return {
    id,
    previous,
    title,
    by: sender.login,
    text: comment?.text ?? "",
    on: { number, description, comments, edited },
    base: pull ? { ...base, commit: pull.commit } : base,
    changes: pull,
    config: host.config,
  };
}

/** Each author's access costs a request. Insiders come first, and then those who had most to say. */
function worthLookingUp(posts: readonly Posted[]): Set<string | undefined> {
  const rank = ({ user }: Posted): number => Number(user !== null && isInsider(user));
  const logins = posts
    .toSorted((a, b) => rank(b) - rank(a) || b.body.length - a.body.length)
    .map(({ user }) => user?.login);
  return new Set([...new Set(logins)].slice(0, MOST_AUTHORS));
}

async function remarkOf(
  { repository, config }: Host,
  user: User | null,
  text: string | null | undefined,
  lookUp = true,
): Promise<Remark> {
  const maintainer = lookUp && user !== null && (await repository.trusts(user, config.allowed_bots));
  return { by: user?.login ?? "ghost", maintainer, text: text ?? "" };
}

async function pullOf(
  { repository, config, mirror, runtime }: Host,
  number: number,
): Promise<ShownPull & { commit: string; fileCount: number }> {
  const changes = await changesOf(repository, number);
  const { commit, from, target, fileCount } = changes;
  const { defaultBranch } = await repository.about();
  const exclude =
    target === defaultBranch ? [] : await loadExclude((path) => repository.read(path, target), target);
  await mirror.fetch(from);
  await mirror.fetch(commit);
  return {
    commit,
    fileCount,
    ...(await modelDoor(config.exclude, runtime.secrets).pull(mirror.git, changes, exclude)),
  };
}
