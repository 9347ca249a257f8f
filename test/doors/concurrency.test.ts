import { expect, test } from "vitest";
import { runtimeFrom } from "../../src/doors/environment.ts";
import { Service } from "../../src/hosts/local/service.ts";
import { plan, steerPlan, UsageProblem } from "../../src/index.ts";
import { until } from "../support/app.ts";
import { gate } from "../support/app-world.ts";
import { cli } from "../support/doors.ts";
import { DEMO_REPO, panel } from "../support/replies.ts";
import { makeRepo } from "../support/repos.ts";
import { standInModel } from "../support/world.ts";

const BRANCH = "plan/session-a";
const REVISE = { verb: "revise", text: "Use plain files." };
const REVISED = { verdict: "PASS", instructions: [{ text: REVISE.text }] };

async function desk() {
  const { dir, git } = makeRepo(DEMO_REPO);
  const model = await standInModel();
  const env = { ANTHROPIC_API_KEY: model.apiKey, ANTHROPIC_BASE_URL: model.url };
  const warnings = [];
  const onProgress = ({ kind, message }) => kind === "warning" && warnings.push(message);
  return {
    git,
    model,
    warnings,
    options: { repo: dir, env, onProgress },
    run: (...args: string[]) => cli(args, { cwd: dir, model }),
    steps: (branch = BRANCH) =>
      git("log", "--reverse", "--format=%(trailers:key=Plan-Step,valueonly)", `main..${branch}`).split(/\n+/),
    /** Starts a session, and keeps that runner alone in its architecture step until `open`. */
    async midway(start: () => unknown) {
      const held = gate();
      model.respond = panel({ architecture: held.scene });
      const first = start();
      await held.reached();
      model.respond = panel();
      return { first, open: held.open };
    },
  };
}

test("the same request, started twice at once, makes two whole sessions", async () => {
  const { options, steps } = await desk();
  const [one, other] = await Promise.all([plan("Add notes", options), plan("Add notes", options)]);
  expect(one.session).not.toBe(other.session);
  expect([one.verdict, other.verdict]).toEqual(["PASS", "PASS"]);
  expect(steps(one.branch).sort()).toEqual(steps(other.branch).sort());
});

test("plans and councils that start at once get an id each", async () => {
  const { options } = await desk();
  const stop = new AbortController();
  const service = new Service(
    options.repo,
    runtimeFrom(options.env, "", { report() {}, signal: stop.signal }),
  );
  const started = await Promise.all(
    ["plan", "council", "plan", "council"].map((kind) => service.start({ kind, text: "Add notes" })),
  );
  stop.abort();
  await Promise.all(started.map((ref) => service.wait(ref)));
  expect(new Set(started.map(({ id }) => id)).size).toBe(4);
});

test("of two starts at once with one id, one is refused and spends nothing", async () => {
  const { git, model, options } = await desk();
  const briefs = ["Add notes", "Add tags"];
  const ends = await Promise.all(
    briefs.map((brief) => plan(brief, { ...options, id: "a" }).catch((error) => error)),
  );
  const winner = ends.findIndex(({ verdict }) => verdict === "PASS");
  expect(ends[1 - winner]).toBeInstanceOf(UsageProblem);
  expect(ends[1 - winner].message).toContain("Session a exists.");
  expect(git("show", `${BRANCH}:.plans/session-a/context.md`)).toContain(briefs[winner]);
  expect(model.calls.filter(({ step }) => step === "strategy-1")).toHaveLength(1);
});

test("a command waits for a live runner in another process, unless it is given up", async () => {
  const { options, warnings, run, steps, midway } = await desk();
  const { first, open } = await midway(() => run("plan", "Add notes", "--id", "a"));
  const patience = new AbortController();
  const dropped = steerPlan("a", { verb: "replan" }, { ...options, signal: patience.signal });
  const revised = steerPlan("a", REVISE, options);
  await until("both wait", () => warnings.length === 2);
  expect(warnings[0]).toBe("Another process is running session a. Waiting for it to rest.");
  patience.abort();
  expect((await dropped).situation.kind).toBe("running");

  open();
  expect(await revised).toMatchObject(REVISED);
  expect((await first).exitCode).toBe(0);
  expect(steps().slice(-6, -4)).toEqual(["audit-1", "revise"]);
  expect(steps()).not.toContain("replan");
});

test("--take-over finishes the session while its runner is still in a step, whose cost is kept", async () => {
  const { options, run, steps, midway } = await desk();
  const { first, open } = await midway(() => plan("Add notes", { ...options, id: "a" }));
  const taken = await run("revise", "a", REVISE.text, "--take-over", "--json");
  expect(JSON.parse(taken.stdout)).toMatchObject(REVISED);

  open();
  const report = await first;
  expect(report).toMatchObject(REVISED);
  expect(steps().at(-1)).toBe("spend");
  expect(report.cost.usd).toBeGreaterThan(JSON.parse(taken.stdout).cost.usd);
});

test("takeOver does the same through the API", async () => {
  const { options, warnings, midway } = await desk();
  const { first, open } = await midway(() => plan("Add notes", { ...options, id: "a" }));
  expect(await steerPlan("a", { ...REVISE, takeOver: true }, options)).toMatchObject(REVISED);
  expect(warnings).toEqual([]);
  open();
  await first;
});

test("nothing waits for a runner that was killed", async () => {
  const { options, warnings, run, midway } = await desk();
  const { first } = await midway(() => run("plan", "Add notes", "--id", "a"));
  first.kill("SIGKILL");
  await first;
  expect(await steerPlan("a", REVISE, options)).toMatchObject(REVISED);
  expect(warnings).toEqual([]);
});

test("nothing waits for a runner of this process that failed and could not let go", async () => {
  const { git, options, midway } = await desk();
  // Aborting cuts short its further tries at the commit.
  const patience = new AbortController();
  const onProgress = ({ kind }) => kind === "warning" && patience.abort();
  const { first, open } = await midway(() =>
    plan("Add notes", { ...options, id: "a", onProgress, signal: patience.signal }),
  );
  git("switch", BRANCH);
  open();
  await expect(first).rejects.toThrow("is checked out");
  git("switch", "main");
  expect(git("show", `${BRANCH}:.plans/session-a/status.yaml`)).toContain("lease:\n");
  expect((await steerPlan("a", { verb: "resume" }, options)).verdict).toBe("PASS");
});

test("stop does not wait, even when the branch moves under it, and the running step is kept", async () => {
  const { git, options, steps, midway } = await desk();
  const { first, open } = await midway(() => plan("Add notes", { ...options, id: "a" }));
  const runtime = runtimeFrom({}, "", { signal: new AbortController().signal, report() {} });
  // A runner reads the time between loading the branch and committing to it.
  let races = 4;
  const now = () => {
    if (races-- > 0)
      git("branch", "--force", BRANCH, git("commit-tree", "-p", BRANCH, "-m", "Nudge", `${BRANCH}^{tree}`));
    return new Date();
  };
  const service = new Service(options.repo, { ...runtime, clock: { ...runtime.clock, now } });
  const { report } = await service.wait(await service.steer({ id: "a", verb: "stop" }));
  expect(report.situation.kind).toBe("stopped");

  open();
  expect((await first).situation.kind).toBe("stopped");
  expect(steps().slice(-2)).toEqual(["stop", "architecture-1"]);
});
