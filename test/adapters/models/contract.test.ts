import { describe, expect, test, vi } from "vitest";
import { z } from "zod";
import { WAYS, type Way } from "../../support/model/providers.ts";
import { answerAll, by, DONE, READ, SETUP, send, sendFor } from "./harness.ts";

const refusing =
  (status: number, message: string, more = {}) =>
  () => ({ error: { status, type: "error", message, ...more } });

describe.each(Object.keys(WAYS) as Way[])("%s", (way) => {
  test("a finished turn gives the reply's text, having sent the whole prompt", async () => {
    const { server, open } = await by(way, () => DONE);
    const onStart = vi.fn();
    const turn = await sendFor("done", open(), { onStart });

    expect(JSON.parse(turn.text)).toEqual({ summary: "Add a queue." });
    expect(onStart).toHaveBeenCalledOnce();
    expect(server.calls).toMatchObject([{ step: SETUP.step, system: SETUP.system, task: SETUP.task }]);
    for (const block of SETUP.shared) expect(server.calls[0].shared.join("")).toContain(block);
  });

  test("a turn is billed at the price given, and never above its ceiling", async () => {
    const { server, open } = await by(way, () => DONE);
    const chat = open({ price: { input: 0, cacheRead: 0, output: 1e6 } });
    const { usage } = await sendFor("done", chat);
    const billed = server.calls[0].usage;

    expect(usage).toMatchObject({ calls: 1, output: billed.output, usd: billed.output });
    expect(usage.input + usage.cacheWrite).toBeGreaterThanOrEqual(billed.input + billed.cacheWrite);
    expect(open().ceiling(8000)).toBeGreaterThan((await sendFor("done", open())).usage.usd);
  });

  test("a second conversation can read the shared prefix from the cache", async () => {
    const { server, open } = await by(way, () => DONE);
    await send(open());
    await send(open({ task: '<task step="draft-frontend">Draft the other plan.</task>' }));
    expect(server.calls[1].usage.cacheRead).toBeGreaterThan(3400);
  });

  test("parallel tool calls are answered, failures included, turn after turn", async () => {
    const other = { name: "read", input: { path: "説明.md" } };
    const { server, open } = await by(way, ({ turn }) => (turn < 2 ? { tools: [READ, other] } : DONE));
    const first = await sendFor("tools", open());
    expect(first.calls).toMatchObject([READ, other]);
    const second = await sendFor("tools", answerAll(first));
    await sendFor("done", answerAll(second, "No such file.", true));

    expect(server.calls[1].toolResults).toEqual(Array(2).fill({ output: "# Readme", failed: false }));
    expect(server.calls[2].toolResults).toEqual(Array(2).fill({ output: "No such file.", failed: true }));
  });

  test.each(['```json\n{"summary":"Add a queue."}\n```', ""])(
    "the reply %j is handed over, and can be repaired",
    async (text) => {
      const { server, open } = await by(way, ({ repair }) => (repair ? DONE : { text }));
      const turn = await sendFor("done", open());
      expect(turn.text).toBe(text);
      await sendFor("done", turn.reply("That was not JSON."));
      expect(server.calls[1]).toMatchObject({ turn: 1, repair: "That was not JSON." });
    },
  );

  test("a schema with bounds, unions and an optional field is sent in a form that the host accepts", async () => {
    const { open } = await by(way, () => DONE);
    const move = z.discriminatedUnion("kind", [
      z.object({ kind: z.literal("a") }),
      z.object({ kind: z.literal("b") }),
    ]);
    const reply = z.object({
      ids: z.array(z.string().regex(/^S-\d+$/)).min(2),
      size: z.int().nullable(),
      move,
    });
    await sendFor("done", open({ reply, tools: [] }));
    await sendFor("done", open({ reply: reply.extend({ note: z.string().optional() }), tools: [] }));
  });

  test("blank text and half an emoji are never sent", async () => {
    const { server, open } = await by(way, ({ turn }) => (turn === 0 ? { tools: [READ] } : DONE));
    const turn = await sendFor("tools", open({ shared: ["", `cut ${"🙂".slice(0, 1)}`] }));
    await sendFor("done", answerAll(turn, ""));
    expect(server.calls[1].shared[0]).toContain("cut \uFFFD");
  });

  test("a tool call that runs out of tokens is not offered to run", async () => {
    const { open } = await by(way, () => ({ tools: [{ name: "read", input: { path: "a".repeat(400) } }] }));
    await sendFor("cut", open(), { maxOutputTokens: 20 });
  });

  test.each([
    ["refusal", { stop: "refused" }],
    ["tool_use", { stop: ["OpenAI", "a local server"].includes(way) ? "done" : "malformed" }],
    ["boredom", { stop: "error", retry: false, message: expect.stringContaining("boredom") }],
  ])("text that stops on %s is the turn %o, and is billed", async (stop, expected) => {
    const turn = await send((await by(way, () => ({ stop }))).open());
    expect(turn).toMatchObject(expected);
    expect(turn.usage.usd).toBeGreaterThan(0);
  });

  test.each([
    ["drop", /broke off/],
    ["early-close", /broke off/],
    ["error-event", /Overloaded/],
  ] as const)("a stream that ends in %s is billed, and can be sent again", async (fault, cause) => {
    const { server, open } = await by(way, () => ({ fault }));
    const chat = open();
    const turn = await sendFor("error", chat);

    expect(turn).toMatchObject({ retry: { afterMs: undefined }, message: expect.stringMatching(cause) });
    const { input, cacheWrite, output } = server.calls[0].usage;
    expect(turn.usage.input + turn.usage.cacheWrite).toBeGreaterThanOrEqual(input + cacheWrite);
    // Thinking that a server keeps to itself cannot be counted until the stream ends.
    expect(turn.usage.output).toBeGreaterThan(
      ["OpenAI", "a hosted server"].includes(way) ? output - 6 : output - 1,
    );
    server.respond = () => DONE;
    await sendFor("done", chat);
    expect(server.calls[1].body).toEqual(server.calls[0].body);
  });

  test("an aborted stream is billed, closed, and not to be retried", async () => {
    const { server, open } = await by(way, () => ({ fault: "stall" }));
    const abort = new AbortController();
    const turn = await sendFor("error", open(), { signal: abort.signal, onStart: () => abort.abort() });

    expect(turn.retry).toBe(false);
    expect(turn.usage.usd).toBeGreaterThan(0);
    await vi.waitFor(() => expect(server.calls[0].endedAt).toBeLessThan(Number.POSITIVE_INFINITY));
  });

  test("a signal that has already fired sends nothing and costs nothing", async () => {
    const { server, open } = await by(way, () => DONE);
    expect(await send(open(), { signal: AbortSignal.abort() })).toMatchObject({
      retry: false,
      usage: { usd: 0 },
    });
    expect(server.calls).toEqual([]);
  });

  test("a rate limit is met once, and its wait and its words are passed on", async () => {
    const { server, open } = await by(way, refusing(429, "Slow down", { headers: { "retry-after": "3" } }));
    const onStart = vi.fn();
    expect(await send(open(), { onStart })).toMatchObject({
      retry: { afterMs: 3000 },
      usage: { usd: 0 },
      message: expect.stringContaining("429: Slow down"),
    });
    expect(server.calls).toHaveLength(1);
    expect(onStart).not.toHaveBeenCalled();
  });

  test("running out of credit is final", async () => {
    const { open } = await by(way, refusing(400, "Your credit balance is too low."));
    expect(await send(open())).toMatchObject({
      retry: false,
      message: expect.stringContaining("Add credit"),
    });
  });

  test("a prompt beyond the context window is an overflow", async () => {
    const { open } = await by(way, () => DONE);
    await sendFor("overflow", open({ shared: ["word ".repeat(810_000)] }));
  });

  test("a wrong credential is named, and never quoted", async () => {
    const { server, through } = await by(way, () => DONE);
    const { message } = await sendFor("error", through(WAYS[way].env(server.url, "wrong-secret"))());
    expect(message).toContain(WAYS[way].names);
    expect(message).not.toContain("wrong-secret");
    expect(server.calls).toEqual([]);
  });
});
