import { expect, test } from "vitest";
import { NO_USAGE } from "../../src/engine/budget.ts";
import { newRun, writeStatus } from "../../src/engine/session.ts";
import { Service } from "../../src/hosts/local/service.ts";
import { DEMO_REPO } from "../support/replies.ts";
import { makeRepo } from "../support/repos.ts";
import { world } from "../support/world.ts";

const HOUR_MS = 3_600_000;

function record(folder: string, usd: number, hoursAgo = 1) {
  const at = new Date(Date.now() - hoursAgo * HOUR_MS).toISOString();
  const run = { ...newRun({ id: "label-1", at }, 10), usage: { planner: { ...NO_USAGE, usd } } };
  return { [`.plans/${folder}/status.yaml`]: writeStatus("plan", {}, run) };
}

test("open, merged and abandoned plans and councils count on GitHub, and a fork's do not", async () => {
  const w = await world();
  const plan = (id: number, usd: number, fork = false) =>
    w.repo.openPull({
      title: "Plan",
      branch: `plan/session-${id}`,
      files: record(`session-${id}`, usd),
      fork,
    });
  plan(70, 10);
  w.repo.mergePull(plan(71, 11).number);
  w.repo.closePull(plan(72, 12).number);
  for (const id of [71, 72]) w.repo.git("update-ref", "-d", `refs/heads/plan/session-${id}`);
  plan(73, 100, true);
  w.repo.push({ branch: "council/9-1", files: record("council-9-1", 20, 20) });
  w.repo.push({ branch: "council/9-2", files: record("council-9-2", 100, 25) });
  w.repo.push({ branch: "plan/session-74", files: { "empty.md": "" } });

  await expect(w.label()).rejects.toThrow("have spent $53.00");
  await expect(w.say("/council Is it wise?")).rejects.toThrow("have spent $53.00");
  const said = w.repo.commentsOn(w.issue).map(({ body }) => body);
  expect(said.filter((body) => /Wait until [\d-]+ \d\d:\d\d UTC/.test(body))).toHaveLength(2);
  expect([w.model.calls, w.repo.git("branch", "--list", w.branch, "council/1-*")]).toEqual([[], ""]);

  w.clock.skip(4 * HOUR_MS + 60_000);
  await w.label();
  expect(w.pull().merged).toBe(true);
});

test("an operator's cap outranks the config, and holds back no session that has begun", async () => {
  const env = { PLAN_COUNCIL_MAX_DAILY_BUDGET_USD: "0.01" };
  const w = await world({ env, config: "daily_budget_usd: 1000\nmerge: manual" });
  await w.label();
  await expect(w.say("/council Is it wise?")).rejects.toThrow("PLAN_COUNCIL_MAX_DAILY_BUDGET_USD");

  const calls = w.model.calls.length;
  await w.say("/plan revise Keep it shorter.");
  expect(w.model.calls.length).toBeGreaterThan(calls);
});

test("a day with more pull requests than a page is read to its start, in three requests", async () => {
  const w = await world();
  const { number } = w.repo.openPull({
    title: "Plan",
    branch: "plan/session-70",
    files: record("session-70", 50),
  });
  w.repo.closePull(number);
  w.repo.git("update-ref", "-d", "refs/heads/plan/session-70");
  const [pull] = w.repo.pulls;
  for (let nth = 1; nth <= 100; nth++)
    w.repo.pulls.push({ ...pull, number: number + nth, head: `fix-${nth}` });

  await expect(w.label()).rejects.toThrow("have spent $50.00");
  expect(w.github.requests.filter(({ operation }) => operation === "repository")).toHaveLength(3);
});

test("a clone counts its branches, fetched ones and merged folders, each session once", async () => {
  const repo = makeRepo(DEMO_REPO);
  repo.commit({ ...record("session-a", 10), ...record("session-old", 100, 25) });
  repo.git("branch", "plan/session-a");
  for (const [ref, files] of [
    ["heads/plan/session-b", record("session-b", 15)],
    ["remotes/origin/council/7-1", record("council-7-1", 26)],
  ] as const) {
    repo.git("update-ref", `refs/${ref}`, repo.commit(files));
    repo.git("reset", "--hard", "HEAD~");
  }
  const refs = repo.git("for-each-ref");
  const service = new Service(repo.dir, (await world()).runtime());
  for (const kind of ["plan", "council"])
    await expect(service.start({ kind, text: "Add notes" })).rejects.toThrow("have spent $51.00");
  expect(repo.git("for-each-ref")).toBe(refs);
});
