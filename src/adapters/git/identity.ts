import type { Git } from "./git.ts";
import { unlessRefused } from "./process.ts";

const FALLBACK = "Plan Council <plan-council@localhost>";

/** Each is "Name <email>". */
export interface Identity {
  author: string;
  committer: string;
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
