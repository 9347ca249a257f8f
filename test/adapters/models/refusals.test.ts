// Errors in the words and shapes in which servers are reported to send them.
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { Text } from "../../../src/engine/reply.ts";
import { Draft } from "../../../src/plan/schema.ts";
import { chunks, messageEvents, Rejected } from "../../support/model/raw.ts";
import { answerAll, raw, SETUP, send, sendFor } from "./harness.ts";

const [CHAT, CLAUDE] = ["openai:qwen3", SETUP.model];
const ROOM = { maxOutputTokens: 32_000 };
const no = (message: string, status = 400, more = {}) =>
  new Rejected(status, { error: { message, ...more } });
const fine = (model: string) => (model === CHAT ? chunks([{ content: "{}" }]) : messageEvents(["{}"], {}));
const capOf = (body) => body.max_tokens ?? body.max_completion_tokens;

describe.each([CHAT, CLAUDE])("%s", (model) => {
  test.each([
    "Invalid max_tokens value, the valid range of max_tokens is [1, 8192]",
    "max_tokens: 32000 > 8192, which is the maximum allowed number of output tokens for claude-3-5-haiku-20241022",
    "`max_tokens` must be less than or equal to `8192`, the maximum value for `max_tokens` is less than the `context_window` for this model",
    "max_tokens (32000) exceeds model's maximum output tokens (8,192) for model deepseek-v4-flash:0731",
    "Unable to submit request because it has a maxOutputTokens value of 32000 but the supported range is from 1 (inclusive) to 8193 (exclusive).",
    "The maximum tokens you requested exceeds the model limit of 8192. Try again with a maximum tokens value that is lower than 8192.",
  ])("is asked again within the cap that it names, and from then on: %s", async (words) => {
    const { open, seen } = await raw(model, (body) => (capOf(body) <= 8192 ? fine(model) : no(words)));
    await sendFor("done", open(), ROOM);
    await sendFor("done", open(), ROOM);
    expect(seen.bodies.map(capOf)).toEqual([32_000, 8192, 8192]);
  });

  test.each([
    (cap) =>
      `'max_tokens' or 'max_completion_tokens' is too large: ${cap}. This model's maximum context length is 16384 tokens and your request has 9000 input tokens (${cap} > 16384 - 9000).`,
    (cap) =>
      `This model's maximum context length is 16384 tokens. However, you requested ${cap + 9000} tokens (9000 in the messages, ${cap} in the completion).`,
    (cap) =>
      `input length and \`max_tokens\` exceed context limit: 9000 + ${cap} > 16384, decrease input length or \`max_tokens\` and try again`,
    (cap) =>
      `This model's maximum context length is 16384 tokens. However, you requested ${cap} output tokens and your prompt contains at least ${Math.max(0, 16_385 - cap)} input tokens.`,
  ])("is asked for less output when prompt and cap together outgrow its context (%#)", async (words) => {
    const { open, seen } = await raw(model, (body) =>
      capOf(body) <= 7384 ? fine(model) : no(words(capOf(body))),
    );
    await sendFor("done", open(), ROOM);
    expect(capOf(seen.bodies.at(-1))).toBeGreaterThanOrEqual(4000);
    // A shorter prompt may have more room.
    const asked = seen.requests;
    await send(open(), ROOM);
    expect(capOf(seen.bodies[asked])).toBe(32_000);
  });

  test.each([
    no("Your input exceeds the context window of this model. Please adjust your input and try again."),
    no("Input tokens exceed the configured limit of 272000 tokens.", 400, {
      code: "context_length_exceeded",
    }),
    no(
      "This model's maximum context length is 8192 tokens. However, you requested 45000 tokens (13000 in the messages, 32000 in the completion).",
    ),
    new Rejected(400, {
      object: "error",
      message: "The decoder prompt (length 9000) is longer than the maximum model length of 8192.",
    }),
    no("request (9000 tokens) exceeds the available context size (8192 tokens), try increasing it"),
    no("Context size has been exceeded.", 500),
    new Rejected(400, [
      {
        error: {
          code: 400,
          message: "The input token count (1196265) exceeds the maximum number of tokens allowed (1048575).",
        },
      },
    ]),
    no("litellm.ContextWindowExceededError: litellm.BadRequestError: too big", 500),
    no("Provider returned error", 400, {
      metadata: { raw: '{"error":{"message":"prompt is too long: 213462 tokens"}}' },
    }),
    new Rejected(400, {
      error: "This model's maximum prompt length is 131072 but the request contains 537812 tokens.",
    }),
    no("Please reduce the length of the messages or completion."),
    no("Your request exceeded model token limit: 262144"),
    no("prompt token count of 9000 exceeds the limit of 8192"),
    no("Range of input length should be [1, 30720]"),
    new Rejected(400, "the prompt too long; exceeded max context length by 808 tokens"),
  ])("knows an overflow, and does not send it again: $body", async (rejected) => {
    const { open, seen } = await raw(model, () => rejected);
    await sendFor("overflow", open(), ROOM);
    expect(seen.requests).toBe(1);
  });

  test.each([
    no("Too many tokens, please wait before trying again.", 429),
    no(
      "Rate limit reached on tokens per min (TPM): Limit 30000, Used 29000. Reduce the prompt length or max_tokens.",
      429,
    ),
    no("context deadline exceeded", 500),
  ])("waits out what only sounds like one: $body", async (rejected) => {
    const { open, seen } = await raw(model, () => rejected);
    expect(await send(open(), ROOM)).toMatchObject({ stop: "error", retry: expect.any(Object) });
    expect(seen.requests).toBe(1);
  });

  // openclaw/openclaw#147644
  test.each([413, 429])("tells a %i for a request above the account's rate from both", async (status) => {
    const words = "Request too large for qwen3 on tokens per minute (TPM): Limit 8000, Requested 42000.";
    expect(await send((await raw(model, () => no(words, status))).open(), ROOM)).toMatchObject({
      retry: false,
      message: expect.stringContaining("Raise the account's limit"),
    });
  });

  test.each([
    no("Output blocked by content filtering policy", 400, { type: "invalid_request_error" }),
    no(
      "litellm.ContentPolicyViolationError: The response was filtered due to the content management policy.",
    ),
    no("Invalid prompt: your prompt was flagged as potentially violating our usage policy.", 400, {
      code: "invalid_prompt",
    }),
    no("Content Exists Risk"),
    [
      {
        type: "error",
        error: { type: "invalid_request_error", message: "Output blocked by content filtering policy" },
      },
    ],
  ])("takes a content filter for a refusal (%#)", async (answer) => {
    await sendFor("refused", (await raw(model, () => answer)).open());
  });

  test.each([
    [no("This model does not support the effort parameter."), /Remove effort from the config/],
    [no("Unsupported value: 'reasoning_effort' does not support 'max'."), /Remove effort from the config/],
    [
      new Rejected(400, { detail: "qwen3 does not support tools" }),
      /does not support tools\)\. Choose another model/,
    ],
    [
      new Rejected(422, { message: { detail: [{ loc: ["body", "tools"], msg: "Too many" }] } }),
      /body\.tools: Too many/,
    ],
  ])("quotes any other refusal, and advises only what can be set (%#)", async (rejected, advice) => {
    const { message } = await sendFor("error", (await raw(model, () => rejected)).open());
    expect(message).toMatch(advice);
  });

  test("is sent no pattern, nor Claude a format, either of which some hosts refuse", async () => {
    const { open, seen } = await raw(model, () => fine(model), { PLAN_COUNCIL_OPENAI_STRICT: "true" });
    await send(open({ reply: z.object({ rationale: Text, plan: Draft }) }));
    expect(JSON.stringify(seen.bodies[0])).not.toMatch(/pattern\\?":|"format":/);
  });
});

// editor-code-assistant/eca#231
test.each([
  [
    "max_completion_tokens",
    (name) =>
      new Rejected(422, {
        message: {
          detail: [{ type: "extra_forbidden", loc: ["body", name], msg: "Extra inputs are not permitted" }],
        },
      }),
  ],
  [
    "max_tokens",
    (name) =>
      no(
        `Unsupported parameter: '${name}' is not supported with this model. Use 'max_completion_tokens' instead.`,
      ),
  ],
  ["stream_options", (name) => no(`Unrecognized request argument supplied: ${name}`)],
  ["response_format", (name) => no(`This ${name} type is unavailable now`)],
  ["response_format", () => no("The compiled grammar is too large, which would cause performance issues.")],
  ["reasoning_content", (name) => no(`'messages.2': property '${name}' is unsupported`)],
])("a server that refuses %s is asked without it, once, and still has a cap (%#)", async (name, refuse) => {
  let refused = 0;
  const call = { index: 0, id: "a", function: { name: "read", arguments: "{}" } };
  const { open, seen } = await raw(
    CHAT,
    (body) =>
      JSON.stringify(body).includes(`"${name}":`) && ++refused
        ? refuse(name)
        : chunks([{ reasoning_content: "Hm." }, { tool_calls: [call] }]),
    { PLAN_COUNCIL_OPENAI_STRICT: "true" },
  );
  const second = await sendFor("tools", answerAll(await sendFor("tools", open())));
  await sendFor("tools", answerAll(second));
  expect(refused).toBeLessThanOrEqual(1);
  expect(capOf(seen.bodies.at(-1))).toBe(8000);
});

test("a host that knows no cache of an hour is asked for the usual one", async () => {
  const { open } = await raw(CLAUDE, (body) =>
    body.system[0].cache_control.ttl
      ? no("system.0.cache_control.ttl: Extra inputs are not permitted")
      : fine(CLAUDE),
  );
  await sendFor("done", open({ lasting: { blocks: 1, hour: true } }));
});

test("a reply that runs into the server's own cap says what that is, since more room cannot be had", async () => {
  const { open } = await raw(CHAT, (body) =>
    capOf(body) > 4096
      ? no("max_tokens is too large. At most 4096.")
      : chunks([{ content: "{" }], undefined, "length"),
  );
  expect(await send(open(), ROOM)).toMatchObject({ stop: "overflow", output: 4096 });
});

test("a gateway that reads only x-api-key gets the key there too, but never a bearer token", async () => {
  const gateway = (_body, headers) =>
    headers["x-api-key"] === "raw" ? fine(CLAUDE) : no("Missing API key", 401);
  await sendFor("done", (await raw(CLAUDE, gateway)).open());
  const byToken = await raw(CLAUDE, gateway, { ANTHROPIC_API_KEY: "", ANTHROPIC_AUTH_TOKEN: "raw" });
  await sendFor("error", byToken.open());
});
