import { createHmac, randomInt, randomUUID } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:net";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { execa } from "execa";
import { parse } from "yaml";

const MAIN = fileURLToPath(new URL("../../dist/doors/cli/main.js", import.meta.url));

export const MANIFEST = parse(readFileSync(new URL("../../app.yml", import.meta.url), "utf8"));

const PORTS = 1_000;
let nextPort = randomInt(PORTS);

/** From this worker's own range, below those that the system hands out, so that it stays free until it is used. */
export async function freePort(): Promise<number> {
  const port = 11_000 + PORTS * (Number(process.env.VITEST_POOL_ID ?? 0) % 20) + (nextPort++ % PORTS);
  const server = createServer().listen(port, "127.0.0.1");
  try {
    await once(server, "listening");
  } catch (error) {
    if (error.code === "EADDRINUSE") return freePort();
    throw error;
  }
  await new Promise((resolve) => server.close(resolve));
  return port;
}

/** The limit only catches a hang. */
export async function until<T>(what: string, look: () => T | Promise<T>, limitMs = 100_000): Promise<T> {
  for (const deadline = Date.now() + limitMs; Date.now() < deadline; await setTimeout(50)) {
    const found = await look();
    if (found) return found;
  }
  throw new Error(`Gave up waiting until ${what}.`);
}

/** The variables of a registered App that talks only to the stand-ins. */
export function appEnv({ github, app, model }) {
  return {
    APP_ID: String(app.id),
    PRIVATE_KEY: app.privateKey,
    WEBHOOK_SECRET: app.webhookSecret,
    GITHUB_API_URL: github.url,
    ANTHROPIC_API_KEY: model.apiKey,
    ANTHROPIC_BASE_URL: model.url,
    PLAN_COUNCIL_WRITE_INTERVAL_MS: "0",
  };
}

/** `plan-council serve` as a process, in and with its cache under `dir`. */
export async function spawnApp(dir: string, env: object, args: string[] = [], nodeArgs: string[] = []) {
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const child = execa(process.execPath, [...nodeArgs, MAIN, "serve", ...args], {
    cwd: dir,
    env: {
      PATH: process.env.PATH,
      HOST: "127.0.0.1",
      PORT: String(port),
      LOG_FORMAT: "json",
      PLAN_COUNCIL_CACHE_DIR: dir,
      ...env,
    },
    extendEnv: false,
    reject: false,
    forceKillAfterDelay: false,
  });
  let output = "";
  let ended = false;
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => (output += chunk));
  const exited = child.finally(() => (ended = true));
  const metrics = async () => (await fetch(`${url}/metrics`)).text();

  return {
    url,
    pid: child.pid,
    exited,
    output: () => output,
    logs: () => output.match(/^\{.*\}$/gm)?.map((line) => JSON.parse(line)) ?? [],
    ready: () =>
      until("the App listens", () => {
        if (ended) throw new Error(`The App ended:\n${output}`);
        return output.includes("Listening on");
      }),
    metrics,
    /** The sum of the series whose name and labels match. */
    async metric(series: string) {
      const lines = (await metrics()).split("\n").filter((line) => new RegExp(`^${series}`).test(line));
      return lines.reduce((sum, line) => sum + Number(line.split(" ").at(-1)), 0);
    },
    stop(signal: NodeJS.Signals = "SIGTERM") {
      child.kill(signal);
      return exited;
    },
  };
}

/** The request in which GitHub delivers an event. */
export function delivery(secret: string, name: string, payload: object) {
  const body = JSON.stringify(payload);
  const headers = {
    "content-type": "application/json",
    "x-github-event": name,
    "x-github-delivery": randomUUID(),
    "x-hub-signature-256": `sha256=${createHmac("sha256", secret).update(body).digest("hex")}`,
  };
  return { method: "POST", headers, body };
}

/** A Redis of its own, which keeps nothing on disk. */
export async function startRedis(dir: string, port?: number) {
  port ??= await freePort();
  const child = execa("redis-server", ["--port", String(port), "--bind", "127.0.0.1", "--save", ""], {
    cwd: dir,
    reject: false,
  });
  let output = "";
  child.stdout.on("data", (chunk) => (output += chunk));
  await until("Redis is ready", () => output.includes("Ready to accept connections"));
  return {
    port,
    url: `redis://127.0.0.1:${port}`,
    /** It keeps its connections and answers nothing, as behind a broken network. */
    freeze: () => child.kill("SIGSTOP"),
    async stop() {
      child.kill("SIGKILL");
      await child;
    },
  };
}
