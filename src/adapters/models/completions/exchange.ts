import OpenAI, { APIConnectionError, APIConnectionTimeoutError, APIError } from "openai";
import { zodResponseFormat } from "openai/helpers/zod";
import type { ZodType } from "zod";
import type { SendOptions } from "../../../engine/model.ts";
import { truncation } from "../counting.ts";
import { earlyEnd, type Failure, type Host, mishapFailure, rejectionFailure } from "../failure.ts";
import { NO_TOKENS, promptTokens, type Tokens } from "../prices.ts";
import { bytesOf, inputSchema, roughTokens } from "../text.ts";
import { Completion } from "./completion.ts";
import type { Prompt, Server } from "./request.ts";

const OPENAI_URL = "https://api.openai.com/v1";
const HOST: Host = {
  name: "The OpenAI-compatible server",
  credentials: "OPENAI_API_KEY",
  address: "OPENAI_BASE_URL",
};

/** These servers send no pings while a model thinks or reads. Node's fetch gives up at five minutes. */
const STALL_MS = 290_000;

/** How a server says that the output we allow is more than the model, or its context, has room for. */
const NO_ROOM = /max_(completion_)?tokens.* too large|maximum context length/i;

/** Streams one request to its end, whatever that is, and says what it was billed. */
export async function exchange(
  server: Server,
  prompt: Prompt,
  reply: ZodType,
  options: SendOptions,
): Promise<{ completion: Completion; tokens: Tokens; failure: Failure | undefined }> {
  const completion = new Completion();
  const stalled = new AbortController();
  const stall = setTimeout(() => stalled.abort(), server.stallMs ?? STALL_MS);
  const signal = AbortSignal.any([options.signal, stalled.signal]);
  let response: Response | undefined;
  let error: unknown;
  let cut = false;
  try {
    const { completions } = clientOf(server).chat;
    const body: OpenAI.ChatCompletionCreateParamsStreaming = {
      ...prompt.body,
      ...(prompt.enforced && { response_format: formatOf(reply) }),
      stream: true,
      stream_options: { include_usage: true },
    };
    const opened = await completions
      .create({ ...body, max_completion_tokens: options.maxOutputTokens }, { signal })
      .withResponse()
      .catch((refusal: unknown) => {
        if (!(refusal instanceof APIError && refusal.status === 400 && NO_ROOM.test(refusal.message)))
          throw refusal;
        // Its own limit is then the lower one, so the call still costs no more than was set aside.
        return completions.create(body, { signal }).withResponse();
      });
    response = opened.response;
    for await (const chunk of opened.data) {
      if (!completion.started) options.onStart();
      completion.add(chunk);
      // Not every server keeps to the cap. Leaving the loop closes the connection, which stops the model.
      cut = !completion.finish && completion.output.tokens > options.maxOutputTokens;
      if (cut) break;
      stall.refresh();
    }
  } catch (caught) {
    error = caught;
  } finally {
    clearTimeout(stall);
  }

  // A server that opened a stream has read the prompt, even if it then said nothing.
  const opened = response !== undefined && earlyEnd(response) === "broken" && !isRejection(error);
  const tokens = completion.started || opened ? tokensOf(completion, prompt) : NO_TOKENS;
  if (cut) return { completion, tokens, failure: { stop: "cut" } };
  // An aborted or closed stream just ends, so only a reason to finish shows that the reply is whole.
  if (completion.finish && completion.finish !== "error") {
    const { model, messages } = prompt.body;
    const sent = messages.flatMap(({ role, content }) =>
      role !== "assistant" && typeof content === "string" ? content : [],
    );
    const seen = completion.usage.prompt_tokens ? promptTokens(tokens) : 0;
    return { completion, tokens, failure: truncation(model, sent, seen) };
  }
  const failure = signal.aborted
    ? mishapFailure(options.signal.aborted ? "aborted" : "silent", HOST)
    : failureOf(error, response, prompt.body.model);
  return { completion, tokens, failure };
}

/** The package looks in the environment for whatever is left undefined here. */
function clientOf({ apiKey, baseURL }: Server): OpenAI {
  return new OpenAI({
    baseURL: baseURL ?? OPENAI_URL,
    apiKey: apiKey ?? "unsent",
    ...(apiKey === undefined && { defaultHeaders: { authorization: null } }),
    adminAPIKey: null,
    organization: null,
    project: null,
    webhookSecret: null,
    logLevel: "off",
    maxRetries: 0,
  });
}

function formatOf(reply: ZodType): OpenAI.ResponseFormatJSONSchema {
  try {
    return zodResponseFormat(reply, "reply");
  } catch {
    // Strict mode cannot say everything, such as that a field is optional.
    return { type: "json_schema", json_schema: { name: "reply", schema: inputSchema(reply) } };
  }
}

function isRejection(error: unknown): error is APIError {
  return error instanceof APIError && !(error instanceof APIConnectionError);
}

function failureOf(error: unknown, response: Response | undefined, model: string): Failure {
  if (error instanceof APIConnectionTimeoutError) return mishapFailure("silent", HOST);
  if (isRejection(error)) {
    const { type, code, headers } = error;
    // Inside a stream, OpenRouter and vLLM give the status as the code.
    const status = error.status ?? (Number(code) || undefined);
    return rejectionFailure({ status, labels: [type, code], body: error.error, headers }, model, HOST);
  }
  if (response) return mishapFailure(earlyEnd(response), HOST);
  return mishapFailure(error instanceof APIConnectionError ? "unreachable" : "unsent", HOST);
}

/** A reply that began is never free: where the server gave no count, we go by its size. */
function tokensOf({ usage, counted, output }: Completion, prompt: Prompt): Tokens {
  const details = usage.prompt_tokens_details;
  const cacheRead = details?.cached_tokens ?? 0;
  const cacheWrite = details?.cache_write_tokens || (usage.cache_creation_input_tokens ?? 0);
  const cached = cacheRead + cacheWrite;
  const given = usage.prompt_tokens || Math.max(cached, roughTokens(bytesOf(prompt.body)));
  // A count below that of the cached tokens has left them out.
  const input = given < cached ? given : given - cached;

  // Reasoning that is counted apart shows in the total, or as a part that is larger than its whole.
  const said = usage.completion_tokens ?? 0;
  const thought = usage.completion_tokens_details?.reasoning_tokens ?? 0;
  const rest = (usage.total_tokens ?? 0) - input - cached;
  const reported = Math.max(thought > said ? said + thought : said, rest);
  return { input, cacheWrite, cacheRead, output: output.billed(reported, counted) };
}
