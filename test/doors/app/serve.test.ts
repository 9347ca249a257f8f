import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { until } from "../../support/app.ts";
import { appWorld, gate } from "../../support/app-world.ts";
import { meanwhile, panel } from "../../support/replies.ts";
import { tempDir } from "../../support/repos.ts";

test("a signed label, delivered twice, becomes one merged plan at full depth, and the logs and metrics tell of it", async () => {
  const { start, label, merged, repo, github, app, model, asked } = await appWorld();
  const server = await start({ LOG_LEVEL: "debug" });
  const payload = label();
  expect(await Promise.all([server.deliver("issues", payload), server.deliver("issues", payload)])).toEqual([
    200, 200,
  ]);
  await merged();
  await server.idle();

  expect(repo.pulls).toHaveLength(1);
  expect(repo.pulls[0].merge.by).toBe("plan-council[bot]");
  expect(repo.git("show", "main:.plans/session-1/master-plan.md")).toContain("Write notes");
  expect(asked()).toEqual(expect.arrayContaining(["draft/backend", "draft/testing", "architecture-1"]));
  expect(new Set(asked()).size).toBe(asked().length);
  expect(github.requests.filter(({ status }) => status === 401 || status === 403)).toEqual([]);

  expect(server.errors()).toEqual([]);
  expect(server.logs()).toContainEqual(
    expect.objectContaining({ repository: "acme/shop", session: "1", msg: expect.stringContaining("audit") }),
  );
  for (const secret of [
    app.webhookSecret,
    app.privateKey.split("\n")[1],
    model.apiKey,
    ...app.tokens(),
    "sha256=",
  ]) {
    expect(server.output()).not.toContain(secret);
  }
  expect(await server.metric('plan_council_deliveries_total{event="issues",outcome="queued"}')).toBe(2);
  const { usage } = parse(repo.git("show", "main:.plans/session-1/status.yaml")).run;
  const usd = Object.values(usage).reduce((sum, role) => sum + role.usd, 0);
  expect(await server.metric("plan_council_spent_usd_total")).toBeCloseTo(usd, 6);
  expect(await (await fetch(`${server.url}/healthz`)).json()).toEqual({ status: "ok" });
});

test("with depth: quick in the config, a label becomes a merged plan by one author", async () => {
  const { start, label, merged, repo, asked, lights } = await appWorld({ config: "depth: quick\n" });
  const server = await start();
  await server.deliver("issues", label());
  await merged();
  await server.idle();

  expect(asked()).toEqual(["strategy-1", "draft/backend", "review-1/testing", "audit-1"]);
  expect(repo.git("show", "main:.plans/session-1/master-plan.md")).toContain("Write notes");
  expect(lights()).toEqual(["success", "success"]);
  expect(server.errors()).toEqual([]);
});

test("a session that meets the end of the hourly allowance is queued for when that is over", async () => {
  const { start, label, github, model } = await appWorld({ config: "depth: quick\n" });
  const server = await start();
  model.respond = panel({ strategy: meanwhile(() => github.useUp(["rest"], Date.now() + 20 * 60_000)) });
  await server.deliver("issues", label());
  const failed = () => server.errors().find(({ msg }) => msg.startsWith("The job failed"));
  await until("the job has failed", failed);
  expect(Number(/again in (\d+) s/.exec(failed().msg)?.[1])).toBeGreaterThan(19 * 60);
});

test("a signed comment becomes a council, which takes its decision from later comments", async () => {
  const { start, repo } = await appWorld();
  const server = await start();
  const { number } = repo.openPull({ title: "Cache the list", files: { "src/cache.js": "export {};\n" } });
  await server.deliver("issue_comment", repo.comment(number, "/council Is a cache worth it?"));
  await server.idle();

  const [command, council, ...others] = repo.commentsOn(number);
  expect(command.reactions.map(({ content }) => content)).toEqual(["eyes"]);
  expect(council.body).toContain("/council decide");
  expect(others).toEqual([]);

  await server.deliver("issue_comment", repo.comment(number, "/council decide A"));
  await server.idle();
  expect(repo.git("show", `council/${number}-1:.plans/council-${number}-1/06_decision.md`)).toContain(
    "alice",
  );
  expect(server.errors()).toEqual([]);
});

test("a delivery with a wrong signature is refused, and nothing of it is logged", async () => {
  const { start, label, github } = await appWorld();
  const server = await start();
  expect(await server.deliver("issues", label(), { secret: "development" })).toBe(400);
  await server.idle();
  expect(github.requests.map(({ operation }) => operation)).toEqual(["apps.getAuthenticated"]);
  expect(server.output()).toContain("WEBHOOK_SECRET");
  expect(server.output()).not.toContain("We need notes");
});

test("a body larger than any delivery is cut off, and the server goes on", async () => {
  const { start, repo } = await appWorld();
  const server = await start();
  await expect(server.deliver("ping", repo.event({ zen: "x".repeat(40e6) }))).rejects.toThrow("fetch failed");
  expect(await server.deliver("ping", repo.event({ zen: "x".repeat(1e6) }))).toBe(200);
});

test("a command gets its reaction, and a mistyped one its help, while every seat is taken", async () => {
  const held = gate();
  const { start, label, repo, pull, subjects } = await appWorld({ respond: panel({ security: held.scene }) });
  const server = await start({ PLAN_COUNCIL_CONCURRENCY: "1" });
  await server.deliver("issues", label());
  await held.reached();

  const { number } = pull();
  await server.deliver("issue_comment", repo.comment(number, "/plan stpo"));
  await server.deliver("issue_comment", repo.comment(number, "/plan stop"));
  await until("both are heard", () => {
    const comments = repo.commentsOn(number);
    const reactions = comments.flatMap((comment) => comment.reactions);
    return reactions.length === 2 && comments.some(({ body }) => body.includes("answer:comment"));
  });
  held.open();
  await server.idle();
  expect(subjects().at(-1)).toBe("stop: asked by alice");
});

test("on an Enterprise Server, expired and revoked tokens are renewed in mid-session, for git too", async () => {
  const [first, second] = [gate(), gate()];
  const respond = panel({ security: first.scene, architecture: second.scene });
  const { start, label, merged, github, app, repo, branch } = await appWorld({
    respond,
    enterprise: true,
    // It is renewed at half its life, and the other half must outlast a slow git.
    tokenLifeMs: 12_000,
  });
  const server = await start({
    GITHUB_API_URL: undefined,
    GHE_HOST: new URL(github.url).host,
    GHE_PROTOCOL: "http",
  });
  await server.deliver("issues", label());
  await first.reached();
  await setTimeout(13_000);
  // A commit that the runner did not make is one that it has to fetch.
  repo.push({ branch, files: {}, message: "Nudge CI" });
  const fetches = github.gitRequests.length;
  first.open();
  await second.reached();
  expect(github.gitRequests.length).toBeGreaterThan(fetches);
  expect(github.gitRequests.filter(({ status }) => status !== 200)).toEqual([]);

  for (const token of app.tokens()) github.revoke(token);
  second.open();
  await merged();
  expect(server.errors()).toEqual([]);
});

test("on SIGTERM it lets go of its lease and clears its cache, and the next start finishes the plan", async () => {
  const held = gate();
  const { start, label, merged, repo, branch, asked } = await appWorld({
    respond: panel({ architecture: held.scene }),
  });
  const server = await start();
  await server.deliver("issues", label());
  await held.reached();
  expect((await server.stop()).exitCode).toBe(0);
  expect(parse(repo.git("show", `${branch}:.plans/session-1/status.yaml`)).run).toMatchObject({
    lease: null,
    halt: null,
  });
  expect(readdirSync(server.dir)).toEqual([]);

  held.open();
  await start({ PLAN_COUNCIL_SWEEP_MINUTES: "15" });
  await merged();
  expect(asked().filter((step) => step.startsWith("strategy"))).toHaveLength(1);
});

test("after a crash, the next start waits out the lease and then finishes the plan", async () => {
  const held = gate();
  const { start, label, merged, repo, branch, model } = await appWorld({
    respond: panel({ architecture: held.scene }),
  });
  const crashed = await start();
  await crashed.deliver("issues", label());
  await held.reached();
  await crashed.stop("SIGKILL");
  held.open();

  // The real lease has a quarter of an hour to go.
  const path = ".plans/session-1/status.yaml";
  const expires = new Date(Date.now() + 6_000);
  const status = repo
    .git("show", `${branch}:${path}`)
    .replace(/expires: .*/, `expires: ${expires.toISOString()}`);
  repo.push({ branch, files: { [path]: status } });
  const calls = model.calls.length;
  const server = await start({ PLAN_COUNCIL_SWEEP_MINUTES: "15" }, [], { dir: crashed.dir });
  expect(readdirSync(server.dir)).toEqual([expect.stringContaining(`-${server.pid}-`)]);
  await merged();
  expect(model.calls[calls].startedAt).toBeGreaterThan(expires.getTime());
});

test("a label whose delivery was lost is found by a later sweep", async () => {
  const { start, label, merged } = await appWorld();
  const server = await start({ PLAN_COUNCIL_SWEEP_MINUTES: "0.02" });
  await until("the first sweep is over", () => server.output().includes("Swept."));
  label();
  await merged();
  expect(server.errors()).toEqual([]);
});

test("a job that meets a long rate limit is kept until that ends", async () => {
  const { start, label, github } = await appWorld();
  const server = await start();
  const outage = {
    status: 403,
    body: { message: "API rate limit exceeded" },
    headers: { "retry-after": "3600" },
  };
  github.intercept(({ path }) => (path.startsWith("/repos/") ? outage : undefined));
  await server.deliver("issues", label());
  await until(
    "it waits again",
    async () => server.errors().length > 0 && server.metric("plan_council_jobs_waiting"),
  );
  expect(server.errors()).toMatchObject([
    {
      repository: "acme/shop",
      msg: expect.stringMatching(/^The job failed; trying again in 3[56]\d\d s\.$/),
    },
  ]);
});

test("deliveries are answered while a session never yields, and after a minute of that the health check fails", async () => {
  const { start, label } = await appWorld();
  const ahead = join(tempDir(), "ahead");
  writeFileSync(ahead, "0");
  const nodeArgs = ["stall", "hurry"].map(
    (name) => `--import=${new URL(`../../support/${name}.mjs`, import.meta.url)}`,
  );
  const server = await start({ CLOCK_AHEAD: ahead }, [], { nodeArgs });
  await server.deliver("issues", label());
  await until("the session is busy", () => server.output().includes("Stalled."));
  expect(await server.deliver("issues", label())).toBe(200);
  expect((await fetch(`${server.url}/healthz`)).status).toBe(200);
  writeFileSync(ahead, "61000");
  expect((await fetch(`${server.url}/healthz`)).status).toBe(503);
});
