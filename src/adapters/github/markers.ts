import { type Unrecorded, unrecordedIn } from "../../engine/spend.ts";
import { commitLine, shorten } from "../../text/index.ts";
import type { Repository, User } from "./repository.ts";

/** GitHub refuses a body over 65,536 characters. */
const MOST_CHARACTERS = 60_000;

const MARKER = /^\s*<!-- plan-council:(\S+) -->/;

/** All that we post starts with a marker, by which we find it again, and never take it for input. */
export function marked(key: string, text: string, wholeAt?: string): string {
  const notice = wholeAt
    ? `*Shortened; the whole text is in [the session's files](${wholeAt}).*`
    : "*Shortened.*";
  return `<!-- plan-council:${key} -->\n${shorten(text, MOST_CHARACTERS, notice)}`;
}

/** The same for an issue or a pull request. */
export function titled(title: string, key: string, text: string): { title: string; body: string } {
  return { title: [...commitLine(title)].slice(0, 200).join(""), body: marked(key, text) };
}

const END = "<!-- plan-council-end -->";
/** Until it is first rewritten, our part of a pull request's body has no end but its own words. */
const OPENING_WORDS = /^.*\nPlan Council is writing a plan.*(\n\nRefs #\d+)?/;

/** A pull request's body with our part replaced, and all that people added kept. Undefined if there is nothing to change. */
export function rewritten(body: string, key: string, text: string): string | undefined {
  const old = body.replaceAll("\r\n", "\n");
  const start = old.indexOf(marked(key, "").trim());
  if (start < 0) return undefined;
  const rest = old.slice(start);
  const own = rest.includes(END) ? rest.slice(0, rest.indexOf(END)) + END : OPENING_WORDS.exec(rest)?.[0];
  const part = marked(key, text).trim();
  if (own === undefined || own.replace(END, "").trim() === part) return undefined;
  return `${old.slice(0, start)}${part}\n\n${END}${rest.slice(own.length)}`;
}

/** Whether a body has our summary of a plan, above which people may have written. */
export const repeatsPlan = (body: string | null | undefined): boolean =>
  /<!-- plan-council:pull:\S+ -->/.test(body ?? "");

export function markerOf(body: string | null | undefined): string | undefined {
  return MARKER.exec(body ?? "")?.[1];
}

export interface Post {
  body?: string | null | undefined;
  user: User | null;
  author_association?: string | undefined;
}

/** Our posts by their marker. Anyone can type one, so an outsider's counts for nothing. */
export async function oursAmong<P extends Post>(
  repository: Repository,
  posts: readonly P[],
): Promise<Map<string, P>> {
  const ours = new Map<string, P>();
  for (const post of posts) {
    const key = markerOf(post.body);
    if (!key || ours.has(key) || !post.user) continue;
    const user = { association: post.author_association, ...post.user };
    if (user.type === "Bot" || (await repository.canWrite(user))) ours.set(key, post);
  }
  return ours;
}

const UNRECORDED = /^.*\r?\n<!-- plan-council-unrecorded:([\w-]+) -->/;

/** A session's comment also keeps what could not be committed, on a hidden line beneath its marker. */
export function keeping(unrecorded: readonly Unrecorded[], text: string): string {
  const data = Buffer.from(JSON.stringify(unrecorded)).toString("base64url");
  return unrecorded.length > 0 ? `<!-- plan-council-unrecorded:${data} -->\n${text}` : text;
}

export async function keptIn(
  repository: Repository,
  posts: readonly Post[],
  key: string,
): Promise<Unrecorded[]> {
  const data = UNRECORDED.exec((await oursAmong(repository, posts)).get(key)?.body ?? "")?.[1];
  return unrecordedIn(data && Buffer.from(data, "base64url").toString());
}
