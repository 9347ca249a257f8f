import { expect, test, vi } from "vitest";
import { z } from "zod";
import { answerAll, DONE, READ, SETUP, send, sendFor, standIn } from "./harness.ts";

test("a finished turn gives the reply's text and what it was billed", async () => {
  const { server, open } = await standIn(() => DONE);
  const onStart = vi.fn();
  const turn = await sendFor("done", open(), { onStart });

  expect(JSON.parse(turn.text)).toEqual({ summary: "Add a queue." });
  expect(turn.usage).toMatchObject({ calls: 1, ...server.calls[0]?.usage });
  expect(onStart).toHaveBeenCalledOnce();
  const { step, model, system, shared, task } = SETUP;
  expect(server.calls).toMatchObject([{ step, model, system, shared, task, turn: 0, repair: undefined }]);
});

test("the start is announced while the reply is still streaming", async () => {
  const { server, open } = await standIn(() => ({ ...DONE, takesMs: 1000 }));
  let endAtStart: number | undefined;
  await send(open(), { onStart: () => (endAtStart = server.calls[0]?.endedAt) });
  expect(endAtStart).toBe(Number.POSITIVE_INFINITY);
});

test("tool calls are answered in one message, after the model's turn with its thinking", async () => {
  const { server, open } = await standIn(({ turn }) => (turn < 2 ? { tools: [READ, READ] } : DONE));
  const first = await sendFor("tools", open());
  expect(first.calls).toMatchObject([READ, READ]);
  const second = await sendFor("tools", answerAll(first));
  await sendFor("done", answerAll(second, "No such file.", true));

  const failure = { output: "No such file.", failed: true };
  expect(server.calls[2]?.toolResults).toEqual([failure, failure]);
  const replayed = server.calls[2]?.body.messages[1]?.content.map(({ type }) => type);
  expect(replayed).toEqual(["thinking", "tool_use", "tool_use"]);
});

test("text that is not JSON is handed over for the engine to judge and repair", async () => {
  const { server, open } = await standIn(({ repair }) => (repair ? DONE : { text: "Sure! {" }));
  const turn = await sendFor("done", open());
  expect(turn.text).toBe("Sure! {");
  await sendFor("done", turn.reply("That was not JSON."));
  expect(server.calls[1]).toMatchObject({ turn: 1, repair: "That was not JSON." });
});

test.each(["", " \n"])("the blank reply %j can still be answered", async (text) => {
  const { open } = await standIn(({ turn }) => (turn === 0 ? { text } : DONE));
  const turn = await sendFor("done", open());
  expect(turn.text).toBe(text);
  await sendFor("done", turn.reply("Your reply was empty."));
});

test("a paused turn is resumed, and can be continued after that", async () => {
  const { open } = await standIn(({ turn }) => (turn === 0 ? { stop: "pause_turn" } : DONE));
  const paused = await sendFor("paused", open());
  const done = await sendFor("done", paused.resumed);
  await sendFor("done", done.reply("Once more."));
});

test.each([
  ["stop_sequence", { stop: "done" }],
  ["max_tokens", { stop: "cut" }],
  ["model_context_window_exceeded", { stop: "overflow" }],
  ["schema_enforcement_failed", { stop: "malformed" }],
  ["tool_use", { stop: "malformed" }],
  ["refusal", { stop: "refused", category: undefined }],
  ["boredom", { stop: "error", retry: false, message: expect.stringContaining("boredom") }],
])("text that stops on %s is the turn %o, and is billed", async (stop, expected) => {
  const { open } = await standIn(() => ({ stop }));
  const turn = await send(open());
  expect(turn).toMatchObject(expected);
  expect(turn.usage.usd).toBeGreaterThan(0);
});

test("a refusal names its category", async () => {
  const { open } = await standIn(() => ({ stop: "refusal", category: "cyber" }));
  expect(await send(open())).toMatchObject({ stop: "refused", category: "cyber" });
});

test("a tool call that runs out of tokens is not offered to run", async () => {
  const { open } = await standIn(() => ({ tools: [{ name: "read", input: { path: "a".repeat(400) } }] }));
  expect(await send(open(), { maxOutputTokens: 20 })).toMatchObject({ stop: "cut", usage: { output: 20 } });
});

test("sending a chat again repeats the request, whatever came of it since", async () => {
  const { server, open } = await standIn(() => ({ tools: [READ] }));
  const chat = open();
  await send(answerAll(await sendFor("tools", chat)));
  await send(chat);
  expect(server.calls[2]?.body).toEqual(server.calls[0]?.body);
});

test("effort goes only to a model that takes it, and the output limit is held to the model's", async () => {
  const { server, open } = await standIn(() => DONE);
  await sendFor("done", open(), { maxOutputTokens: 100_000 });
  await sendFor("done", open({ model: "claude-haiku-4-5-20251001" }), { maxOutputTokens: 100_000 });
  expect(server.calls.map(({ body }) => [body.output_config.effort, body.max_tokens])).toEqual([
    ["medium", 100_000],
    [undefined, 64_000],
  ]);
});

test("blank and broken text, which the API refuses, is never sent", async () => {
  const { server, open } = await standIn(({ turn }) => (turn === 0 ? { tools: [READ] } : DONE));
  const halfAnEmoji = "🙂".slice(0, 1);
  const turn = await sendFor("tools", open({ system: "", shared: ["", `cut ${halfAnEmoji}`] }));
  await sendFor("done", answerAll(turn, "", true));
  expect(server.calls[1]?.shared).toEqual(["cut \uFFFD"]);
});

test("a reply schema with bounds, unions and reused parts is sent in a form the API accepts", async () => {
  const { open } = await standIn(() => DONE);
  const id = z.string().regex(/^S-\d+$/);
  const reply = z.object({
    steps: z.array(z.object({ id, after: z.array(id).max(5), size: z.int().min(1).nullable() })).min(2),
    answer: z.discriminatedUnion("kind", [
      z.object({ kind: z.literal("adopted"), change: z.string().min(1) }),
      z.object({ kind: z.literal("declined"), evidence: z.array(z.string()).nullable() }),
    ]),
  });
  await sendFor("done", open({ reply, tools: [] }));
});

test("another maker's model is shown the schema, since its server may cut a tool's down", async () => {
  const { server, open } = await standIn(() => DONE);
  await sendFor("done", open({ model: "qwen3:32b" }));
  expect(server.calls[0].body.tools.map(({ name }) => name)).toEqual(["read"]);
  expect(server.calls[0].body.messages[0].content.at(-1).text).toMatch(/^<reply-schema>\n.*"summary"/);
});

test("prose in place of the reply tool, or the wrong tool, goes back with the right one's name", async () => {
  const answers = [{ text: "Add a queue." }, { tools: [READ, { name: "reply_audit", input: {} }] }, DONE];
  const { server, open } = await standIn(({ turn }) => answers[turn]);
  const prose = await sendFor("done", open({ replies: { draft: SETUP.reply, audit: z.object({}) } }));
  const wrong = await sendFor("done", prose.reply("That was not JSON."));
  await sendFor("done", wrong.reply("summary is missing."));

  const named = "<reply-tool>reply_draft</reply-tool>";
  expect(server.calls[1].body.messages.at(-1).content.at(-1).text).toBe(named);
  expect(server.calls[2].toolResults).toEqual([
    { output: expect.stringMatching(/^Not run/), failed: true },
    { output: `summary is missing.\n\n${named}`, failed: true },
  ]);
});

test("a question that is none of the session's is offered its own reply tool alone", async () => {
  const { server, open } = await standIn(() => DONE);
  await sendFor("done", open({ replies: { audit: z.object({}) } }));
  expect(server.calls[0].body.tools.map(({ name }) => name)).toEqual(["read", "reply"]);
});
