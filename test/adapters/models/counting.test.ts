import { expect, test, vi } from "vitest";
import { modelFrom } from "../../../src/doors/environment.ts";
import { chunks, messageEvents, rawServer } from "../../support/model/raw.ts";
import { SETUP, send } from "./harness.ts";

const [CHAT, MESSAGES, CLAUDE] = ["openai:qwen3", "qwen3", "claude-sonnet-5-6"];
const REPLY = [{ content: "{}" }];

async function ask(model: string, events, changes = {}) {
  const { env, seen } = await rawServer(() => events);
  const chat = modelFrom(env, "").open({ ...SETUP, model, ...changes });
  return { turn: await send(chat, { maxOutputTokens: 100 }), seen };
}

function* forever<T>(item: T) {
  for (;;) yield item;
}

test.each([
  [CHAT, chunks(REPLY, { prompt_tokens: 1024, completion_tokens: 2 })],
  [MESSAGES, messageEvents(["{}"], { input_tokens: 1024, output_tokens: 2 })],
])(
  "%s fails for good, and is billed, when its server read only part of the prompt",
  async (model, events) => {
    expect((await ask(model, events)).turn).toMatchObject({
      stop: "error",
      retry: false,
      message: expect.stringMatching(/about 1024 tokens.*OLLAMA_CONTEXT_LENGTH.*--ctx-size/),
      usage: { input: 1024, output: 2 },
    });
  },
);

test.each([
  ["no count", CHAT, chunks(REPLY), {}],
  ["no count", MESSAGES, messageEvents(["{}"], {}), {}],
  ["a cache", CHAT, chunks(REPLY, { prompt_tokens: 9, prompt_tokens_details: { cached_tokens: 3500 } }), {}],
  ["a cache", MESSAGES, messageEvents(["{}"], { input_tokens: 9, cache_read_input_tokens: 3500 }), {}],
  ["a low count", CLAUDE, messageEvents(["{}"], { input_tokens: 9 }), {}],
  ["long runs", CHAT, chunks(REPLY, { prompt_tokens: 500 }), { shared: [`a${" ".repeat(20_000)}b`] }],
])("%s is no sign that %s lost part of the prompt", async (_, model, events, changes) => {
  expect((await ask(model, events, changes)).turn.stop).toBe("done");
});

test.each([
  [{ completion_tokens: 10, total_tokens: 4510 }, { output: 510 }],
  [{ completion_tokens: 10, completion_tokens_details: { reasoning_tokens: 500 } }, { output: 510 }],
  [
    { completion_tokens: 60, total_tokens: 4060, completion_tokens_details: { reasoning_tokens: 50 } },
    { output: 60 },
  ],
  [{ completion_tokens: 9000 }, { output: 9000 }],
  [{ cache_creation_input_tokens: 3000 }, { input: 1000, cacheWrite: 3000 }],
  [{ prompt_tokens_details: { cached_tokens: 5000 } }, { input: 4000, cacheRead: 5000 }],
])("the counts %j are billed as %j", async (counts, usage) => {
  expect((await ask(CHAT, chunks(REPLY, { prompt_tokens: 4000, ...counts }))).turn.usage).toMatchObject(
    usage,
  );
});

test("a count that cannot cover the reply gives way to its size", async () => {
  const { turn } = await ask(CLAUDE, messageEvents(["word".repeat(80)], { output_tokens: 1 }));
  expect(turn.usage.output).toBe(80);
});

test("later counts of zero erase nothing", async () => {
  const counted = chunks(REPLY, { prompt_tokens: 4000, completion_tokens: 70 });
  const { turn } = await ask(CHAT, [...counted, { usage: { prompt_tokens: 0, completion_tokens: 0 } }]);
  expect(turn.usage).toMatchObject({ input: 4000, output: 70 });
});

test.each([CHAT, MESSAGES])(
  "%s is billed its prompt for a stream that opens and says nothing",
  async (model) => {
    const { turn } = await ask(model, []);
    expect(turn.stop).toBe("error");
    expect(turn.usage.input).toBeGreaterThan(3400);
  },
);

test.each([
  ["text", CHAT, chunks(forever({ content: "and more" }))],
  ["one-character tokens", CHAT, chunks(forever({ content: "1" }))],
  ["reasoning", CHAT, chunks(forever({ reasoning: "and more" }))],
  ["reasoning_content", CHAT, chunks(forever({ reasoning_content: "and more" }))],
  ["arguments", CHAT, chunks(forever({ tool_calls: [{ index: 0, function: { arguments: "and more" } }] }))],
  ["text", MESSAGES, messageEvents(forever("and more"), {})],
])("endless %s from %s is cut at the cap, billed, and hung up on", async (_, model, events) => {
  const { turn, seen } = await ask(model, events);
  expect(turn.stop).toBe("cut");
  expect(turn.usage.input).toBeGreaterThan(3400);
  expect(turn.usage.output).toBeGreaterThan(100);
  expect(turn.usage.output).toBeLessThan(1000);
  await vi.waitFor(() => expect(seen.hungUp).toBe(1));
});
