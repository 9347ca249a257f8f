import { createServer } from "node:http";
import { json } from "node:stream/consumers";

const TEN_YEARS = 315_360_000;

export function createApp(store) {
  return createServer(async (request, response) => {
    if (request.method === "POST" && request.url === "/links") {
      const body = await json(request).catch(() => null);
      if (!/^https?:\/\/[!-~]+$/.test(body?.url))
        return send(response, 400, { error: "url must be http(s)" });
      const ttl = body.ttlSeconds;
      if (ttl !== undefined && !(Number.isInteger(ttl) && ttl >= 1 && ttl <= TEN_YEARS))
        return send(response, 400, { error: "ttlSeconds must be a whole number, up to ten years" });
      return send(response, 201, { code: store.add(body.url, ttl && Date.now() + ttl * 1000) });
    }

    const link = store.find(request.url.slice(1));
    if (!link) return send(response, 404, { error: "no such link" });
    if (Date.now() >= link.expiresAt) return send(response, 410, { error: "link expired" });
    if (link.expiresAt === undefined) return response.writeHead(301, { location: link.url }).end();
    response.writeHead(302, { location: link.url, "cache-control": "no-store" }).end();
  });
}

function send(response, status, body) {
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
}
