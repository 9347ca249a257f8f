import { expect, test } from "vitest";
import { modelFrom, secretsIn } from "../../src/doors/environment.ts";
import { cli } from "../support/doors.ts";
import { startWay } from "../support/model/providers.ts";
import { DEMO_REPO, panel } from "../support/replies.ts";
import { makeRepo } from "../support/repos.ts";

const KEY = { ANTHROPIC_API_KEY: "dummy", ANTHROPIC_BASE_URL: "http://127.0.0.1:4010" };
const RULE = { ANTHROPIC_FEDERATION_RULE_ID: "rule" };

test.each([
  [{ ANTHROPIC_API_KEY: " " }, "There is no API key for the model. Set a key."],
  [RULE, "OIDC: set ANTHROPIC_ORGANIZATION_ID"],
  [{ ...RULE, ANTHROPIC_ORGANIZATION_ID: "org" }, "id-token: write"],
  [{ AWS_BEARER_TOKEN_BEDROCK: "dummy" }, "Bedrock: set AWS_REGION"],
  [{ ANTHROPIC_VERTEX_PROJECT_ID: "project" }, "set GOOGLE_APPLICATION_CREDENTIALS"],
  [{ OPENAI_BASE_URL: "localhost:11434" }, "OPENAI_BASE_URL is not an http or https address"],
  [{ ...KEY, PLAN_COUNCIL_MAX_BUDGET_USD: "ten" }, "PLAN_COUNCIL_MAX_BUDGET_USD must be a number of dollars"],
  [{ ...KEY, PLAN_COUNCIL_MAX_BUDGET_USD: "0" }, "above 0"],
  [{ ...KEY, PLAN_COUNCIL_MODELS: "," }, "PLAN_COUNCIL_MODELS must name a model"],
  [{ ...KEY, PLAN_COUNCIL_MODELS: "openai:gpt-5.4" }, "Set OPENAI_API_KEY"],
  [
    { ...KEY, PLAN_COUNCIL_PRICES: "{ openai:x: { input: 1 } }" },
    "PLAN_COUNCIL_PRICES: openai:x.output must be",
  ],
  [{ ...KEY, PLAN_COUNCIL_PRICES: "{" }, "PLAN_COUNCIL_PRICES must give prices for each model"],
])("the environment %j is refused, naming the variable", (env, message) => {
  expect(() => modelFrom(env, "Set a key.")).toThrow(
    expect.objectContaining({ name: "UsageProblem", message: expect.stringContaining(message) }),
  );
});

test("every provider's credential is a secret", () => {
  const names =
    "ANTHROPIC_AUTH_TOKEN OPENAI_API_KEY AWS_BEARER_TOKEN_BEDROCK AWS_SECRET_ACCESS_KEY AWS_SESSION_TOKEN CLOUDSDK_AUTH_ACCESS_TOKEN".split(
      " ",
    );
  expect(secretsIn(Object.fromEntries(names.map((name) => [name, name])))).toEqual(names);
});

const GENERATED = "q7Zk".repeat(8);

test.each([
  ["npm_token", GENERATED, GENERATED],
  ["STRIPE_KEY", GENERATED, GENERATED],
  ["SECRET_KEY_BASE", GENERATED, GENERATED],
  ["GH_PAT", ` ${GENERATED}\n`, GENERATED],
  ["DB_PASS", "hunter22", "hunter22"],
  ["REDIS_URL", "redis://:hunter22@cache:6379", "hunter22"],
  ["ANTHROPIC_CUSTOM_HEADERS", `x-gateway-key: ${GENERATED}`, GENERATED],
])("%s holds a secret", (name, value, secret) => {
  expect(secretsIn({ [name]: value })).toEqual([secret]);
});

test.each([
  ["WEBHOOK_SECRET", "authentication"],
  ["DB_PASSWORD", "your_password"],
  ["OPENAI_API_KEY", "sk-no-key-required"],
  ["PRIVATE_KEY", "/etc/app/key.pem"],
  ["SORT_KEY", "created_at_descending"],
  ["CACHE_KEY", GENERATED],
  ["DATABASE_URL", "postgres://postgres:postgres@db/main"],
  ["PWD", "/home/alice/Project1"],
])("%s=%s is no secret, so ordinary text keeps it", (name, value) => {
  expect(secretsIn({ [name]: value })).toEqual([]);
});

test("a provider's package is loaded only when one of its models is chosen", async () => {
  const ways = ["Anthropic by key", "OpenAI", "Bedrock by token", "Vertex by token"] as const;
  const started = await Promise.all(ways.map((way) => startWay(way, () => ({ stop: "refusal" }))));
  const env = Object.assign({ NODE_DEBUG: "esm" }, ...started.map((way) => way.env));
  const loaded = async (model: string) => {
    const repo = makeRepo({ ".github/plan-council.yml": `model: ${model}` });
    const { stderr } = await cli(["plan", "Write notes", "--repo", repo.dir], { env });
    return ["openai", "bedrock-sdk", "vertex-sdk"].filter((name) =>
      new RegExp(`node_modules/\\S*${name}/`).test(stderr),
    );
  };
  expect(await Promise.all(started.slice(0, 2).map(({ model }) => loaded(model)))).toEqual([[], ["openai"]]);
});

test("the CLI plans with a local server alone, and says that it has no price", async () => {
  const { env, model } = await startWay("a local server", panel());
  const repo = makeRepo(DEMO_REPO);
  repo.commit({ ".github/plan-council.yml": `model: ${model}` });
  const { exitCode, stderr } = await cli(["plan", "Write notes", "--repo", repo.dir], { env });
  expect({ exitCode, stderr }).toEqual({
    exitCode: 0,
    stderr: expect.stringContaining("openai:qwen3:32b has no known price"),
  });
});
