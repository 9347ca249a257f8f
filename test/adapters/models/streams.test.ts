// Streams as servers are reported to write them.
import { setImmediate, setTimeout as sleep } from "node:timers/promises";
import { Agent, getGlobalDispatcher, setGlobalDispatcher } from "undici";
import { expect, onTestFinished, test, vi } from "vitest";
import { readReply } from "../../../src/engine/read-reply.ts";
import { chunks, messageEvents } from "../../support/model/raw.ts";
import { answerAll, by, DONE, READ, raw, SETUP, send, sendFor } from "./harness.ts";

const CHAT = "openai:qwen3";
const JSON_REPLY = JSON.stringify(DONE.reply);
const call = (more = {}, args: unknown = JSON.stringify(READ.input)) => ({
  tool_calls: [{ index: 0, id: "a", type: "function", function: { name: "read", arguments: args }, ...more }],
});

/** The model's turn, as the next request has it. */
async function replayOf(...deltas: object[]) {
  const { open, seen } = await raw(CHAT, () => chunks(deltas));
  await send(answerAll(await sendFor("tools", open())));
  return seen.bodies[1].messages[2];
}

test.each([
  { extra_content: { google: { thought_signature: "EjQK" } } },
  { extra_content: { vertex: { thought_signature: "AY89" } } },
  { thoughtSignature: "CiQB" },
])("a call's own fields go back unchanged: %j", async (fields) => {
  const { index: _, ...whole } = call(fields).tool_calls[0];
  expect((await replayOf(call(fields))).tool_calls).toEqual([whole]);
  expect((await replayOf(call(), { tool_calls: [{ index: 0, ...fields }] })).tool_calls).toEqual([whole]);
});

test.each(["reasoning", "reasoning_content"])("thinking that streams as %s goes back so", async (name) => {
  expect(await replayOf({ [name]: "Let me " }, { [name]: "look." }, call())).toMatchObject({
    [name]: "Let me look.",
  });
});

// agno-agi/agno#8794
test("signed thinking that OpenRouter streams in pieces goes back whole", async () => {
  const block = { type: "reasoning.text", format: "anthropic-claude-v1", index: 0 };
  const sealed = { type: "reasoning.encrypted", data: "c2Vh", index: 0 };
  const pieces = [
    { ...block, text: "Let me " },
    { ...block, text: "look." },
    { ...block, signature: "Et8B" },
    sealed,
  ];
  const replay = await replayOf(...pieces.map((piece) => ({ reasoning_details: [piece] })), call());
  expect(replay.reasoning_details).toEqual([{ ...block, text: "Let me look.", signature: "Et8B" }, sealed]);
});

test.each([
  ["arguments that are an object", [call({}, READ.input)], 1],
  ["whole calls with no index and no id", Array(2).fill(call({ index: undefined, id: "" })), 2],
  [
    "a new id for each piece",
    [call({}, '{"path":'), { tool_calls: [{ index: 0, id: "b", function: { arguments: '"README.md"}' } }] }],
    1,
  ],
  ["the name in each piece", [call({}, '{"path":'), call({}, '"README.md"}'), call({}, "")], 1],
])("%s are read as the plain form is", async (_, deltas, count) => {
  const { calls } = await sendFor("tools", (await raw(CHAT, () => chunks(deltas))).open());
  expect(calls).toMatchObject(Array(count).fill(READ));
  // Mistral takes no id longer than this, and OpenAI none over 40.
  expect(new Set(calls.map(({ id }) => id.slice(0, 9)))).toEqual(new Set(calls.map(({ id }) => id)));
});

const THOUGHT = { type: "thinking", thinking: [{ type: "text", text: "Hm." }] };

test.each([
  [
    "is a list of parts",
    CHAT,
    chunks([{ content: [THOUGHT] }, { content: [{ type: "text", text: JSON_REPLY }] }]),
  ],
  [
    "opens with <think>",
    CHAT,
    chunks([{ content: '<think>{"summary":"No."}</th' }, { content: `ink>\n${JSON_REPLY}` }]),
  ],
  [
    "follows thinking whose start was in the prompt",
    CHAT,
    chunks([{ content: `Hm.\n</think>\n\n${JSON_REPLY}` }]),
  ],
  [
    "opens with <thought>, on the Messages API",
    "gemma",
    messageEvents([`<thought>Hm.</thought>${JSON_REPLY}`], {}),
  ],
  ["ends on eos", CHAT, chunks([{ content: JSON_REPLY }], undefined, "eos")],
  ["ends on STOP", CHAT, chunks([{ content: JSON_REPLY }], undefined, "STOP")],
])("a reply that %s is read as the plain form is", async (_, model, events) => {
  const { text } = await sendFor("done", (await raw(model, () => events)).open());
  expect(readReply(SETUP.reply, text)).toEqual(DONE);
});

test.each([
  ["model_length", { stop: "overflow" }],
  ["content_filter: PROHIBITED_CONTENT", { stop: "refused" }],
  ["function_call_filter: MALFORMED_FUNCTION_CALL", { stop: "malformed" }],
  ["insufficient_system_resource", { stop: "error", retry: expect.any(Object) }],
])("a reply that ends on %s is the turn %o", async (reason, turn) => {
  const { open } = await raw(CHAT, () => chunks([{ content: "{" }], undefined, reason));
  expect(await send(open())).toMatchObject(turn);
});

test.each([
  [CHAT, chunks([{ content: "{" }], { prompt_tokens: 4000, completion_tokens: 96 }, "length")],
  ["qwen3", messageEvents(["{"], { output_tokens: 96 }, "max_tokens")],
])(
  "a reply of %s that ends well short of our cap has met a limit that more room will not lift",
  async (model, events) => {
    expect(await send((await raw(model, () => events)).open())).toMatchObject({
      stop: "overflow",
      output: 96,
    });
  },
);

function blocks(...content: object[]) {
  const [start, , , ...end] = [...messageEvents([], {})];
  return [
    start,
    ...content.map((content_block, index) => ({ type: "content_block_start", index, content_block })),
    ...end,
  ];
}

test("a reply that is split over text blocks is read whole", async () => {
  const texts = ["Here it is.", JSON_REPLY.slice(0, 14), JSON_REPLY.slice(14)];
  const { open } = await raw(SETUP.model, () => blocks(...texts.map((text) => ({ type: "text", text }))));
  expect(await send(open())).toMatchObject({ stop: "done", text: JSON_REPLY });
});

test("a gateway's end_turn after a call is read as tool_use", async () => {
  const { open } = await raw(SETUP.model, () => blocks({ type: "tool_use", id: "a", ...READ }));
  expect(await send(open())).toMatchObject({ stop: "tools", calls: [READ] });
});

/** Lets this many minutes pass for every timer that the request has set. */
async function minutesPass(minutes: number) {
  for (let seconds = 0; seconds < minutes * 60; seconds += 10) {
    vi.advanceTimersByTime(10_000);
    await setImmediate();
  }
}

function fakeTimers() {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
}

test("a stream with nothing but comments, and then nothing, is waited for", async () => {
  const { open } = await raw(CHAT, async function* () {
    yield ": OPENROUTER PROCESSING\n\n";
    await minutesPass(9);
    yield* chunks([{ content: JSON_REPLY }]);
  });
  fakeTimers();
  await sendFor("done", open());
});

test.each(["Bedrock by token", "Vertex by token", "OpenAI"] as const)(
  "%s, which need not ping, is waited for until the step's deadline",
  async (way) => {
    const { open } = await by(way, () => ({ fault: "stall" }));
    fakeTimers();
    const deadline = new AbortController();
    const onStart = () => void minutesPass(14).then(() => deadline.abort());
    const { message } = await sendFor("error", open(), { signal: deadline.signal, onStart });
    expect(message).toContain("was stopped before it finished");
  },
);

test("fetch's own limit on silence does not apply either", async () => {
  const usual = getGlobalDispatcher();
  setGlobalDispatcher(new Agent({ headersTimeout: 1, bodyTimeout: 1 }));
  onTestFinished(() => setGlobalDispatcher(usual));
  const { open } = await raw(CHAT, async function* () {
    yield ":\n\n";
    // Its timers tick twice a second.
    await sleep(1_600);
    yield* chunks([{ content: JSON_REPLY }]);
  });
  await sendFor("done", open());
});

// hydro-project/infinity#127: Bedrock ends a stream that is idle while it holds a long call back.
test("Bedrock is asked to stream the reply's call as it is written", async () => {
  const { server, open } = await by("Bedrock by token", () => DONE);
  await sendFor("done", open());
  expect(server.calls[0].body.tools.at(-1)).toMatchObject({ name: "reply", eager_input_streaming: true });
});
