// A server that we did not write. It is lenient, so this shows that we read its streams, and no more.
// Its Bedrock is left out: those chunks lack the `bytes` envelope that AWS's own decoder needs.
import { LLMock } from "@copilotkit/aimock";
import { expect, onTestFinished, test } from "vitest";
import { anthropicModel } from "../../../src/adapters/models/anthropic.ts";
import { openaiModel } from "../../../src/adapters/models/openai/model.ts";
import { answerAll, DONE, READ, SETUP, sendFor } from "./harness.ts";

const calling = (name: string, input: object) => ({
  toolCalls: [{ name, arguments: JSON.stringify(input) }],
});
const BY_TOOL = calling("reply", DONE.reply);
const openai = (own: boolean) => (url: string) =>
  openaiModel({ apiKey: "dummy", baseURL: `${url}/v1`, own, strict: false });

test.each([
  ["Messages", (baseURL: string) => anthropicModel({ apiKey: "dummy", baseURL }), BY_TOOL],
  ["Responses", openai(true), BY_TOOL],
  ["Chat Completions", openai(false), { content: JSON.stringify(DONE.reply) }],
])(
  "aimock's %s carries a rate limit, a tool turn with thinking, a reply and its repair",
  async (_, modelAt, reply) => {
    const answers = [
      { status: 429, error: { type: "rate_limit_error", message: "Slow down" } },
      { ...calling(READ.name, READ.input), reasoning: "Let me look." },
      reply,
      reply,
    ];
    const mock = new LLMock({ host: "127.0.0.1", port: 0, logLevel: "silent" });
    mock.on({ predicate: () => true }, () => answers.shift());
    await mock.start();
    onTestFinished(() => mock.stop());

    const chat = modelAt(mock.url).open(SETUP);
    expect(await sendFor("error", chat)).toMatchObject({
      retry: expect.any(Object),
      message: expect.stringContaining("rate limit"),
    });
    const reading = await sendFor("tools", chat);
    expect(reading.calls).toMatchObject([READ]);
    const first = await sendFor("done", answerAll(reading));
    const second = await sendFor("done", first.reply("Once more."));
    expect([first.text, second.text].map((text) => JSON.parse(text))).toEqual([DONE.reply, DONE.reply]);
    expect(second.usage.usd).toBeGreaterThan(0);
  },
);
