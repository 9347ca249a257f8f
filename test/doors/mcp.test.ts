import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, onTestFinished, test } from "vitest";
import { gate } from "../support/app-world.ts";
import { cli } from "../support/doors.ts";
import { marking, PLANNING } from "../support/life.ts";
import { DEMO_REPO, panel } from "../support/replies.ts";
import { ISOLATED_GIT_ENV, makeRepo } from "../support/repos.ts";
import { standInModel } from "../support/world.ts";

const MAIN = fileURLToPath(new URL("../../dist/doors/cli/main.js", import.meta.url));
const BRIEF = "I asked for a plan";
const SCENES = { ...PLANNING, check: marking({ path: "NOTES.md", quote: "The notes" }) };

/** The official client, which also holds each result to its tool's output schema. With no model it has no key. */
async function connect({ dir }, model = undefined, more = {}) {
  const key = model && { ANTHROPIC_API_KEY: model.apiKey, ANTHROPIC_BASE_URL: model.url };
  const env = { ...ISOLATED_GIT_ENV, ...key, ...more };
  const client = new Client({ name: "test", version: "1" });
  const strays: unknown[] = [];
  client.onerror = (error) => strays.push(error);
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [MAIN, "mcp"], cwd: dir, env }),
  );
  onTestFinished(() => client.close());
  const { tools } = await client.listTools();
  async function use(name: string, input = {}, options = {}) {
    const result = await client.callTool({ name, arguments: input }, { timeout: 110_000, ...options });
    return result.isError ? { refused: result.content[0].text } : result.structuredContent;
  }
  return { client, tools, use, strays };
}

test("a client starts two plans at once, waits for them, takes a step and checks its uncommitted work", async () => {
  const repo = makeRepo(DEMO_REPO);
  const audit = gate();
  const model = await standInModel(panel({ ...SCENES, audit: audit.scene }));
  const { use, strays } = await connect(repo, model);
  const started = await Promise.all([1, 2].map(() => use("start_plan", { brief: BRIEF })));
  const [id, other] = started.map((one) => one.id);
  expect(id).not.toBe(other);
  await audit.reached(2);
  expect(await use("get_plan", { id, waitSeconds: 0.1 })).toMatchObject({ situation: "running", plan: null });

  // Nothing happens until the gate opens, so the first thing heard is the heartbeat.
  const heard: string[] = [];
  const onprogress = ({ message }) => {
    heard.push(message);
    audit.open();
  };
  const plans = await Promise.all(
    [id, other].map((id) => use("get_plan", { id, waitSeconds: 100 }, { onprogress })),
  );
  expect(plans).toMatchObject(Array(2).fill({ situation: "passed", verdict: "PASS" }));
  expect(heard.join("\n")).toMatch(/audit.*PASS/);
  expect(plans[0].plan).toMatch(/^# Write notes/);
  expect(plans[0].steps.map(({ status }) => status)).toEqual(["ready", "blocked", "ready"]);

  expect((await use("get_step", { id, step: "S-2" })).refused).toContain("S-2 is blocked by S-1");
  const [{ text }] = (await use("get_step", { id, step: "S-1" })).prompts;
  expect(text).toBe(`${(await cli(["prompt", id, "S-1"], { cwd: repo.dir })).stdout}\n`);

  expect((await use("check_work", { id, steps: ["S-1"] })).refused).toContain("changes nothing");
  writeFileSync(join(repo.dir, "NOTES.md"), "The notes\n");
  writeFileSync(join(repo.dir, ".env"), "CANARY=in-the-coal-mine\n");
  expect(await use("check_work", { id, steps: ["S-1"] })).toMatchObject({
    steps: [{ id: "S-1", missing: [] }],
    claims: expect.arrayContaining([expect.objectContaining({ verdict: "met", path: "NOTES.md", line: 1 })]),
  });
  expect(JSON.stringify(model.calls.at(-1).body)).not.toContain("coal-mine");
  expect(repo.git("status", "--porcelain")).toBe("?? .env\n?? NOTES.md");
  const checked = await cli(["check", id, "--uncommitted", "--steps", "S-1", "--files-only"], {
    cwd: repo.dir,
  });
  expect(checked).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining("Every file of S-1 is touched"),
  });

  expect((await use("steer_plan", { id, verb: "overrule", text: "O-9 No." })).refused).toContain("O-9");
  await use("steer_plan", { id, verb: "revise", text: "Date the notes." });
  expect((await use("get_plan", { id, waitSeconds: 100 })).summary).toMatch(/^PASS[\s\S]*Instructed I-1/);
  expect(strays).toEqual([]);
});

test("reading needs no key, and what spends says so", async () => {
  const repo = makeRepo(DEMO_REPO);
  await cli(["plan", BRIEF, "--id", "n"], { cwd: repo.dir, model: await standInModel(panel(SCENES)) });
  const { use, tools } = await connect(repo);
  expect(tools.filter(({ outputSchema }) => outputSchema?.type === "object")).toHaveLength(7);
  expect(tools.flatMap(({ name, annotations }) => (annotations.readOnlyHint ? name : []))).toEqual([
    "list_plans",
    "get_plan",
    "get_step",
    "check_drift",
  ]);
  expect(await use("list_plans")).toMatchObject({ plans: [{ id: "n", standing: "passed" }] });
  expect((await use("get_plan", { id: "n", waitSeconds: 100 })).steps).toHaveLength(3);
  expect((await use("get_step", { id: "n" })).prompts).toMatchObject([
    { steps: ["S-1"] },
    { steps: ["S-3"] },
  ]);
  repo.commit({ "scripts/export.js": null });
  expect(await use("check_drift", { id: "n" })).toMatchObject({ fresh: false, problems: [{ step: "S-3" }] });
  expect((await use("get_plan", { id: "m" })).refused).toContain("Did you mean n?");
  expect((await use("start_plan", { brief: BRIEF })).refused).toContain("in this MCP server's environment");
});

test("a plan pauses when its client leaves, and no client can spend past a budget", async () => {
  const repo = makeRepo(DEMO_REPO);
  const audit = gate();
  const model = await standInModel(panel({ ...SCENES, audit: audit.scene }));
  const first = await connect(repo, model);
  await first.use("start_plan", { brief: BRIEF, id: "n" });
  await audit.reached();
  await first.client.close();
  audit.open();

  const { use } = await connect(repo, model);
  expect(await use("get_plan", { id: "n" })).toMatchObject({ situation: "paused", steps: [] });
  await use("steer_plan", { id: "n", verb: "resume" });
  const { situation, costUsd } = await use("get_plan", { id: "n", waitSeconds: 100 });
  expect(situation).toBe("passed");

  repo.commit({ ".github/plan-council.yml": "budget_usd: 0.0001" });
  await use("start_plan", { brief: BRIEF, id: "poor" });
  expect(await use("get_plan", { id: "poor", waitSeconds: 100 })).toMatchObject({ situation: "budget" });
  expect((await use("steer_plan", { id: "poor", verb: "resume" })).refused).toContain("only a person");

  repo.commit({ ".github/plan-council.yml": `daily_budget_usd: ${(costUsd + 0.00001).toFixed(6)}` });
  writeFileSync(join(repo.dir, "NOTES.md"), "The notes\n");
  const check = () => use("check_work", { id: "n", steps: ["S-1"] });
  expect(await check()).toMatchObject({ result: "passed" });
  expect((await check()).refused).toContain("the daily budget is");
  expect((await use("start_plan", { brief: BRIEF })).refused).toContain("the daily budget is");
});
