import type { Git } from "./git.ts";
import { unlessRefused } from "./process.ts";

const FALLBACK = "Plan Council <plan-council@localhost>";

/** Each is "Name <email>". */
export interface Identity {
  author: string;
  committer: string;
}

export interface NewCommit extends Identity {
  parent: string;
  message: string;
  /** By path from the repository's top; null deletes. */
  files: ReadonlyMap<string, string | null>;
}

/** fast-import needs a ref to commit to. It is reset before the end, so it is never written. */
const SCRATCH_REF = "refs/plan-council/scratch";

/** Stores a commit with its trees and blobs in one command, and returns its sha. No ref moves. */
export function writeCommit(git: Git, commit: NewCommit): Promise<string> {
  const script = [
    `commit ${SCRATCH_REF}`,
    "mark :1",
    `author ${commit.author} now`,
    `committer ${commit.committer} now`,
    // Git refuses to push a message that holds a NUL.
    data(commit.message.replaceAll("\0", "")),
    `from ${commit.parent}`,
    ...[...commit.files].map(([path, text]) =>
      text === null ? `D ${quote(path)}` : `M 100644 inline ${quote(path)}\n${data(text)}`,
    ),
    "",
    "get-mark :1",
    `reset ${SCRATCH_REF}`,
    "done\n",
  ];
  return git.run(["fast-import", "--quiet", "--done", "--date-format=now"], {
    input: script.join("\n"),
    config: ["core.ignoreCase=false"],
  });
}

export async function identityOf(git: Git): Promise<Identity> {
  const [author, committer] = await Promise.all([
    configured(git, "GIT_AUTHOR_IDENT"),
    configured(git, "GIT_COMMITTER_IDENT"),
  ]);
  return { author: author ?? committer ?? FALLBACK, committer: committer ?? author ?? FALLBACK };
}

async function configured(git: Git, variable: string): Promise<string | undefined> {
  // Otherwise git invents an identity from the login and the host's name.
  const dated = await unlessRefused(git.run(["var", variable], { config: ["user.useConfigOnly=true"] }));
  return dated?.slice(0, dated.lastIndexOf(">") + 1);
}

function data(text: string): string {
  return `data ${Buffer.byteLength(text)}\n${text}`;
}

function quote(path: string): string {
  return `"${path.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"`;
}
