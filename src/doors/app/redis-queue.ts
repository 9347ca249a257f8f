import { randomUUID } from "node:crypto";
import { setTimeout } from "node:timers/promises";
import { type Job as BullJob, Queue as BullQueue, DelayedError, Worker } from "bullmq";
import { Redis } from "ioredis";
import type { Logger } from "probot";
import { messageOf, Problem } from "../../engine/errors.ts";
import { type Handler, type Job, type Limits, POOLS, type Pool, type Queue, ticketOf } from "./jobs.ts";

const COMMAND_TIMEOUT_MS = 5_000;
const DAY_SECONDS = 86_400;
const LOWEST_PRIORITY = 2_097_151;

/** Redis's clock is the one that all workers share. */
const NOW = `local time = redis.call("TIME")
local now = time[1] * 1000 + math.floor(time[2] / 1000)`;

/** Takes or renews a job's lane and its seat among its installation's. Both lapse if the worker dies. */
const HOLD = `${NOW}
local lane, seats, holder, life, most = KEYS[1], KEYS[2], ARGV[1], tonumber(ARGV[2]), tonumber(ARGV[3])
redis.call("ZREMRANGEBYSCORE", seats, 0, now)
local owner = redis.call("GET", lane)
if owner ~= holder and (owner or redis.call("ZCARD", seats) >= most) then return 0 end
redis.call("SET", lane, holder, "PX", life)
redis.call("ZADD", seats, now + life, holder)
redis.call("PEXPIRE", seats, life)
return 1`;

const RELEASE = `if redis.call("GET", KEYS[1]) == ARGV[1] then redis.call("DEL", KEYS[1]) end
redis.call("ZREM", KEYS[2], ARGV[1])`;

const JOIN_BACKLOG = `redis.call("SADD", KEYS[1], ARGV[1])
redis.call("EXPIRE", KEYS[1], ${DAY_SECONDS})
return redis.call("SCARD", KEYS[1])`;

const BOOK_WRITE = `${NOW}
local at = math.max(now, tonumber(redis.call("GET", KEYS[1]) or 0))
redis.call("SET", KEYS[1], at + ARGV[1], "PX", at + ARGV[1] - now)
return at - now`;

/** BullMQ's workers wait for a lost Redis for ever. A job that it never hears of stalls, and is taken again. */
function unlessSilent(answer: Promise<unknown>): Promise<unknown> {
  return Promise.race([answer, setTimeout(COMMAND_TIMEOUT_MS, undefined, { ref: false })]);
}

export interface RedisOptions extends Limits {
  url: string;
  /** Keeps apart the Apps that share a server. */
  prefix: string;
  /** A worker that is silent for this long is taken for dead. */
  stallMs: number;
  log: Logger;
}

/** BullMQ's queues, shared by any number of processes. */
export class RedisQueue implements Queue {
  readonly #options: RedisOptions;
  readonly #redis: Redis;
  readonly #queues: Record<Pool, BullQueue<Job>>;
  #workers: Worker<Job>[] = [];
  readonly #running = new Set<Promise<void>>();

  private constructor(redis: Redis, options: RedisOptions) {
    this.#redis = redis;
    this.#options = options;
    const open = (pool: Pool): BullQueue<Job> =>
      // Its errors are the connection's, which reports them itself.
      new BullQueue<Job>(pool, { connection: redis, prefix: options.prefix }).on("error", () => {});
    this.#queues = { sessions: open("sessions"), chores: open("chores") };
  }

  static async open(options: RedisOptions): Promise<RedisQueue> {
    // While Redis is away a delivery fails at once, and GitHub's list of deliveries says so.
    const redis = new Redis(options.url, {
      lazyConnect: true,
      enableOfflineQueue: false,
      commandTimeout: COMMAND_TIMEOUT_MS,
    });
    let trouble: string | undefined;
    redis.on("error", (error) => {
      trouble = error.message || ("code" in error ? String(error.code) : error.name);
    });
    await redis.connect().catch((error: unknown) => {
      redis.disconnect();
      throw new Problem(`Cannot use Redis (${trouble ?? messageOf(error)}). Start it, or correct REDIS_URL.`);
    });
    redis.on("reconnecting", () =>
      options.log.warn(`Lost Redis (${trouble ?? "it hung up"}); trying again.`),
    );
    const queue = new RedisQueue(redis, options);
    await Promise.all(POOLS.map((pool) => queue.#queues[pool].waitUntilReady()));
    return queue;
  }

  async add(job: Job): Promise<void> {
    const { key: id, pool } = ticketOf(job);
    const backlog = this.#key("backlog", pool, job.installation);
    const delay = Math.max(0, (job.notBefore ?? 0) - Date.now());
    // An installation's nth job goes behind every other's first n - 1, so that they take turns.
    const place = delay > 0 ? 1 : Number(await this.#redis.eval(JOIN_BACKLOG, 1, backlog, id));
    await this.#queues[pool].add(job.task.kind, job, {
      priority: Math.min(place, LOWEST_PRIORITY),
      delay,
      // A twin that runs may have looked before this one's cause, so it is followed by one more run.
      deduplication: { id, keepLastIfActive: true },
      removeOnComplete: true,
      removeOnFail: true,
    });
  }

  work(handler: Handler): void {
    const { url, prefix, concurrency, stallMs, log } = this.#options;
    const run = (job: BullJob<Job>, token?: string): Promise<void> => {
      const running = this.#run(job, token, handler).finally(() => this.#running.delete(running));
      this.#running.add(running);
      return running;
    };
    this.#workers = POOLS.map((pool) =>
      new Worker<Job>(pool, run, {
        connection: { url },
        prefix,
        concurrency,
        lockDuration: stallMs,
        stalledInterval: stallMs / 2,
        maxStalledCount: 3,
      })
        .on("error", (err) => log.debug({ err }, "A worker lost its connection or a lock."))
        .on("failed", (job, err) =>
          log.error({ err, installation: job?.data.installation }, "A job was dropped."),
        ),
    );
  }

  /** Without Redis, a session goes on at the pace of a lone worker. */
  bookWrite(installation: number, intervalMs: number): Promise<number> {
    return this.#redis
      .eval(BOOK_WRITE, 1, this.#key("writes", installation), Math.ceil(intervalMs))
      .then(Number, () => intervalMs);
  }

  async swept(name: string): Promise<number | undefined> {
    return Number(await this.#redis.get(this.#key("swept", name))) || undefined;
  }

  async markSwept(name: string, at: number): Promise<void> {
    await this.#redis.set(this.#key("swept", name), at, "EX", 30 * DAY_SECONDS);
  }

  waiting(pool: Pool): Promise<number> {
    return this.#queues[pool].count();
  }

  async drain(): Promise<void> {
    const closed = Promise.all(this.#workers.map((worker) => worker.close()));
    // A worker closes once Redis has heard how its jobs ended.
    do {
      await Promise.allSettled(this.#running);
      await unlessSilent(closed);
    } while (this.#running.size > 0);
  }

  async close(): Promise<void> {
    await Promise.all(POOLS.map((pool) => this.#queues[pool].close()));
    this.#redis.disconnect();
  }

  async #run(bull: BullJob<Job>, token: string | undefined, handler: Handler): Promise<void> {
    const { stallMs, perInstallation } = this.#options;
    const { job, key, lane, pool } = ticketOf(bull.data);
    const held = [this.#key("lane", lane), this.#key("seats", pool, job.installation), randomUUID()];
    const hold = (): Promise<unknown> =>
      this.#redis.eval(HOLD, 2, ...held, Math.ceil(stallMs), perInstallation).catch(() => 0);

    if (!(await hold())) {
      // It steps aside rather than wait in a seat that another installation could use.
      const waitMs = Math.min(100 * 2 ** bull.attemptsStarted, stallMs / 2) * (0.5 + Math.random() / 2);
      await unlessSilent(bull.moveToDelayed(Date.now() + Math.ceil(waitMs), token));
      throw new DelayedError();
    }
    const renewal = setInterval(hold, stallMs / 3);
    try {
      await handler(job, bull.stalledCounter > 0);
    } finally {
      clearInterval(renewal);
      // Both lapse by themselves if Redis is away.
      await Promise.allSettled([
        this.#redis.eval(RELEASE, 2, ...held),
        this.#redis.srem(this.#key("backlog", pool, job.installation), key),
      ]);
    }
  }

  #key(...parts: (string | number)[]): string {
    return [this.#options.prefix, ...parts].join(":");
  }
}
