import { getStreamAsBuffer } from "get-stream";
import { imageDimensionsFromData } from "image-dimensions";
import type { Image } from "../../engine/model.ts";
import { unlessMissing } from "./client.ts";
import type { Repository } from "./repository.ts";

/** What Claude takes: 5 MB once encoded, and 8,000 pixels a side. */
const MOST_BYTES = 3_750_000;
const MOST_PIXELS = 8_000;
const TIMEOUT_MS = 30_000;

const ID = /([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})(?:\.\w+)?$/;
const ON_SITE =
  /^\/(user-attachments\/assets|storage\/user\/\d+\/files|[\w-]+\/[\w.-]+\/assets\/\d+)\/[^/]+$/;
const DOTCOM_STORES = [
  "https://user-images.githubusercontent.com",
  "https://private-user-images.githubusercontent.com",
];

/** The id of an upload to the GitHub that `site` is on. Undefined for any other address. */
export function attachmentAt(address: string, site: string): string | undefined {
  if (!URL.canParse(address)) return undefined;
  const { origin, pathname } = new URL(address);
  const home = new URL(site).origin;
  const ours =
    origin === home
      ? ON_SITE.test(pathname)
      : home === "https://github.com" && DOTCOM_STORES.includes(origin);
  return ours ? ID.exec(pathname)?.[1] : undefined;
}

const RENDERED = `query ($owner: String!, $repo: String!, $number: Int!, $after: String) {
  repository(owner: $owner, name: $repo) {
    issue(number: $number) {
      bodyHTML
      comments(first: 100, after: $after) { pageInfo { hasNextPage endCursor } nodes { bodyHTML } }
    }
  }
}`;

interface RenderedJson {
  repository: {
    issue: {
      bodyHTML: string;
      comments: {
        pageInfo: { hasNextPage: boolean; endCursor: string | null };
        nodes: { bodyHTML: string }[];
      };
    };
  };
}

/** Those of an issue's uploads that can be had, and are images that a model takes. */
export async function imagesOn(
  repository: Repository,
  number: number,
  urls: readonly string[],
  signal: AbortSignal,
): Promise<Image[]> {
  const { htmlUrl } = await repository.about();
  const sources = await sourcesOn(repository, number);
  const images = await Promise.all(
    urls.map(async (url) => {
      const source = sources.get(attachmentAt(url, htmlUrl) ?? "");
      const image = source && (await download(source, signal).catch(() => undefined));
      return image ? { url, ...image } : [];
    }),
  );
  signal.throwIfAborted();
  return images.flat();
}

/** By id. An upload's own address wants a browser's login; the rendered page has one that is signed for a few minutes. */
async function sourcesOn(repository: Repository, number: number): Promise<Map<string, string>> {
  const { github } = repository;
  const { htmlUrl } = await repository.about();
  const sources = new Map<string, string>();
  for (let after: string | null = null; ; ) {
    const answer: RenderedJson | undefined = await unlessMissing(
      github.graphql<RenderedJson>(RENDERED, { ...github.repo, number, after }),
    );
    if (!answer) return sources;
    const { issue }: RenderedJson["repository"] = answer.repository;
    for (const { bodyHTML } of [issue, ...issue.comments.nodes]) {
      for (const [, source = ""] of bodyHTML.matchAll(/<img\b[^<>]*?\ssrc="([^"]+)"/g)) {
        const id = attachmentAt(source, htmlUrl);
        if (id && !sources.has(id)) sources.set(id, source.replaceAll("&amp;", "&"));
      }
    }
    if (!issue.comments.pageInfo.hasNextPage) return sources;
    after = issue.comments.pageInfo.endCursor;
  }
}

/** It sends no token and follows no redirect, so an issue cannot point either at anything else. */
async function download(url: string, signal: AbortSignal): Promise<Omit<Image, "url"> | undefined> {
  const { ok, body } = await fetch(url, {
    redirect: "error",
    signal: AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT_MS)]),
  });
  if (!body) return undefined;
  const bytes = await getStreamAsBuffer(body, { maxBuffer: MOST_BYTES });
  const { type, width = 0, height = 0 } = imageDimensionsFromData(new Uint8Array(bytes)) ?? {};
  if (!ok || !type || type === "avif" || type === "heic" || Math.max(width, height) > MOST_PIXELS)
    return undefined;
  return { type: `image/${type}`, base64: bytes.toString("base64") };
}
