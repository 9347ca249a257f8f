import { constants, getPriority, setPriority } from "node:os";
import { parentPort, workerData } from "node:worker_threads";
import { createBirpc } from "birpc";
import { modelFrom } from "../environment.ts";
import { useProxy } from "../proxy.ts";
import { Installations, probotFor } from "./installations.ts";
import { logTo } from "./log.ts";
import { Mirrors } from "./mirrors.ts";
import type { MainCalls, ThreadCalls, ThreadData } from "./thread.ts";
import { workerOf } from "./worker.ts";

// When cores are short, deliveries come first. Only on Linux does a thread have a priority, which its git inherits.
if (process.platform === "linux") setPriority(Math.min(getPriority() + 10, constants.priority.PRIORITY_LOW));

const { env, settings, registration, secrets, cacheDir }: ThreadData = workerData;
await useProxy(env);
const stopping = new AbortController();

const main = createBirpc<MainCalls, ThreadCalls>(
  {
    ping() {},
    run: async (job, orphaned) => ({ outcome: await handle(job, orphaned), cacheBytes: mirrors.bytes }),
    stop: () => stopping.abort(),
  },
  {
    post: (data) => parentPort?.postMessage(data),
    on: (hear) => parentPort?.on("message", hear),
    timeout: -1,
  },
);

const log = logTo((line) => void main.log(line), settings, secrets);
const mirrors = new Mirrors(cacheDir, settings.PLAN_COUNCIL_CACHE_MB * 2 ** 20);
const handle = workerOf({
  settings,
  queue: main,
  tally: main,
  installations: new Installations(new (probotFor(registration, settings, log))()),
  mirrors,
  model: modelFrom(env, ""),
  secrets,
  log,
  stopping: stopping.signal,
});
