import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Ajv } from "ajv";
import { execa } from "execa";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { Config, parseConfig } from "../src/config/config.ts";
import { SCHEMAS } from "../src/config/json-schemas.ts";
import { cli } from "./support/doors.ts";
import { tempDir } from "./support/repos.ts";

/** What Ajv, which shares no code with zod, finds wrong under a shipped schema. */
function faults(name: string, value: unknown): string[] {
  const validate = new Ajv({ allErrors: true }).compile(JSON.parse(readFileSync(`schemas/${name}`, "utf8")));
  return validate(value)
    ? []
    : validate.errors.map(({ instancePath, keyword }) => `${instancePath} ${keyword}`);
}

test.each(Object.entries(SCHEMAS))(
  "schemas/%s is current, or else: npm run schemas",
  async (name, schema) => {
    await expect(`${JSON.stringify(schema, null, 2)}\n`).toMatchFileSnapshot(`../schemas/${name}`);
  },
);

test("the demo's plan.json validates, and a damaged one does not", async () => {
  const cwd = join(tempDir(), "demo");
  await cli(["demo", "--dir", cwd]);
  const { stdout } = await execa("git", ["show", "plan/session-demo:.plans/session-demo/plan.json"], { cwd });
  const plan = JSON.parse(stdout);
  expect(faults("plan.schema.json", plan)).toEqual([]);

  plan.steps[0].commands = ["npm test"];
  plan.steps[1].id = "2";
  expect(faults("plan.schema.json", plan)).toEqual(["/steps/0/commands/0 type", "/steps/1/id pattern"]);
});

const EVERY_KEY = `
label: plan me
base: develop
model: claude-sonnet-5-6
models: { auditor: "openai:gpt-5.4" }
fallback_model: claude-opus-5-6
prices: { "openai:gpt-5.4": { input: 2.50, output: 15 } }
research: true
effort: high
depth: full
specialists: [backend, mobile]
custom_specialists: { mobile: The iOS app }
max_rounds: 3
max_audits: 2
budget_usd: 2.50
daily_budget_usd: 20
merge: manual
signoff: true
check: full
handoff: { label: agent, assignee: copilot, next: true }
language: French
instructions: Prefer small steps.
exclude: [/secrets]
allowed_bots: [renovate]
report_on_all_prs: true
`;

test("a config with every key validates", () => {
  expect(Object.keys(parse(EVERY_KEY))).toEqual(Object.keys(Config.shape));
  expect(parseConfig("c.yml", EVERY_KEY)).toEqual(parse(EVERY_KEY));
  expect(faults("config.schema.json", parse(EVERY_KEY))).toEqual([]);
});

test("the config that init writes, and each one in the docs, validates and is read", () => {
  const inDocs = readdirSync("docs")
    .filter((name) => name.endsWith(".md"))
    .flatMap((name) => [
      ...readFileSync(`docs/${name}`, "utf8").matchAll(/```yaml\n(# \.github\/plan-council\.yml\n[^`]*)```/g),
    ])
    .map(([, text]) => text);
  expect(inDocs).not.toEqual([]);
  const written = readFileSync("templates/config.yml", "utf8");
  for (const text of [written, written.replace(/^# (?=\w+:)/gm, ""), ...inDocs]) {
    expect(faults("config.schema.json", parse(text)), text).toEqual([]);
    expect(() => parseConfig("c.yml", text)).not.toThrow();
  }
});

test.each([
  "max_round: 3",
  "max_rounds: 6",
  "budget_usd: -1",
  "merge: never",
  "depth: deep",
  "research: maybe",
  "models: { auditer: x }",
  "prices: { x: { input: 1 } }",
  "exclude: { a: b }",
])("an editor flags %j, which a run would refuse", (text) => {
  expect(faults("config.schema.json", parse(text))).toHaveLength(1);
  expect(() => parseConfig("c.yml", text)).toThrow();
});
