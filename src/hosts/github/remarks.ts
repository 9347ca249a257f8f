import type { Posted } from "../../adapters/github/discussion.ts";
import { markerOf } from "../../adapters/github/markers.ts";
import type { User } from "../../adapters/github/repository.ts";
import type { Remark } from "../../protocols/request.ts";
import type { Host } from "./host.ts";

const MOST_AUTHORS = 50;
/** Writers are among these, unless their membership is private. */
const INSIDERS = ["OWNER", "MEMBER", "COLLABORATOR"];

export async function remarkOf(
  { repository, config }: Host,
  user: User | null,
  text: string | null | undefined,
  lookUp = true,
): Promise<Remark> {
  const maintainer = lookUp && user !== null && (await repository.trusts(user, config.allowed_bots));
  return { by: user?.login ?? "ghost", maintainer, text: text ?? "" };
}

/** The posts as they stood at a time. Later ones, ours and unlisted bots' are left out, and later edits are counted. */
export async function remarksAt(
  host: Host,
  all: readonly (Posted & { place?: string | null })[],
  time: string,
): Promise<{ comments: (Remark & { place: string | null })[]; edited: number }> {
  const posts = all.filter(({ body, at }) => at <= time && !markerOf(body));
  const known = worthLookingUp(posts);
  const comments = [];
  let edited = 0;
  for (const { user, body, editedAt, place = null } of posts) {
    const remark = await remarkOf(host, user, body, user?.type === "Bot" || known.has(user?.login));
    if (user?.type === "Bot" && !remark.maintainer) continue;
    if ((editedAt ?? "") > time) edited++;
    else comments.push({ ...remark, place });
  }
  return { comments, edited };
}

/** Each author's access costs a request. Insiders come first, and then those who had most to say. */
function worthLookingUp(posts: readonly Posted[]): Set<string | undefined> {
  const rank = ({ user }: Posted): number => Number(INSIDERS.includes(user?.association ?? ""));
  const logins = posts
    .toSorted((a, b) => rank(b) - rank(a) || b.body.length - a.body.length)
    .map(({ user }) => user?.login);
  return new Set([...new Set(logins)].slice(0, MOST_AUTHORS));
}
