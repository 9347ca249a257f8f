import { expect, test } from "vitest";
import { openaiModel } from "../../../src/adapters/models/openai/model.ts";
import { answerAll, by, DONE, READ, SETUP, send, sendFor } from "./harness.ts";

test("OpenAI is asked through the Responses API, with strict reply tools, and stores nothing", async () => {
  const { server, dialect } = await by("OpenAI", () => DONE);
  const model = openaiModel({ apiKey: server.apiKey, baseURL: `${server.url}/v1`, own: true, strict: false });
  await sendFor("done", model.open({ ...SETUP, model: "gpt-5.4" }));
  expect(server.refused).toEqual([]);
  expect(dialect.requests).toMatchObject([
    {
      store: false,
      reasoning: { effort: "medium" },
      tools: [{ name: "read" }, { name: "reply", strict: true }],
    },
  ]);
});

test("behind a gateway, a model that refuses tools on Chat Completions is moved there, once", async () => {
  const { server, open } = await by("OpenAI", () => DONE);
  await sendFor("done", open());
  await sendFor("done", open());
  expect(server.refused.filter((why) => why.includes("/v1/responses"))).toHaveLength(1);
});

test("a server that can enforces the schema from the first turn, tools and all", async () => {
  const { dialect, open } = await by("a hosted server", () => DONE);
  await send(open());
  expect(dialect.requests).toMatchObject([
    { tools: [{}], reasoning_effort: "medium", response_format: { json_schema: { strict: true } } },
  ]);
});

test("a local server is shown the schema, and enforces it only after a reply that breaks it", async () => {
  const answers = [{ tools: [READ] }, DONE, { text: "Sure!" }, DONE];
  const { dialect, open } = await by("a local server", ({ turn }) => answers[turn]);
  const fitting = await sendFor("done", answerAll(await sendFor("tools", open())));
  const prose = await sendFor("done", fitting.reply("That citation is wrong."));
  await sendFor("done", prose.reply("That was not JSON."));

  expect(dialect.requests[0].messages[1].content).toMatch(/<reply-schema>\n.*"summary"/);
  expect(dialect.requests.map((request) => "response_format" in request)).toEqual([
    false,
    false,
    false,
    true,
  ]);
});

test("an older model is asked within its cap, and without what only newer ones take", async () => {
  const { server, dialect } = await by("OpenAI", () => DONE);
  const model = openaiModel({ apiKey: server.apiKey, baseURL: `${server.url}/v1`, own: true, strict: false });
  await sendFor("done", model.open({ ...SETUP, model: "gpt-4o", effort: undefined }), {
    maxOutputTokens: 32_000,
  });
  expect(dialect.requests.at(-1).max_output_tokens).toBe(16_384);
});

test.each(["OpenAI", "a hosted server"] as const)(
  "%s bills cached tokens at their own price",
  async (way) => {
    const { server, open } = await by(way, () => DONE);
    const price = { input: 0, output: 0, cacheRead: 1e6 };
    await send(open({ price }));
    const { usage } = await send(open({ price }));
    expect(usage).toMatchObject({ ...server.calls[1].usage, usd: server.calls[1].usage.cacheRead });
    expect(usage.usd).toBeGreaterThan(3400);
  },
);

test("an exhausted quota is final, though it comes as a rate limit", async () => {
  const error = { status: 429, type: "insufficient_quota", message: "You exceeded your current quota." };
  const { open } = await by("OpenAI", () => ({ error }));
  expect(await send(open())).toMatchObject({ retry: false, message: expect.stringContaining("Add credit") });
});

test("a prompt that a content filter stops is a refusal", async () => {
  const error = { status: 400, type: "error", errorCode: "content_filter", message: "Filtered." };
  await sendFor("refused", (await by("OpenAI", () => ({ error }))).open());
});

test("an address without its /v1 is named", async () => {
  const { server, env, through } = await by("OpenAI", () => DONE);
  const turn = await sendFor("error", through({ ...env, OPENAI_BASE_URL: server.url })());
  expect(turn).toMatchObject({
    retry: false,
    message: expect.stringMatching(/Invalid URL.*OPENAI_BASE_URL/),
  });
});
