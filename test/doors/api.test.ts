import { expect, test } from "vitest";
import { council, plan, steerCouncil, steerPlan, UsageProblem } from "../../src/index.ts";
import { DEMO_REPO, demoScript, panel, playing } from "../support/replies.ts";
import { makeRepo } from "../support/repos.ts";
import { standInModel } from "../support/world.ts";

async function desk(respond = panel()) {
  const { dir, git } = makeRepo(DEMO_REPO);
  const model = await standInModel(respond);
  const env = { ANTHROPIC_API_KEY: model.apiKey, ANTHROPIC_BASE_URL: model.url };
  return { git, model, options: { repo: dir, env } };
}

test("a plan is made on a branch, tells of each commit, and takes an instruction", async () => {
  const { git, options } = await desk();
  const progress = [];
  const report = await plan("Add notes", { ...options, id: "a", onProgress: (one) => progress.push(one) });
  expect(report).toMatchObject({
    session: "a",
    depth: "full",
    verdict: "PASS",
    situation: { kind: "passed" },
  });
  expect(git("show", `${report.branch}:${report.planPath}`)).toContain("S-1");
  expect(progress.flatMap(({ sha }) => sha ?? [])).toEqual(
    git("rev-list", "--reverse", `main..${report.branch}`).split("\n"),
  );
  expect(git("status", "--porcelain", "--branch")).toBe("## main");

  expect(await steerPlan("a", { verb: "revise", text: "Use plain files." }, options)).toMatchObject({
    verdict: "PASS",
    instructions: [{ id: "I-1", text: "Use plain files." }],
  });
});

test("a depth that is asked for outranks the Planner's, until a replan asks for another", async () => {
  const { options } = await desk();
  expect(await plan("Add notes", { ...options, id: "a", depth: "quick" })).toMatchObject({
    depth: "quick",
    verdict: "PASS",
  });
  expect(await steerPlan("a", { verb: "replan", text: "--depth full" }, options)).toMatchObject({
    depth: "full",
    verdict: "PASS",
  });
});

test("aborting pauses a plan, a model's failure is its situation, and it resumes after either", async () => {
  const stop = new AbortController();
  const { model, options } = await desk(panel({ security: () => stop.abort() ?? { fault: "stall" } }));
  const { session, situation } = await plan("Add notes", { ...options, signal: stop.signal });
  expect(situation).toEqual({ kind: "paused" });
  const resume = async () => (await steerPlan(session, { verb: "resume" }, options)).situation.kind;

  model.respond = panel({ audit: () => ({ stop: "refusal" }) });
  expect(await resume()).toBe("failed");
  model.respond = panel();
  expect(await resume()).toBe("passed");
});

test("a council reaches a synthesis, and is decided with no key", async () => {
  const { options } = await desk(playing(demoScript("council")));
  const { id, synthesis, situation } = await council("Should we move to SQLite?", options);
  expect([synthesis.recommendation, situation.kind]).toEqual([expect.any(String), "asking"]);
  const decide = (text: string) => steerCouncil(id, { verb: "decide", text }, { ...options, env: {} });
  await decide("A");
  expect((await decide("D")).situation.kind).toBe("decided");
});

test("a mistake rejects with its fix, and nothing is written or spent", async () => {
  const { git, model, options } = await desk();
  const mistakes = [
    [() => plan(" <!-- hidden --> ", options), "It is empty"],
    [() => plan({ brief: "Add notes" }, options), "Give it as a string"],
    [() => council("?".repeat(100_001), options), "over 100000 characters"],
    [() => plan("Add notes", { ...options, env: {} }), "Set ANTHROPIC_API_KEY"],
    [() => plan("Add notes", { ...options, specialists: ["bakend"] }), "Did you mean backend?"],
    [() => plan("Add notes", { ...options, depth: "deep" }), "Choose auto, quick or full"],
    [() => steerPlan("a", { verb: "decide" }, options), '"revise"'],
    [() => steerCouncil("a", { verb: "stop" }, options), "There is no council a"],
  ];
  for (const [call, fix] of mistakes) {
    const error = await call().catch((thrown) => thrown);
    expect(error).toBeInstanceOf(UsageProblem);
    expect(error.message).toContain(fix);
  }
  expect([git("branch", "--format=%(refname:short)"), model.calls]).toEqual(["main", []]);
});
