import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { adopting, NETWORK, stepping } from "../support/drafts.ts";
import { startWay } from "../support/model/providers.ts";
import { BLOCKED, panel } from "../support/replies.ts";
import { world } from "../support/world.ts";

const statusOf = (w) => parse(w.file("status.yaml")).run;
const spent = (w) => Object.values(statusOf(w).usage).reduce((sum, { usd }) => sum + usd, 0);
const modelOf = (w, step: string) =>
  w.repo
    .git("log", "--format=%(trailers:key=Plan-Model,valueonly)", `--grep=^Plan-Step: ${step}`, w.branch)
    .trim();
const FREE = "prices:\n  claude-sonnet-5-6: { input: 0, output: 0 }\n";

/** With an objection to answer and a permission to check, no step is left to code that a model can take. */
const EVERY_ROLE = { ...BLOCKED, draft: stepping({ permissions: NETWORK }), refine: adopting() };

test("each role goes to its own provider, at its own price", async () => {
  const ways = ["OpenAI", "Bedrock by signature", "Vertex by token"] as const;
  const [openai, bedrock, vertex] = await Promise.all(ways.map((way) => startWay(way, panel(EVERY_ROLE))));
  const w = await world({
    env: { ...openai.env, ...bedrock.env, ...vertex.env },
    config: `merge: manual
models: { auditor: ${openai.model}, specialist: ${bedrock.model}, architect: ${vertex.model} }
prices:
  ${openai.model}: { input: 0, output: 10 }`,
  });
  await w.label();

  expect(w.lights()).toEqual(["success", "success"]);
  const phases = ({ server }) => [...new Set(server.calls.map(({ step }) => step.split(/[-/]/)[0]))];
  expect([openai, bedrock, vertex].map(phases)).toEqual([
    ["audit"],
    ["draft", "review", "refine"],
    ["architecture"],
  ]);
  expect(modelOf(w, "audit")).toBe("openai:gpt-5.4");
  expect(statusOf(w).usage.auditor.usd).toBeCloseTo(openai.server.calls[0].usage.output / 1e5, 6);
});

test("every step's schema can be enforced by OpenAI", async () => {
  const { env, model, dialect, server } = await startWay("OpenAI", panel(EVERY_ROLE));
  const w = await world({ env, config: `model: ${model}\nprices: { ${model}: { input: 1, output: 1 } }` });
  await w.label();
  expect(server.refused.join()).not.toContain("schema");
  expect(server.calls.map(({ step }) => step)).toEqual(
    expect.arrayContaining(["refine-1/backend", "specs-1"]),
  );
  expect(w.pull().merged).toBe(true);
  expect(
    dialect.requests
      .flatMap(({ tools }) => tools)
      .filter(({ name, strict }) => /^reply/.test(name) && !strict),
  ).toEqual([]);
});

test.each([
  ["models: { auditor: openai:gpt-5.4 }", {}, /no credentials for openai:gpt-5\.4\. Set OPENAI_API_KEY/],
  ["fallback_model: bedrock:x", {}, /Set AWS_BEARER_TOKEN_BEDROCK/],
  [
    "fallback_model: claude-fable-5-2",
    { PLAN_COUNCIL_MODELS: "claude-haiku-5-5" },
    /Choose from: claude-haiku-5-5/,
  ],
  [
    "model: claude-mythos-5-2\nprices: { claude-mythos-5-2: { input: 0, output: 0 } }",
    { PLAN_COUNCIL_MAX_BUDGET_USD: "5" },
    /no known price.*PLAN_COUNCIL_PRICES/,
  ],
  ["research: true\nmodels: { planner: vertex:claude-opus-5-6 }", {}, /Set models\.planner/],
])("%j is refused on the issue before anything is spent", async (config, env, reason) => {
  const w = await world({ config, env });
  await expect(w.label()).rejects.toThrow(reason);
  expect(w.repo.commentsOn(w.issue)[0].body.replaceAll("\\", "")).toMatch(reason);
  expect([w.model.calls, w.repo.pulls]).toEqual([[], []]);
});

describe("an operator's caps", () => {
  test("give a repository with no config the first model allowed", async () => {
    const w = await world({ env: { PLAN_COUNCIL_MODELS: "Claude-Haiku-5-5, claude-sonnet-5-6" } });
    await w.label();
    expect([...new Set(w.model.calls.map(({ model }) => model))]).toEqual(["claude-haiku-5-5"]);
  });

  test("hold against a large budget, free prices and resuming, until the operator raises them", async () => {
    const env = { PLAN_COUNCIL_MAX_BUDGET_USD: "0.4" };
    const respond = panel({ security: { rationale: "A long thought. ".repeat(4_000) } });
    const w = await world({ env, respond, config: `budget_usd: 1000\n${FREE}` });
    await w.label();
    const calls = w.model.calls.length;
    expect(statusOf(w)).toMatchObject({ budgetUsd: 0.4, halt: { kind: "budget" } });

    await w.label();
    expect(w.model.calls).toHaveLength(calls);
    expect(spent(w)).toBeGreaterThan(0);
    expect(spent(w)).toBeLessThan(0.4);
    expect(w.status().replaceAll("\\", "")).toContain("PLAN_COUNCIL_MAX_BUDGET_USD");

    env.PLAN_COUNCIL_MAX_BUDGET_USD = "5";
    await w.label();
    expect(w.pull().merged).toBe(true);
  });
});

test("a spend limit is met once, never waited for, and never taken to the fallback", async () => {
  const error = {
    status: 429,
    type: "rate_limit_error",
    message: "Limit reached.",
    errorCode: "enforced_spend_limit_reached",
  };
  const w = await world({
    respond: panel({ security: () => ({ error }) }),
    config: "fallback_model: claude-opus-5-6",
  });
  await w.label();
  expect(w.asked()).toEqual(["strategy-1", expect.stringMatching(/^security/)]);
  expect(w.status()).toContain("Add credit or raise the limit");
  expect(w.lights()).not.toContain("success");
});

test("a refusal goes to the fallback, even at another provider, and both calls are billed", async () => {
  const other = await startWay("Vertex by token", panel());
  const w = await world({
    respond: panel({ security: () => ({ stop: "refusal", category: "cyber" }) }),
    env: other.env,
    config: `merge: manual\nfallback_model: ${other.model}`,
  });
  await w.label();
  expect(w.lights()).toEqual(["success", "success"]);
  expect(other.server.calls).toHaveLength(1);
  expect(modelOf(w, "security")).toBe(other.model);
  expect(statusOf(w).usage["security-counsel"].calls).toBe(2);
});

describe("research", () => {
  const NEED = { researchNeeds: ["Whether rename is atomic on NFS."] };
  const PAGE = { url: "https://example.com/nfs_rename?v=4", title: "Renaming on NFS, by @someone" };
  const source = { finding: "It is, within one export.", url: PAGE.url };
  const searching = (w) => w.model.calls.filter(({ searches }) => searches).map(({ step }) => step);

  test("goes on after the server's pause, is billed for its search, and lists the page that it found", async () => {
    let draft = {};
    const strategy = (_call, reply) => {
      draft = reply;
      return { reply: { ...draft, ...NEED } };
    };
    const research = ({ turn }) =>
      turn === 0 ? { stop: "pause_turn", found: [PAGE] } : { reply: { sources: [source], strategy: draft } };
    const w = await world({
      respond: panel({ strategy, "strategy-1:research": research }),
      config: `research: true\nmerge: manual\n${FREE}`,
    });
    await w.label();

    expect(w.model.refused).toEqual([]);
    expect(searching(w)).toEqual(Array(2).fill("strategy-1:research"));
    expect(spent(w)).toBe(0.01);
    expect(w.file("01_strategy.md")).toContain(`(Renaming on NFS, by \`@someone\`, ${PAGE.url})`);
    expect(w.lights()).toEqual(["success", "success"]);
  });

  test("does not start when the budget could not cover it", async () => {
    const w = await world({ respond: panel({ strategy: NEED }), config: "research: true\nbudget_usd: 0.6" });
    await w.label();
    expect(w.asked()).toEqual(["strategy-1"]);
    expect(statusOf(w).halt.kind).toBe("budget");
  });
});
