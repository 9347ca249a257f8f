import { expect, test } from "vitest";
import { parse } from "yaml";
import { ACTION_OUTPUTS, action } from "../support/doors.ts";
import { DEMO_REQUEST, demoScript, panel, playing } from "../support/replies.ts";
import { world } from "../support/world.ts";

test("at full depth, a labelled issue becomes an audited plan, merged with its trail once its choice is accepted", async () => {
  const w = await world({
    respond: playing(),
    issue: { title: "Let short links expire", body: DEMO_REQUEST },
    settings: {
      requiredStatuses: ["plan-council/consensus", "plan-council/audit"],
      requireResolvedThreads: true,
    },
  });
  const held = await action(w, "issues", w.repo.label(w.issue, "needs-plan"));
  expect(held).toMatchObject({ exitCode: 0, outputs: { verdict: "PASS" } });
  expect(held.log).toContain("Session 1: choices.");
  expect(w.pull().merged).toBe(false);
  expect(w.status()).toContain("/plan accept");

  const accept = w.repo.comment(w.pull().number, "/plan accept");
  const { exitCode, log, outputs, summary } = await action(w, "issue_comment", accept);
  expect({ exitCode, log }).toMatchObject({ exitCode: 0 });
  expect(w.model.refused).toEqual([]);

  const pull = w.pull();
  expect(w.repo.pulls).toHaveLength(1);
  expect(pull).toMatchObject({ head: "plan/session-1", merged: true, merge: { method: "merge" } });
  expect(pull.body).toContain("Refs #1");
  expect(w.repo.issues[0].state).toBe("open");
  expect(w.repo.commentsOn(1).map(({ body }) => body)).toEqual([expect.stringContaining("#2")]);
  expect(w.repo.statusesOf(pull.headSha)).toMatchObject({
    "plan-council/consensus": { state: "success" },
    "plan-council/audit": { state: "success" },
  });

  const panelFiles = w.repo
    .git("ls-tree", "--name-only", `main:${w.folder}`)
    .split("\n")
    .filter((name) => /^(draft|review|refined)-/.test(name));
  expect(panelFiles).toHaveLength(8);
  for (const name of panelFiles) {
    const [commit, ...later] = w.repo
      .git("log", "--format=%H", "main", "--", `${w.folder}/${name}`)
      .split("\n");
    const touched = w.repo.git("show", "--name-only", "--format=", commit).split("\n");
    expect(later).toEqual([]);
    expect(touched.sort()).toEqual(
      [name, "reasoning.log", "status.yaml"].sort().map((file) => `${w.folder}/${file}`),
    );
  }
  const messages = w.repo
    .git("log", "-z", "--format=%B", "--grep=^Plan-Step:", "main")
    .split("\0")
    .filter(Boolean);
  expect(messages.map((message) => message.includes("[skip ci]"))).toEqual([
    false,
    false,
    ...Array(16).fill(true),
  ]);
  expect(messages.find((message) => message.startsWith("review(data): 2 blockers, 1 concern"))).toContain(
    "Plan-Session: 1\nPlan-Step: review-1/data\nPlan-Persona: data\nPlan-Round: 1\nPlan-Model: claude-sonnet-5-6",
  );
  expect(parse(w.file("status.yaml", "main"))).toMatchObject({
    format: 2,
    state: { phase: "passed" },
    run: { lease: null },
  });

  expect(w.repo.reviewsOn(2).map(({ state }) => state)).toEqual(Array(3).fill("COMMENTED"));
  const threads = w.repo.threadsOn(2);
  expect(threads.map(({ resolved, comments }) => [resolved, comments.length])).toEqual([
    [true, 2],
    [true, 2],
    [true, 2],
    [true, 3],
    [true, 2],
  ]);
  const disputed = threads[3];
  expect(w.repo.git("show", `${disputed.commit}:${disputed.path}`).split("\n")[disputed.line - 1]).toContain(
    "so there is nothing to migrate",
  );

  expect(w.repo.commentsOn(2).map(({ body }) => body)).toEqual([w.status(), "/plan accept"]);
  const posted = [
    pull.body,
    w.status(),
    w.repo.reviewsOn(2)[1].body,
    ...disputed.comments.map(({ body }) => body),
  ];
  const steady = posted
    .join("\n\n")
    .replaceAll(w.github.url, "https://github.example")
    .replace(/[0-9a-f]{40}/g, "SHA")
    .replace(/\$0\.\d\d/g, () => "$0.xx")
    .replace(/\| \d+ \| \d+ \| \d+ \| \$/g, "| … | … | … | $");
  await expect(steady).toMatchFileSnapshot("__snapshots__/pull-request.md");

  expect(Object.keys(outputs)).toEqual(ACTION_OUTPUTS);
  expect(outputs).toMatchObject({
    verdict: "PASS",
    session: "1",
    "pull-request": "2",
    "plan-path": ".plans/session-1/master-plan.md",
  });
  expect(Number(outputs["cost-usd"])).toBeGreaterThan(0);
  expect(summary).toContain("Merged: Let short links expire");
  const written = held.log + held.summary + log + summary;
  expect(written).not.toContain(w.github.token);
  expect(written).not.toContain(w.model.apiKey);
});

test("at quick depth, a labelled issue is merged in one job and five conversations", async () => {
  const w = await world({
    respond: playing(demoScript("quick")),
    issue: { title: "Let short links expire", body: DEMO_REQUEST },
    settings: {
      requiredStatuses: ["plan-council/consensus", "plan-council/audit"],
      requireResolvedThreads: true,
    },
  });
  expect(await action(w, "issues", w.repo.label(w.issue, "needs-plan"))).toMatchObject({
    exitCode: 0,
    outputs: { verdict: "PASS", "plan-path": ".plans/session-1/master-plan.md" },
  });
  expect(w.asked()).toEqual([
    "strategy-1",
    "draft/backend",
    "review-1/testing",
    "refine-1/backend",
    "audit-1",
  ]);
  expect(w.model.refused).toEqual([]);
  expect(w.pull().merged).toBe(true);
  expect(w.lights()).toEqual(["success", "success"]);
  expect(w.repo.threadsOn(2)).toMatchObject([{ resolved: true, comments: { length: 2 } }]);
  expect(w.file("master-plan.md", "main")).toContain("answer 302 with `cache-control: no-store`");
});

test("a missing key fails the job, and the issue is told which secret to add", async () => {
  const w = await world();
  const { exitCode, log } = await action(w, "issues", w.repo.label(1, "needs-plan"), {
    "anthropic-api-key": "",
  });
  expect(exitCode).toBe(1);
  expect(log).toMatch(/^::error::.*ANTHROPIC_API_KEY/);
  expect(w.repo.commentsOn(1)[0].body).toContain("ANTHROPIC_API_KEY");
  expect(w.repo.pulls).toEqual([]);
});

test("a cancelled job lets go of the session, and the next one finishes it at once", async () => {
  const w = await world();
  let cancelled = false;
  w.model.respond = panel({
    review: () => {
      // Every reviewer comes here, but GitHub sends one SIGINT, and a second would end the process.
      if (!cancelled) job.kill("SIGINT");
      cancelled = true;
      return { fault: "stall" };
    },
  });
  const job = action(w, "issues", w.repo.label(1, "needs-plan"));
  await job;
  expect(parse(w.file("status.yaml"))).toMatchObject({ state: { phase: "review" }, run: { lease: null } });
  expect(w.status()).toContain("Interrupted");
  expect(w.lights()).not.toContain("success");

  w.model.respond = panel();
  await action(w, "issues", w.repo.label(1, "needs-plan"));
  expect(w.pull().merged).toBe(true);
});

test("an event that is not ours ends the job quietly", async () => {
  const w = await world();
  expect(await action(w, "push", { ref: "refs/heads/main" })).toMatchObject({ exitCode: 0, outputs: {} });
  expect(w.github.requests).toEqual([]);
});
