import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { z } from "zod";
import type { ChatSetup, Turn } from "../../../src/engine/model.ts";
import { answerAll, DONE, READ, SETUP, send, sendFor, standIn } from "./harness.ts";

const sibling = { task: '<task step="draft-frontend">Draft the frontend plan.</task>' };

test.each([1, 9, 10, 30])("after %i tool calls, each turn reads all of the turn before it", async (count) => {
  const { open } = await standIn(({ turn }) => (turn < 2 ? { tools: Array(count).fill(READ) } : DONE));
  const first = await sendFor("tools", open({ lasting: { blocks: 1, hour: true } }));
  const second = await sendFor("tools", answerAll(first));
  const third = await sendFor("done", answerAll(second));

  expect(first.usage).toMatchObject({ input: 0, cacheRead: 0 });
  expect(second.usage.cacheRead).toBe(first.usage.cacheWrite);
  expect(third.usage.cacheRead).toBe(second.usage.cacheRead + second.usage.cacheWrite);
  expect(third.usage.usd).toBeLessThan(third.usage.uncachedUsd / 2);
});

test("a sibling released at the first one's start pays only for its own task", async () => {
  const { open } = await standIn(() => ({ ...DONE, startMs: 50, takesMs: 100 }));
  let released: Promise<Turn> | undefined;
  await send(open(), { onStart: () => (released = send(open(sibling))) });

  const usage = (await released)?.usage;
  expect(usage?.cacheRead).toBeGreaterThan(3400);
  expect(usage?.cacheWrite).toBeLessThan(30);
});

test("a conversation that shares only the first block reads that much", async () => {
  const { open } = await standIn(() => DONE);
  const lasting = { blocks: 1, hour: false };
  await send(open({ lasting }));
  const { usage } = await send(open({ lasting, shared: SETUP.shared.with(1, "Other drafts.") }));
  expect(usage.cacheRead).toBeGreaterThan(2000);
  expect(usage.cacheRead).toBeLessThan(2200);
});

test("siblings that start together both miss", async () => {
  const { server, open } = await standIn(async () => {
    while (server.calls.length < 2) await sleep(5);
    return DONE;
  });
  const turns = await Promise.all([send(open()), send(open(sibling))]);
  expect(turns.map(({ usage }) => usage.cacheRead)).toEqual([0, 0]);
});

test.each<[string, Partial<ChatSetup>]>([
  ["model", { model: "claude-opus-5-6" }],
  ["tool list", { tools: [] }],
  ["reply schema from outside the session", { reply: z.object({ verdict: z.string() }) }],
  ["system prompt", { system: "You audit plans." }],
  ["effort", { effort: "high" }],
])("another %s misses the cache", async (_what, changes) => {
  const { open } = await standIn(() => DONE);
  await send(open());
  expect((await sendFor("done", open(changes))).usage.cacheRead).toBe(0);
});

test("a prompt under the minimum size is not cached", async () => {
  const { open } = await standIn(() => DONE);
  await send(open({ shared: ["Short."] }));
  const { usage } = await sendFor("done", open({ shared: ["Short."] }));
  expect(usage).toMatchObject({ cacheRead: 0, cacheWrite: 0, usd: usage.uncachedUsd });
});

test("a turn that outlasts the cache's lifetime leaves nothing to read", async () => {
  const { server, open } = await standIn(() => ({ ...DONE, takesMs: 150 }), { cacheLifetimeMs: 100 });
  await send(open());
  server.respond = () => DONE;
  expect((await sendFor("done", open())).usage.cacheRead).toBe(0);
});

test("another of the session's replies reads all that is shared", async () => {
  const { open } = await standIn(() => DONE);
  const replies = { draft: SETUP.reply, audit: z.object({ verdict: z.string() }) };
  await send(open({ replies }));
  expect((await send(open({ replies, reply: replies.audit }))).usage.cacheRead).toBeGreaterThan(3400);
});

test("what is kept for an hour costs twice its price, within the ceiling, and outlasts the rest", async () => {
  const { server, open } = await standIn(() => ({ ...DONE, takesMs: 550 }), { cacheLifetimeMs: 500 });
  const price = { input: 1e6, output: 0, cacheRead: 0 };
  const chat = open({ price, lasting: { blocks: 1, hour: true } });
  const { usage } = await send(chat);
  const { hourWrite } = server.calls[0];
  expect(hourWrite).toBeGreaterThan(2000);
  expect(usage.usd).toBe(2 * hourWrite + 1.25 * (usage.cacheWrite - hourWrite));
  expect(usage.uncachedUsd).toBe(usage.cacheWrite);
  expect(chat.ceiling(0)).toBeGreaterThan(usage.usd);

  server.respond = () => DONE;
  expect((await send(open({ lasting: { blocks: 1, hour: false } }))).usage.cacheRead).toBe(hourWrite);
});
