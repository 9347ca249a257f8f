import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { setImmediate } from "node:timers/promises";
import { onTestFinished } from "vitest";

type Events = Iterable<{ type?: string; [field: string]: unknown }>;

/** A server with bad habits: it streams these events to any request, for as long as its client listens. */
export async function rawServer(events: () => Events) {
  const seen = { requests: 0, hungUp: 0 };
  async function* frames() {
    for (const event of events()) {
      yield `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`;
      await setImmediate();
    }
  }
  const server = createServer(async (request, response) => {
    await text(request);
    seen.requests++;
    response.writeHead(200, { "content-type": "text/event-stream" });
    await pipeline(Readable.from(frames()), response).catch(() => seen.hungUp++);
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
export function* chunks(deltas: Iterable<object>, usage?: object): Events {
  for (const delta of deltas) yield { choices: [{ index: 0, delta }] };
  yield { choices: [{ index: 0, delta: {}, finish_reason: "stop" }] };
  if (usage) yield { choices: [], usage };
}

/** A Messages stream. */
export function* messageEvents(texts: Iterable<string>, usage: object): Events {
  yield { type: "message_start", message: { role: "assistant", content: [], usage: { output_tokens: 1 } } };
  yield { type: "content_block_start", index: 0, content_block: { type: "text", text: "" } };
  for (const text of texts)
    yield { type: "content_block_delta", index: 0, delta: { type: "text_delta", text } };
  yield { type: "content_block_stop", index: 0 };
  yield { type: "message_delta", delta: { stop_reason: "end_turn" }, usage };
  yield { type: "message_stop" };
}
