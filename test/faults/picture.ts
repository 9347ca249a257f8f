import { parse } from "yaml";
import { logEntries } from "../../src/engine/log.ts";
import type { World } from "./scenarios.ts";

/** The steps that only say who runs a session, of which a troubled run may have any number. */
const BOOKKEEPING = /^(resume|failure|pause)$/;

/** Times, commit ids and costs differ between any two runs. */
const timeless = (text: string | null) =>
  (text ?? "")
    .replace(/\d{4}-\d\d-\d\dT[\d:.]+Z/g, "<time>")
    .replace(/\b[0-9a-f]{40}\b/g, "<sha>")
    .replace(/^\|.*\$\d.*\n/gm, "")
    .replace(/\nPrompt caching saved \$.*\n/, "")
    .replace(/\$\d+\.\d\d/g, "<cost>");

/** All that a run has left on GitHub, in a form that a fault must not change. Whatever is doubled shows twice. */
export function pictureOf(w: World) {
  const { repo } = w;
  const refs = repo.git("for-each-ref", "--format=%(refname)", "refs/heads").split("\n");
  const commits = repo
    .git("log", "--branches", "-z", "--format=%H%n%(trailers:key=Plan-Step,valueonly,separator=)%n%s")
    .split("\0")
    .filter(Boolean)
    .map((commit) => commit.split("\n"));
  const subjectOf = (sha: string) => commits.find(([other]) => other === sha)?.[2];

  return {
    refs,
    commits: commits.flatMap(([, step, subject]) => (BOOKKEEPING.test(step) ? [] : subject)).sort(),
    files: filesAt(w, refs),
    everGreen: [
      ...new Set(
        repo.statuses.flatMap(({ state, context, sha }) =>
          state === "success" ? `${context} at ${subjectOf(sha)}` : [],
        ),
      ),
    ].sort(),
    issues: repo.issues.map((issue) => ({
      ...conversation(issue),
      subIssues: issue.subIssues,
      blockedBy: issue.blockedBy,
      assignees: [...issue.assignees],
    })),
    pulls: repo.pulls.map((pull) => ({
      ...conversation(pull),
      merged: pull.merged,
      draft: pull.draft,
      statuses: repo.statusesOf(pull.headSha),
      reviews: repo
        .reviewsOn(pull.number)
        .map(({ body }) => timeless(body))
        .sort(),
      threads: pull.threads.map(({ path, line, resolved, comments }) => ({
        path,
        line,
        resolved,
        comments: comments.map(({ body }) => timeless(body)),
      })),
    })),
  };
}

export type Picture = ReturnType<typeof pictureOf>;

/** What we say of the trouble, and our answers to what the person did about it, may come on top, each once. */
function conversation({ title, body, state, comments }: World["repo"]["issues"][number]) {
  const ours = comments.filter(({ by }) => by.endsWith("[bot]")).map((comment) => timeless(comment.body));
  const markers = ours.map((text) => text.split("\n")[0]);
  return {
    title,
    body: timeless(body),
    state,
    doubled: markers.filter((marker, index) => markers.indexOf(marker) !== index),
    comments: ours
      .filter(
        (text) =>
          !/^<!-- plan-council:(problem|busy)|^No step is due|is merged, and so read-only/m.test(text),
      )
      .map((text) => text.replace(/(plan-council:answer|plan-council-asked):\S+/, "$1"))
      .sort(),
  };
}

function filesAt({ repo }: World, refs: string[]): Record<string, unknown> {
  const texts: Record<string, string> = {};
  // One process for every line of every file on every branch.
  const lines = repo.git("grep", "-z", "-e", "", ...refs, "--", ".");
  for (const [, path, line] of lines.matchAll(/^([^\0\n]*)\0(.*)$/gm))
    texts[path] = `${texts[path] ?? ""}${line}\n`;
  return Object.fromEntries(
    Object.entries(texts).map(([path, text]) => {
      if (path.endsWith("/status.yaml")) {
        const status = parse(text);
        const { usage, handled, haltedAt, since, ...run } = status.run;
        return [path, { ...status, run }];
      }
      return [path, path.endsWith("/reasoning.log") ? logOf(text) : text];
    }),
  );
}

/** A step that failed is logged after its peers, so the order may differ. */
function logOf(text: string): string[] {
  return logEntries(text)
    .filter(({ step }) => !BOOKKEEPING.test(step))
    .map((entry) => timeless(JSON.stringify(entry)))
    .sort();
}
