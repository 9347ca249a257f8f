import { once } from "node:events";
import { createServer, type IncomingHttpHeaders } from "node:http";
import type { AddressInfo } from "node:net";
import { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { setImmediate } from "node:timers/promises";
import { onTestFinished } from "vitest";

/** A string is sent as it is. */
type Event = string | { type?: string; [field: string]: unknown };
type Events = Iterable<Event> | AsyncIterable<Event>;

/** An HTTP error, with its body just as some server writes it. */
export class Rejected {
  status: number;
  body: unknown;

  constructor(status: number, body: unknown) {
    this.status = status;
    this.body = body;
  }
}

/** A server with bad habits: it streams what `answer` gives, for as long as its client listens. */
export async function rawServer(answer: (body, headers: IncomingHttpHeaders) => Events | Rejected) {
  const seen = { requests: 0, hungUp: 0, bodies: [] };
  async function* frames(events: Events) {
    for await (const event of events) {
      yield typeof event === "string"
        ? event
        : `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`;
      await setImmediate();
    }
  }
  const server = createServer(async (request, response) => {
    seen.bodies.push(JSON.parse(await text(request)));
    seen.requests++;
    const given = answer(seen.bodies.at(-1), request.headers);
    if (given instanceof Rejected) {
      const plain = typeof given.body === "string";
      response.writeHead(given.status, { "content-type": plain ? "text/plain" : "application/json" });
      return response.end(plain ? given.body : JSON.stringify(given.body));
    }
    response.writeHead(200, { "content-type": "text/event-stream" });
    await pipeline(Readable.from(frames(given)), response).catch(() => seen.hungUp++);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
  });
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { seen, env: { OPENAI_BASE_URL: `${url}/v1`, ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: "raw" } };
}

/** A Chat Completions stream. */
export function* chunks(deltas: Iterable<object>, usage?: object, finish_reason = "stop"): Iterable<Event> {
  for (const delta of deltas) yield { choices: [{ index: 0, delta }] };
  yield { choices: [{ index: 0, delta: {}, finish_reason }] };
  if (usage) yield { choices: [], usage };
}

/** A Messages stream. */
export function* messageEvents(
  texts: Iterable<string>,
  usage: object,
  stop_reason = "end_turn",
): Iterable<Event> {
  yield { type: "message_start", message: { role: "assistant", content: [], usage: { output_tokens: 1 } } };
  yield { type: "content_block_start", index: 0, content_block: { type: "text", text: "" } };
  for (const text of texts)
    yield { type: "content_block_delta", index: 0, delta: { type: "text_delta", text } };
  yield { type: "content_block_stop", index: 0 };
  yield { type: "message_delta", delta: { stop_reason }, usage };
  yield { type: "message_stop" };
}
