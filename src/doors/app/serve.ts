import { once } from "node:events";
import { setTimeout } from "node:timers/promises";
import { RequestError } from "@octokit/request-error";
import type { Logger, Probot } from "probot";
import { messageOf, UsageProblem } from "../../engine/errors.ts";
import { type Environment, modelFrom, secretsIn } from "../environment.ts";
import { useProxy } from "../proxy.ts";
import { queueDeliveries } from "./deliveries.ts";
import { listenAsWorker, listenForWebhooks, operatorRoutes } from "./http.ts";
import { Installations, probotFor } from "./installations.ts";
import type { Queue } from "./jobs.ts";
import { logTo, openOutput } from "./log.ts";
import { MemoryQueue } from "./memory-queue.ts";
import { Metrics } from "./metrics.ts";
import { makeCacheDir, remove } from "./mirrors.ts";
import { type Role, registrationIn, type Settings, settingsFrom, withDotEnv } from "./settings.ts";
import { serveSetup } from "./setup.ts";
import { scheduleSweeps } from "./sweeps.ts";
import { startThread } from "./thread.ts";

/** Runs the GitHub App until `stopping` aborts, and then lets go of every session. */
export async function serve(given: Environment, role: Role, stopping: AbortSignal): Promise<void> {
  const stopped = once(stopping, "abort");
  const env = await withDotEnv(given);
  await useProxy(env);
  const settings = settingsFrom(env);
  const registration = registrationIn(env, settings);
  const secrets = [...secretsIn(env), registration?.privateKey ?? ""];
  const writeLog = await openOutput(settings);
  const log = logTo(writeLog, settings, secrets);
  if (role !== "all" && !settings.REDIS_URL) {
    throw new UsageProblem(`--role ${role} needs REDIS_URL. Set it, or leave --role out to run one process.`);
  }
  if (!registration) {
    if (role === "worker")
      throw new UsageProblem("APP_ID and PRIVATE_KEY are not set. Give a worker the App's.");
    const server = await serveSetup(env, settings, log);
    await stopped;
    return server.stop();
  }
  // Probot would fall back on a secret that everyone knows.
  if (role !== "worker" && !settings.WEBHOOK_SECRET) {
    throw new UsageProblem("WEBHOOK_SECRET is not set. Set it to the webhook secret in the App's settings.");
  }
  // The thread opens the models. What is wrong with their settings ends the start here.
  if (role !== "web") modelFrom(env, "Set ANTHROPIC_API_KEY.");

  const AppProbot = probotFor(registration, settings, log);
  const installations = new Installations(new AppProbot());
  const self = await ownLogin(installations, log, stopping);

  const toClose: (() => Promise<unknown>)[] = [];
  try {
    const queue = await openQueue(settings, registration.appId, log);
    toClose.push(() => queue.close());
    const cacheDir = await makeCacheDir(settings.PLAN_COUNCIL_CACHE_DIR);
    toClose.push(() => remove(cacheDir));
    const metrics = new Metrics(queue);
    const data = { env, settings, registration, secrets, cacheDir };
    const thread =
      role === "web" ? undefined : await startThread(data, { queue, metrics, writeLog, stopping });
    if (thread) toClose.push(thread.close);
    const routes = operatorRoutes({ queue, thread, stopping }, metrics);
    const app = (probot: Probot): void => queueDeliveries(probot, queue, metrics, self);
    const stopListening = await (role === "worker"
      ? listenAsWorker(settings, log, routes)
      : listenForWebhooks(settings, log, { Probot: AppProbot, app, routes }));
    toClose.push(stopListening);

    if (thread && !stopping.aborted) {
      queue.work(thread.handle);
      scheduleSweeps({ settings, queue, log, stopping });
    }
    await stopped;
    log.info("Stopping: running sessions commit a pause, and go on at the next worker or start.");
    await queue.drain();
  } finally {
    for (const close of toClose.reverse()) await close();
  }
}

async function openQueue(settings: Settings, appId: string, log: Logger): Promise<Queue> {
  const limits = {
    concurrency: settings.PLAN_COUNCIL_CONCURRENCY,
    perInstallation: settings.PLAN_COUNCIL_INSTALLATION_CONCURRENCY,
  };
  if (!settings.REDIS_URL) return new MemoryQueue(limits);
  const { RedisQueue } = await import("./redis-queue.ts");
  const stallMs = Math.round(settings.PLAN_COUNCIL_STALL_SECONDS) * 1_000;
  return RedisQueue.open({
    ...limits,
    url: settings.REDIS_URL,
    prefix: `plan-council:${appId}`,
    stallMs,
    log,
  });
}

/** Credentials that GitHub refuses end the start. An outage does not: deliveries can be queued meanwhile. */
async function ownLogin(
  installations: Installations,
  log: Logger,
  stopping: AbortSignal,
): Promise<() => string | undefined> {
  let login: string | undefined;
  const ask = async (): Promise<void> => {
    login = await installations.login();
  };
  const keepAsking = async (): Promise<void> => {
    while (!login && !stopping.aborted)
      await setTimeout(60_000, undefined, { ref: false })
        .then(ask)
        .catch(() => {});
  };
  await ask().catch((error: unknown) => {
    if (
      error instanceof RequestError &&
      (error.status === 401 || /integration not found/i.test(error.message))
    ) {
      throw new UsageProblem(
        `GitHub does not accept APP_ID with this PRIVATE_KEY. Check both: ${error.message}`,
      );
    }
    log.warn(`Cannot reach GitHub yet: ${messageOf(error)}`);
    void keepAsking();
  });
  return () => login;
}
