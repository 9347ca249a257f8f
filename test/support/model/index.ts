import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { type Body, Refusal } from "./body.ts";
import { promptCache } from "./cache.ts";
import { API_KEY, anthropic } from "./hosts/anthropic.ts";
import { callOf, type LoggedCall, type Respond } from "./script.ts";
import { type Dialect, sendError, sendStream } from "./wire.ts";

export type { Answer, Call, LoggedCall, Respond } from "./script.ts";

export interface StandInModel {
  url: string;
  apiKey: string;
  respond: Respond;
  /** Every request that reached `respond`, in order of arrival. */
  calls: LoggedCall[];
  /** Why requests were refused, and whatever `respond` threw. */
  refused: string[];
  close(): Promise<void>;
}

/** A model host on the loopback interface: as strict as the real one, and saying what `respond` tells it to. */
export async function startModel(
  respond: Respond,
  {
    cacheLifetimeMs = 5 * 60_000,
    dialect = anthropic(),
  }: { cacheLifetimeMs?: number; dialect?: Dialect } = {},
): Promise<StandInModel> {
  const billFor = promptCache(cacheLifetimeMs);

  async function serve(
    body: Body,
    startedAt: number,
    response: ServerResponse,
    gone: AbortSignal,
  ): Promise<void> {
    const call = callOf(body);
    const usage = { input: 0, cacheWrite: 0, cacheRead: 0, output: 0 };
    const logged: LoggedCall = { ...call, usage, hourWrite: 0, startedAt, endedAt: Number.POSITIVE_INFINITY };
    const bill = billFor(body, startedAt);
    model.calls.push(logged);
    try {
      const answer = await model.respond(call);
      const leftMs = startedAt + (answer.startMs ?? 0) - Date.now();
      if (leftMs > 0) await sleep(leftMs, undefined, { signal: gone });
      gone.throwIfAborted();
      if ("error" in answer) return sendError(dialect, response, answer.error);
      if (answer.found && !call.searches) throw new Error("The script searches, but no search is on offer.");
      Object.assign(usage, bill.usage);
      logged.hourWrite = bill.hourWrite;
      bill.publish();
      await sendStream(dialect, response, answer, logged, gone);
    } finally {
      logged.endedAt = Date.now();
    }
  }

  const server = createServer(async (request, response) => {
    const gone = new AbortController();
    response.on("close", () => gone.abort());
    try {
      if (await dialect.signIn?.(request, response)) return;
      const json = await text(request);
      const startedAt = Date.now();
      await serve(await dialect.accept(request, json), startedAt, response, gone.signal);
    } catch (error) {
      if (gone.signal.aborted) return;
      const { status, type, message } =
        error instanceof Refusal
          ? error
          : new Refusal(error instanceof Error ? error.message : String(error));
      model.refused.push(message);
      sendError(dialect, response, { status, type, message });
    }
  });
  // Closing an idle connection just as a client reuses it would be a fault that no test asked for.
  server.keepAliveTimeout = 0;
  await once(server.listen(0, "127.0.0.1"), "listening");

  const model: StandInModel = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    apiKey: API_KEY,
    respond,
    calls: [],
    refused: [],
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
  return model;
}
