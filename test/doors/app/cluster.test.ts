import { describe, expect, test } from "vitest";
import { until } from "../../support/app.ts";
import { appWorld, gate, lacksRedis, testRedis } from "../../support/app-world.ts";
import { objection, panel } from "../../support/replies.ts";

const NO_REDIS = lacksRedis("the App with a web process and workers, one of them killed");

describe.skipIf(NO_REDIS)("on Redis", () => {
  test("20 sessions merge exactly once, though each delivery comes twice and a worker is killed", {
    timeout: 300_000,
  }, async () => {
    const held = gate();
    // An empty review is not posted, so it could not show up twice.
    const objecting = async (_, reply) => {
      await held.scene();
      return { reply: { ...reply, objections: [objection(reply.plans[0].author, "concern")] } };
    };
    const { start, addRepo, github, model } = await appWorld({ respond: panel({ review: objecting }) });
    const env = {
      REDIS_URL: (await testRedis()).url,
      PLAN_COUNCIL_CONCURRENCY: "10",
      PLAN_COUNCIL_STALL_SECONDS: "6",
    };
    const [web, doomed, survivor] = await Promise.all([
      start({ ...env, ANTHROPIC_API_KEY: undefined }, ["--role", "web"]),
      start({ ...env, WEBHOOK_SECRET: undefined }, ["--role", "worker"]),
      start({ ...env, WEBHOOK_SECRET: undefined }, ["--role", "worker"]),
    ]);
    const repos = await Promise.all(["north", "east", "south", "west"].map((owner) => addRepo(owner)));
    const labels = repos.flatMap((repo) =>
      Array.from({ length: 5 }, (_, n) =>
        repo.label(repo.openIssue({ title: `Notes ${n}` }).number, "needs-plan"),
      ),
    );
    const answers = await Promise.all(
      [...labels, ...labels].map((payload) => web.deliver("issues", payload)),
    );
    expect(new Set(answers)).toEqual(new Set([200]));

    // No session gets past its reviews before the kill, which finds the others wherever they are.
    await until("the doomed worker is in mid-session", () => doomed.output().includes("draft("));
    expect(await doomed.metric('plan_council_jobs_running{pool="sessions"}')).toBeGreaterThan(0);
    await doomed.stop("SIGKILL");
    held.open();
    const pulls = () => repos.flatMap((repo) => repo.pulls);
    await until("all are merged", () => pulls().filter(({ merged }) => merged).length >= 20, 280_000);
    await until(
      "the last has said so",
      async () => (await survivor.metric("plan_council_jobs_running")) === 0,
    );

    expect(pulls()).toHaveLength(20);
    expect(
      github.requests.filter(({ operation, status }) => operation === "pulls.merge" && status === 200),
    ).toHaveLength(20);
    for (const repo of repos) {
      expect(repo.git("ls-tree", "--name-only", "main:.plans").split("\n")).toHaveLength(5);
      for (const { head, number } of repo.pulls) {
        const steps = repo.git("log", "--format=%(trailers:key=Plan-Step,valueonly)", head).split(/\n+/);
        const work = steps.filter((step) => step !== "resume");
        expect(work).toEqual([...new Set(work)]);
        expect(repo.commentsOn(number)).toHaveLength(1);
        expect(repo.reviewsOn(number)).toHaveLength(2);
      }
      for (const { number } of repo.issues) expect(repo.commentsOn(number)).toHaveLength(1);
    }
    expect(survivor.output()).toContain("resume: take over");
    expect([...web.errors(), ...survivor.errors(), ...model.refused]).toEqual([]);
  });

  test("a worker that is told to stop hands its session to another", async () => {
    const held = gate();
    const { start, label, merged, subjects } = await appWorld({ respond: panel({ security: held.scene }) });
    const env = { REDIS_URL: (await testRedis()).url };
    const leaving = await start(env);
    await leaving.deliver("issues", label());
    await held.reached();
    await start(env, ["--role", "worker"]);
    expect((await leaving.stop()).exitCode).toBe(0);
    held.open();
    await merged();
    expect(subjects()).toContain("pause: security-1");
  });

  test("while Redis is away, health and deliveries fail; it recovers by itself, and can stop without it", async () => {
    const { start, label, merged } = await appWorld();
    const redis = await testRedis();
    const server = await start({ REDIS_URL: redis.url });
    const health = async () => (await fetch(`${server.url}/healthz`)).status;
    const payload = label();
    await redis.stop();
    expect([await health(), await server.deliver("issues", payload)]).toEqual([503, 500]);

    const again = await testRedis(redis.port);
    await until("it is healthy", async () => (await health()) === 200);
    expect(await server.deliver("issues", payload)).toBe(200);
    await merged();
    await again.stop();
    expect((await server.stop()).exitCode).toBe(0);
  });

  test("a worker commits its pause and stops, though it has not noticed that Redis is gone", async () => {
    const held = gate();
    const { start, label, subjects } = await appWorld({ respond: panel({ security: held.scene }) });
    const redis = await testRedis();
    const server = await start({ REDIS_URL: redis.url });
    await server.deliver("issues", label());
    await held.reached();
    redis.freeze();
    expect((await server.stop()).exitCode).toBe(0);
    expect(subjects()).toContain("pause: security-1");
  });
});
