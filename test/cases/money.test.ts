import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { cli } from "../support/doors.ts";
import { DEMO_REPO, panel } from "../support/replies.ts";
import { makeRepo } from "../support/repos.ts";
import { hurried, workflow } from "../support/workflow.ts";
import { standInModel, world } from "../support/world.ts";

const sum = (numbers: number[]) => numbers.reduce((total, one) => total + one, 0);

/** What the stand-in billed, at the default model's list price. */
const billed = ({ calls }) =>
  sum(
    calls.map(
      ({ usage: u, hourWrite }) =>
        (u.input * 2 + u.cacheWrite * 2.5 + hourWrite * 1.5 + u.cacheRead * 0.1 + u.output * 10) / 1e6,
    ),
  );
const recorded = (status: string) => sum(Object.values(parse(status).run.usage).map(({ usd }) => usd));

const refuseCommits = (w, when: () => boolean) =>
  w.github.intercept(({ operation }) =>
    operation === "createCommitOnBranch" && when()
      ? {
          status: 200,
          body: { errors: [{ type: "FORBIDDEN", message: "Repository rule violations found" }] },
        }
      : undefined,
  );

test("when GitHub refuses every commit, the status comment keeps the cost until a resume commits it, once", async () => {
  const w = await workflow();
  const relent = refuseCommits(w, () => w.asked().includes("draft/backend"));
  expect((await w.label()).exitCode).toBe(1);
  expect(w.status()).toContain("### Failed");
  expect(w.status()).toContain(`$${billed(w.model).toFixed(2)} of $10.00`);
  await w.say("/plan resume");

  relent();
  const { outputs } = await w.say("/plan resume");
  expect(w.pull().merged).toBe(true);
  expect(recorded(w.file("status.yaml", "main"))).toBeCloseTo(billed(w.model), 4);
  expect(Number(outputs["cost-usd"])).toBeCloseTo(billed(w.model), 3);
  expect(w.status()).not.toContain("unrecorded");
});

test("a commit that lands just as an outage begins is counted once", async () => {
  const w = await world();
  let stage = "before";
  w.github.intercept(async ({ operation, body }, proceed) => {
    const subject = operation === "createCommitOnBranch" ? body.variables.input.message.headline : "";
    if (stage === "before" && subject.startsWith("security")) {
      await proceed();
      stage = "outage";
    }
    if (subject.startsWith("failure")) stage = "after";
    return stage === "outage" ? { status: 502, body: { message: "Bad gateway" } } : undefined;
  });
  await w.label();
  const calls = Object.values(parse(w.file("status.yaml")).run.usage).map((usage) => usage.calls);
  expect([w.asked(), calls]).toEqual([
    ["strategy-1", "security-1"],
    [1, 1],
  ]);
});

describe("a local session", () => {
  async function interrupted(happen: (repo, run) => unknown) {
    const repo = makeRepo(DEMO_REPO);
    const model = await standInModel();
    const run = (...args: string[]) => cli(args, { cwd: repo.dir, model, env: hurried().env });
    let first = true;
    model.respond = panel({
      async security() {
        const now = first;
        first = false;
        if (now) await happen(repo, run);
      },
    });
    const planned = await run("plan", "Write notes", "--id", "a");
    const status = () => repo.git("show", "plan/session-a:.plans/session-a/status.yaml");
    return { repo, model, run, planned, status };
  }

  test("that is stopped while a step runs keeps that step and its cost, and stays stopped", async () => {
    const { model, status } = await interrupted((_, run) => run("stop", "a"));
    expect(parse(status())).toMatchObject({
      state: { phase: "draft" },
      run: { halt: { kind: "stopped" }, lease: null },
    });
    expect(recorded(status())).toBeCloseTo(billed(model), 4);
  });

  test("that another process takes to its end records what the first one paid", async () => {
    const { model, status } = await interrupted((_, run) => run("resume", "a", "--take-over"));
    expect(parse(status()).state.phase).toBe("passed");
    expect(recorded(status())).toBeCloseTo(billed(model), 4);
  });

  test("whose branch is checked out in mid-step counts that step when it goes on", async () => {
    const { repo, model, run, planned, status } = await interrupted(({ git }) =>
      git("switch", "plan/session-a"),
    );
    expect(planned).toMatchObject({ exitCode: 3, stderr: expect.stringContaining("is checked out") });
    repo.git("switch", "main");
    expect((await run("resume", "a")).exitCode).toBe(0);
    expect(recorded(status())).toBeCloseTo(billed(model), 4);
  });
});

test("a deleted base is named, costs nothing more, and a new label starts afresh", async () => {
  const w = await workflow({ config: "base: next" });
  w.repo.git("branch", "next", "main");
  w.model.respond = panel({ "security-1": () => void w.repo.git("branch", "-D", "next") });
  await w.label();
  await w.say("/plan resume");
  expect(w.asked()).toEqual(["strategy-1", "security-1"]);
  expect(w.next()).toContain("the branch `next`, which this plan is for, has been deleted");

  w.repo.push({ files: { ".github/plan-council.yml": null } });
  w.model.respond = panel();
  await w.label();
  expect(w.pull()).toMatchObject({ head: "plan/session-1-2", base: "main", merged: true });
});
