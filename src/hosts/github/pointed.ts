import { attachmentAt } from "../../adapters/github/attachments.ts";
import { readLinked } from "../../adapters/github/linked.ts";
import { markerOf, repeatsPlan } from "../../adapters/github/markers.ts";
import type { Linked, Pointed, Unseen } from "../../protocols/pointed.ts";
import { type Pointer, pointersIn } from "../../text/index.ts";
import type { Host } from "./host.ts";
import { remarkOf, remarksAt } from "./remarks.ts";

const MOST_LINKED = 5;
const MOST_IMAGES = 5;

const ISSUE_PATH = /^\/([\w-]+\/[\w.-]+)\/(?:issues|pull)\/([1-9]\d{0,8})(?:\/|$)/;
const UPLOAD_PATH = /^\/(?:user-attachments|[\w-]+\/[\w.-]+\/(?:files|assets))\//;

/** Follows what the texts on issue `number` point to, one hop, as it stood at a time. The first texts have first claim. */
export async function pointedTo(
  host: Host,
  texts: readonly string[],
  number: number,
  at: string,
): Promise<Pointed> {
  const { owner, repo } = host.repository.github.repo;
  const { htmlUrl } = await host.repository.about();
  const pointed: Pointed = { linked: [], images: [], unseen: [] };
  const met = new Set([`#${number}`]);
  let asked = 0;

  async function follow(what: string, target: Target): Promise<Unseen["why"] | undefined> {
    if (target.kind === "upload") return "attachment";
    if (target.kind === "image") {
      if (!attachmentAt(what, htmlUrl)) return "elsewhere";
      if (pointed.images.length === MOST_IMAGES) return "limit";
      pointed.images.push(what);
      return undefined;
    }
    if (target.repo) return "elsewhere";
    if (asked++ >= MOST_LINKED) return "limit";
    const linked = await linkedAt(host, target.number, at);
    if (typeof linked === "string") return linked;
    pointed.linked.push(linked);
    return undefined;
  }

  for (const text of texts) {
    for (const target of targetsIn(text, htmlUrl, `${owner}/${repo}`)) {
      const what = nameOf(target);
      if (met.has(what)) continue;
      met.add(what);
      const why = await follow(what, target);
      if (why) pointed.unseen.push({ what, why });
    }
  }
  // Their own pictures are a second hop, but may be just what a linked design is about.
  for (const { description, comments } of pointed.linked) {
    const targets = [description, ...comments].flatMap(({ text }) => targetsIn(text, htmlUrl, ""));
    for (const what of targets.flatMap((target) => (target.kind === "mention" ? [] : nameOf(target)))) {
      if (!met.has(what)) pointed.unseen.push({ what, why: "attachment" });
      met.add(what);
    }
  }
  return pointed;
}

type Target =
  Extract<Pointer, { kind: "mention" }> | { kind: "image"; url: string } | { kind: "upload"; url: string };

/** An address's query may be a signature. */
const nameOf = (target: Target): string =>
  target.kind === "mention" ? `${target.repo ?? ""}#${target.number}` : target.url.replace(/[?#].*/s, "");

/** An ordinary link to the web is no part of a request. A mention of the repository `home` loses its name. */
function targetsIn(text: string, site: string, home: string): Target[] {
  const mention = (repo: string | undefined, number: number): Target => ({
    kind: "mention",
    repo: repo?.toLowerCase() === home.toLowerCase() ? undefined : repo,
    number,
  });
  return pointersIn(text).flatMap((pointer): Target | [] => {
    if (pointer.kind === "mention") return mention(pointer.repo, pointer.number);
    if (pointer.kind === "image") return { kind: "image", url: pointer.url };
    const url = URL.canParse(pointer.url) ? new URL(pointer.url) : undefined;
    if (url?.origin !== new URL(site).origin) return [];
    const [, repo, number] = ISSUE_PATH.exec(url.pathname) ?? [];
    if (number) return mention(repo, Number(number));
    return UPLOAD_PATH.test(url.pathname) ? { kind: "upload", url: pointer.url } : [];
  });
}

async function linkedAt(host: Host, number: number, at: string): Promise<Linked | Unseen["why"]> {
  const found = await readLinked(host.repository, number, at);
  if (!found || found.description.at > at) return "missing";
  const { kind, title, state, description, earlier } = found;
  // What we wrote may quote a file that has been hidden since. Plans reach a model from the repository.
  if (markerOf(description.body) || repeatsPlan(description.body)) return "ours";
  if ((description.editedAt ?? "") > at) return "edited";
  const { comments, edited } = await remarksAt(host, found.comments, at);
  return {
    number,
    kind,
    title,
    state,
    description: await remarkOf(host, description.user, description.body),
    comments,
    leftOut: earlier + edited,
  };
}
