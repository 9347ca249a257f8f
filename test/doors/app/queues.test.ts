import { Redis } from "ioredis";
import { pino } from "pino";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { laneOf } from "../../../src/doors/app/jobs.ts";
import { MemoryQueue } from "../../../src/doors/app/memory-queue.ts";
import { RedisQueue } from "../../../src/doors/app/redis-queue.ts";
import { until } from "../../support/app.ts";
import { lacksRedis, testRedis } from "../../support/app-world.ts";

const NO_REDIS = lacksRedis("the queue on BullMQ");
const repository = { owner: "acme", repo: "shop" };
const wake = (installation: number, id: number, to = "continue") => ({
  installation,
  task: { kind: "wake", repository, branch: `plan/session-${id}`, to },
});

const OPEN = {
  "in process": async (limits) => new MemoryQueue(limits),
  "on Redis": async (limits, redis = undefined) =>
    RedisQueue.open({
      ...limits,
      url: (redis ?? (await testRedis())).url,
      prefix: "test",
      stallMs: 10_000,
      log: pino({ level: "silent" }),
    }),
};

for (const [where, open] of Object.entries(OPEN)) {
  /** Its jobs run until the test ends them. */
  async function queueWith(concurrency: number, perInstallation: number) {
    const queue = await open({ concurrency, perInstallation });
    const started: { id: number; to: string; at: number; end(): void }[] = [];
    onTestFinished(async () => {
      const drained = queue.drain();
      const ending = setInterval(() => started.map(({ end }) => end()), 10);
      await drained;
      clearInterval(ending);
      await queue.close();
    });
    return {
      queue,
      started,
      work: () =>
        queue.work(
          ({ task }) =>
            new Promise((end) =>
              started.push({ id: Number(task.branch.split("-")[1]), to: task.to, at: Date.now(), end }),
            ),
        ),
      after: (count: number) =>
        until(`${count} have started`, () => started.length >= count && started.map(({ id }) => id)),
    };
  }

  describe.skipIf(where === "on Redis" && NO_REDIS)(`the queue ${where}`, () => {
    test("lets installations take turns, whoever came first", async () => {
      const { queue, work, started, after } = await queueWith(1, 1);
      for (const id of [11, 12, 13]) await queue.add(wake(1, id));
      for (const id of [21, 22]) await queue.add(wake(2, id));
      work();
      for (let count = 1; count < 5; count++) await after(count).then(() => started.at(-1).end());
      expect(await after(5)).toEqual([11, 21, 12, 22, 13]);
    });

    test("keeps seats free of a busy installation, and chores free of its sessions", async () => {
      const { queue, work, started, after } = await queueWith(3, 2);
      work();
      for (const id of [11, 12, 13, 14]) await queue.add(wake(1, id));
      await after(2);
      await queue.add(wake(2, 21));
      await after(3);
      await queue.add(wake(1, 15, "publish"));
      expect(await after(4)).toEqual([11, 12, 21, 15]);
      started[0].end();
      expect([13, 14]).toContain((await after(5))[4]);
    });

    test("runs one job at a time for a session, and twins that wait as one", async () => {
      const { queue, work, started, after } = await queueWith(4, 4);
      work();
      await queue.add(wake(1, 7));
      await after(1);
      for (const job of [wake(1, 7, "publish"), wake(1, 7, "publish"), wake(1, 8, "publish")])
        await queue.add(job);
      expect(await after(2)).toEqual([7, 8]);
      await until("one waits", async () => (await queue.waiting("chores")) === 1);
      started[0].end();
      expect(await after(3)).toEqual([7, 8, 7]);
      expect(await queue.waiting("chores")).toBe(0);
    });

    test("runs a job again if its twin came while it ran", async () => {
      const { queue, work, started, after } = await queueWith(4, 4);
      work();
      await queue.add(wake(1, 7));
      await after(1);
      await queue.add(wake(1, 7));
      started[0].end();
      expect(await after(2)).toEqual([7, 7]);
    });

    test("holds a job until its time", async () => {
      const { queue, work, started, after } = await queueWith(4, 4);
      const notBefore = Date.now() + 400;
      work();
      await queue.add({ ...wake(1, 7), notBefore });
      await after(1);
      // A timer may fire a millisecond early.
      expect(started[0].at).toBeGreaterThan(notBefore - 5);
    });

    test("spaces an installation's writes, and no other's with them", async () => {
      const { queue } = await queueWith(1, 1);
      const waits = [];
      for (const installation of [1, 1, 2, 1]) waits.push(await queue.bookWrite(installation, 60_000));
      expect(waits.map((ms) => Math.round(ms / 60_000))).toEqual([0, 1, 0, 2]);
    });
  });
}

test("all that concerns one plan shares a lane, and a council on its issue does not", () => {
  const lane = (task) => laneOf({ installation: 1, task: { repository, ...task } });
  const plan = [
    { kind: "labeled", issue: { number: 7 } },
    { kind: "wake", branch: "plan/session-7-2" },
    { kind: "heard", to: "plan", issue: { number: 7, body: null } },
    { kind: "heard", to: "plan", issue: { number: 9, body: "<!-- plan-council:pull:7-2 -->\nRefs #7" } },
  ];
  const council = [
    { kind: "wake", branch: "council/7-1" },
    { kind: "heard", to: "council", issue: { number: 7 } },
  ];
  expect([...new Set([...plan, ...council].map(lane))]).toEqual(["acme/shop plan 7", "acme/shop council 7"]);
});

test.skipIf(NO_REDIS)("the queue drains, though Redis went away just as a worker took a job", async () => {
  const redis = await testRedis();
  const queue = await OPEN["on Redis"]({ concurrency: 1, perInstallation: 1 }, redis);
  await queue.add(wake(1, 11));
  // A worker's first script asks for the job's lane.
  const asking = vi.spyOn(Redis.prototype, "eval").mockImplementationOnce(async () => {
    redis.freeze();
    throw new Error("Command timed out");
  });
  onTestFinished(() => asking.mockRestore());
  const handler = vi.fn();
  queue.work(handler);
  await until("the job is taken", () => asking.mock.calls.length > 0);
  await queue.drain();
  await queue.close();
  expect(handler).not.toHaveBeenCalled();
});
