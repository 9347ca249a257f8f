import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { type Logger, type Probot, Server } from "probot";
import { messageOf, UsageProblem } from "../../engine/errors.ts";
import type { Queue } from "./jobs.ts";
import type { Metrics } from "./metrics.ts";
import type { Settings } from "./settings.ts";
import type { Thread } from "./thread.ts";

/** GitHub sends no delivery over 25 MB. */
const MOST_BYTES = 25 * 2 ** 20;

/** True if it has answered. */
type Route = (request: IncomingMessage, response: ServerResponse) => Promise<boolean>;

type Stop = () => Promise<void>;

type Watched = { queue: Queue; thread: Thread | undefined; stopping: AbortSignal };

async function healthOf({ queue, thread, stopping }: Watched): Promise<string> {
  if (stopping.aborted) return "stopping";
  if (thread?.isStuck()) return "the jobs' thread does not answer";
  return queue.waiting("chores").then(
    () => "ok",
    () => "Redis is unreachable",
  );
}

/** /healthz and /metrics, which every role serves. */
export function operatorRoutes(watched: Watched, { registry }: Metrics): Route {
  return async ({ url = "" }, response) => {
    const [path] = url.split("?");
    if (path === "/metrics") {
      const text = await registry.metrics();
      response.writeHead(200, { "content-type": registry.contentType }).end(text);
    } else if (path === "/healthz") {
      const status = await healthOf(watched);
      response.writeHead(status === "ok" ? 200 : 503, { "content-type": "application/json" });
      response.end(JSON.stringify({ status }));
    }
    return response.writableEnded;
  };
}

/** Probot's server, which checks each delivery's signature before `app`'s handlers see it. */
export async function listenForWebhooks(
  settings: Settings,
  log: Logger,
  parts: { Probot: typeof Probot; app(probot: Probot): void; routes: Route },
): Promise<Stop> {
  const server = new Server({
    Probot: parts.Probot,
    host: settings.HOST,
    port: settings.PORT,
    webhookPath: settings.WEBHOOK_PATH,
    webhookProxy: settings.WEBHOOK_PROXY_URL,
    enableStaticFiles: false,
    log,
  });
  await server.load(async (probot, { addHandler }) => {
    parts.app(probot);
    addHandler(parts.routes);
    // Probot's set-up registers "/" as the webhook's address, although its server listens elsewhere.
    const atRoot = await probot.getNodeMiddleware({ path: "/" });
    addHandler((request, response) => request.method === "POST" && atRoot(request, response));
  });
  const http = await server.start().catch((error: unknown) => cannotListen(settings, error));
  http.prependListener("request", limitBody);
  return async () => {
    // A proxy's busy connection may never fall idle.
    const cutOff = setTimeout(() => http.closeAllConnections(), 2_000);
    await server.stop();
    clearTimeout(cutOff);
  };
}

export async function listenAsWorker(settings: Settings, log: Logger, routes: Route): Promise<Stop> {
  const server = createServer(async (request, response) => {
    if (!(await routes(request, response))) response.writeHead(404).end();
  });
  await once(server.listen(settings.PORT, settings.HOST), "listening").catch((error: unknown) =>
    cannotListen(settings, error),
  );
  log.info(`Listening on http://${settings.HOST}:${settings.PORT}`);
  return async () => server.close().closeAllConnections();
}

/** Probot holds a whole body in memory before it can tell whether it is signed. */
function limitBody(request: IncomingMessage): void {
  let bytes = 0;
  // Listening any sooner would start the flow before Probot reads it.
  request.once("resume", () =>
    request.on("data", (chunk: Buffer) => {
      bytes += chunk.length;
      if (bytes > MOST_BYTES) request.destroy();
    }),
  );
}

function cannotListen({ HOST, PORT }: Settings, error: unknown): never {
  const why = error instanceof Error && "code" in error ? error.code : messageOf(error);
  throw new UsageProblem(`Cannot listen on ${HOST}:${PORT} (${why}). Set another HOST or PORT.`);
}
