import { changesOf } from "../../adapters/github/changes.ts";
import { readDiscussion } from "../../adapters/github/discussion.ts";
import type { Commented } from "../../adapters/github/events.ts";
import { loadExclude } from "../../config/config.ts";
import { modelDoor } from "../../context/door.ts";
import type { ShownPull } from "../../context/pull.ts";
import type { Brief } from "../../protocols/council/steps/brief.ts";
import { type Host, remarkOf, remarksAt } from "./host.ts";

/** What a council is to read of an issue or a pull request. On an issue, the code is that at `commit`. */
export async function matterOf(
  host: Host,
  event: Commented,
  question: string,
  commit: string,
): Promise<Brief> {
  const { issue, onPull, comment, sender } = event;
  const discussion = await readDiscussion(
    host.repository,
    onPull ? { pull: issue.number } : { issue: issue.number },
  );
  const conversation = [...discussion.onIssue, ...discussion.onPull].filter(({ id }) => id < comment.id);
  const { hides, ...code } = onPull
    ? await pullOf(host, issue.number)
    : { commit, files: [], fileCount: 0, hides: () => false };
  const threads = discussion.threads.filter(({ path }) => !hides(path));
  const comments: Brief["comments"] = [];
  for (const { path, comments: said } of [{ path: null, comments: conversation }, ...threads]) {
    comments.push(...(await remarksAt(host, said, comment.at)).map((remark) => ({ ...remark, place: path })));
  }
  return {
    kind: onPull ? "pull" : "issue",
    title: issue.title,
    by: sender.login,
    question,
    description: await remarkOf(host, issue.user, issue.body),
    comments,
    ...code,
  };
}

async function pullOf(
  { repository, config, mirror, runtime }: Host,
  number: number,
): Promise<ShownPull & Pick<Brief, "commit" | "fileCount">> {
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
    ...(await modelDoor(config, runtime.secrets).pull(mirror.git, changes, exclude)),
  };
}
