import { expect, test } from "vitest";
import { parse } from "yaml";
import { cli } from "../support/doors.ts";
import { chunks, messageEvents, rawServer } from "../support/model/raw.ts";
import { makeRepo } from "../support/repos.ts";

async function planWith(model: string, events, brief = "Add notes.") {
  const { env, seen } = await rawServer(events);
  const repo = makeRepo({
    ".github/plan-council.yml": `model: ${model}\nprices:\n  ${model}: { input: 1, output: 1 }\n`,
  });
  const { stdout, stderr } = await cli(["plan", brief, "--id", "a"], { cwd: repo.dir, env });
  const status = parse(repo.git("show", "plan/session-a:.plans/session-a/status.yaml"));
  return { said: `${stdout} ${stderr}`.replace(/\s+/g, " "), usage: status.run.usage.planner, seen };
}

test.each([
  ["openai:qwen3", () => chunks([{ content: "{}" }], { prompt_tokens: 2048, completion_tokens: 5 })],
  ["qwen3", () => messageEvents(["{}"], { input_tokens: 2048, output_tokens: 5 })],
])(
  "a step fails when the server of %s drops part of its prompt, and names the window",
  async (model, events) => {
    const { said, usage } = await planWith(model, events, "Add notes, with care. ".repeat(1_000));
    expect(said).toMatch(/about 2048 tokens.*OLLAMA_CONTEXT_LENGTH/);
    expect(usage).toMatchObject({ calls: 1, input: 2048, output: 5 });
  },
);

test("reasoning that is counted apart is billed as output", async () => {
  const counts = { prompt_tokens: 5000, completion_tokens: 10, total_tokens: 9010 };
  const { usage, seen } = await planWith("openai:qwen3", () => chunks([{ content: "{}" }], counts));
  expect(usage.output).toBe(4010 * seen.requests);
});

const MILLION_TOKENS = Array(1_000).fill("more".repeat(1_000));

test.each([
  ["openai:qwen3", () => chunks(MILLION_TOKENS.map((reasoning) => ({ reasoning })))],
  ["qwen3", () => messageEvents(MILLION_TOKENS, {})],
])("a server that ignores the output cap of %s is read only that far", async (model, events) => {
  const { said, usage } = await planWith(model, events);
  expect(said).toContain("ran out of room twice");
  expect(usage.output).toBeGreaterThan(96_000);
  expect(usage.output).toBeLessThan(200_000);
});
