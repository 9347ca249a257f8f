import { randomUUID } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";

const PATH = "/user-attachments/assets/";
const SIGNATURE = "?jwt=signed&v=1";

/** Files that were dragged into an issue. As in a private repository, only a signed address serves one. */
export function uploads() {
  const stored = new Map<string, Buffer | { redirect: string }>();
  const requests: IncomingMessage[] = [];
  return {
    requests,
    add(content: Buffer | { redirect: string }): string {
      const path = PATH + randomUUID();
      stored.set(path, content);
      return path;
    },
    /** False for a request that is for something else. */
    serve(request: IncomingMessage, response: ServerResponse): boolean {
      const { url = "" } = request;
      if (!url.startsWith(PATH)) return false;
      requests.push(request);
      const found = url.endsWith(SIGNATURE) && stored.get(url.slice(0, -SIGNATURE.length));
      if (!found) response.writeHead(404).end("Not Found");
      else if ("redirect" in found) response.writeHead(302, { location: found.redirect }).end();
      else response.end(found);
      return true;
    },
  };
}

/** Only the images of a body are modelled. */
export function bodyHtml(body: string | null): string {
  return [...(body ?? "").matchAll(/(?:!\[.*?\]\(|<img .*?src=")([^)"]+)/g)]
    .map(([, url = ""]) => (url.includes(PATH) ? url + SIGNATURE.replace("&", "&amp;") : url))
    .map((source) => `<a href="${source}"><img src="${source}" style="max-width: 100%;"></a>`)
    .join("\n");
}
