import fc from "fast-check";
import { expect, test } from "vitest";
import { costOf, listPrice, usageOf } from "../../../src/adapters/models/prices.ts";
import { answerAll, DONE, READ, send, sendFor, standIn } from "./harness.ts";

const MILLION_EACH = { input: 1e6, cacheWrite: 1e6, cacheRead: 1e6, output: 1e6 };

test("each kind of token has its price, and the uncached cost prices the whole prompt as input", () => {
  expect(usageOf(listPrice("claude-sonnet-5-6"), MILLION_EACH)).toEqual({
    calls: 1,
    ...MILLION_EACH,
    usd: 2 + 2.5 + 0.1 + 10,
    uncachedUsd: 3 * 2 + 10,
  });
});

test.each([
  "claude-haiku-4-5-20251001",
  "claude-haiku-4-5@20251001",
  "claude-haiku-4-5-latest",
  "bedrock:arn:aws:bedrock:us-east-1:123456789012:inference-profile/us.anthropic.claude-haiku-4-5-20251001-v1:0",
  "us.anthropic.claude-haiku-4-5-20251001-v1:0",
])("%s is priced as the model it pins", (model) => {
  expect(costOf(listPrice(model), MILLION_EACH)).toBe(costOf(listPrice("claude-haiku-4-5"), MILLION_EACH));
});

test.each([
  "claude-mythos-5-2",
  "claude-sonnet-5-7",
  "constructor",
  "openai:claude-haiku-5-5",
  "dear-claude-haiku-5-5",
])("%s counts as the dearest known", (model) => {
  expect(costOf(listPrice(model), MILLION_EACH)).toBe(10 + 12.5 + 1 + 50);
});

test.each([
  ["bedrock:us.anthropic.claude-sonnet-4-5-20250929-v1:0", 3, 15],
  ["bedrock:global.anthropic.claude-opus-4-5-20251101-v1:0", 5, 25],
  ["bedrock:eu.anthropic.claude-sonnet-4-20250514-v1:0", 3, 15],
  ["vertex:claude-opus-4-1@20250805", 15, 75],
  ["vertex:claude-opus-4-6@default", 5, 25],
  ["anthropic/claude-sonnet-4.5", 3, 15],
])("%s has its list price", (model, input, output) =>
  expect(listPrice(model)).toMatchObject({ input, output }),
);

test("Haiku 5.5 costs five times as much once the prompt, cached or not, passes 100,000 tokens", () => {
  const cost = (cacheRead: number) =>
    costOf(listPrice("claude-haiku-5-5"), { input: 0, cacheWrite: 0, cacheRead, output: 1e6 });
  expect(cost(100_001) / cost(100_000)).toBeCloseTo(5);
});

test("the ceiling is never below the cost, even when nothing is read from the cache", async () => {
  const { server, open } = await standIn(() => DONE, { cacheLifetimeMs: 0 });
  const text = fc
    .tuple(fc.string({ unit: "binary" }), fc.nat(3000))
    .map(([unit, times]) => unit.repeat(times));
  const models = fc.constantFrom("claude-sonnet-5-6", "claude-haiku-5-5", "claude-mythos-5-2");
  const limits = fc.integer({ min: 1, max: 20_000 });

  await fc.assert(
    fc.asyncProperty(
      models,
      text,
      text,
      text,
      limits,
      async (model, shared, output, said, maxOutputTokens) => {
        server.respond = ({ turn }) => (turn % 2 === 0 ? { tools: [READ] } : { text: said });
        let chat = open({ model, shared: [shared] });
        for (let turns = 0; turns < 4; turns++) {
          const turn = await send(chat, { maxOutputTokens });
          expect(turn.usage.usd).toBeGreaterThan(0);
          expect(chat.ceiling(maxOutputTokens)).toBeGreaterThanOrEqual(turn.usage.usd);
          if (turn.stop === "tools") chat = answerAll(turn, output);
          if (turn.stop === "done") chat = turn.reply(output);
        }
      },
    ),
    { numRuns: 25 },
  );
});

test("the ceiling tightens once the API has counted the prompt", async () => {
  const { open } = await standIn(() => ({ tools: [READ] }));
  const chat = open();
  expect(answerAll(await sendFor("tools", chat)).ceiling(0)).toBeLessThan(chat.ceiling(0) / 2);
});

test("a search is billed, reserved for, and its pages are handed over", async () => {
  const found = [{ url: "https://example.com/fsync", title: "fsync" }];
  const { server, open } = await standIn(({ searches }) => (searches ? { ...DONE, found } : DONE));
  const chat = open({ search: true });
  const turn = await sendFor("done", chat);

  expect(turn.sources).toEqual(found);
  expect(turn.usage.usd).toBeCloseTo(costOf(listPrice("claude-sonnet-5-6"), server.calls[0].usage) + 0.01, 6);
  expect(chat.ceiling(0)).toBeGreaterThan(5 * open().ceiling(0));
  await sendFor("done", turn.reply("Once more."));
});
