import type { Commit } from "../../../src/engine/branch.ts";
import { Problem } from "../../../src/engine/errors.ts";

/** A session's branch as a list of commits, oldest first. */
export function memoryBranch() {
  const history = [];
  let made = 0;

  function append(changes: Commit["files"], more: object) {
    const files = new Map(history.at(-1)?.files);
    for (const [name, text] of changes) {
      if (text !== null) files.set(name, text);
      else if (!files.delete(name)) throw new Error(`The commit deletes ${name}, which is not there.`);
    }
    const sha = String(++made).padEnd(40, "c");
    history.push({ sha, files, changed: [...changes.keys()].sort(), ...more });
    return sha;
  }

  /** What people changed since our last commit. */
  function editIn(commits) {
    const theirs = commits.slice(commits.findLastIndex(({ by }) => !by) + 1).filter(({ bot }) => !bot);
    const last = theirs.at(-1);
    return last && { sha: last.sha, by: last.by, diff: theirs.map(({ diff }) => diff).join("\n") };
  }

  const branch = {
    history,
    head: () => history.at(-1)?.sha,
    /** Commits for which this holds fail, as under a repository's rule. */
    refuses: (_commit: Commit): boolean => false,

    async load(at = branch.head()) {
      const commits = history.slice(0, history.findIndex(({ sha }) => sha === at) + 1);
      return at && { sha: at, files: commits.at(-1).files, edit: editIn(commits) };
    },

    async commit(commit: Commit) {
      const { parent, files, subject, body } = commit;
      if (branch.refuses(commit)) throw new Problem("The commit was refused.");
      if (parent !== branch.head()) return "moved";
      return { sha: append(files, { subject, body, step: /^Plan-Step: (.*)$/m.exec(body)[1] }) };
    },

    /** Someone else's commit, in which null deletes. That of a `bot` is no edit. */
    push(files: Record<string, string | null>, { by = "alice", bot = false } = {}) {
      const diff = Object.entries(files).map(([name, text]) => `+++ ${name}\n+${text ?? ""}`);
      return append(new Map(Object.entries(files)), { by, bot, diff: diff.join("\n") });
    },
  };
  return branch;
}
