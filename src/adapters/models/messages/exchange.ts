import type Anthropic from "@anthropic-ai/sdk";
import {
  APIConnectionError,
  APIConnectionTimeoutError,
  APIError,
  APIUserAbortError,
} from "@anthropic-ai/sdk";
import type { SendOptions } from "../../../engine/model.ts";
import { isClaude, outputAllowance } from "../catalog.ts";
import { OutputMeter, truncation } from "../counting.ts";
import {
  complaintIn,
  earlyEnd,
  type Failure,
  type Host,
  mishapFailure,
  type Rejection,
  rejectionFailure,
} from "../failure.ts";
import type { Habits } from "../habits.ts";
import { NO_TOKENS, promptTokens, type Tokens } from "../prices.ts";
import { bytesOf, roughTokens } from "../text.ts";
import type { Provider } from "./provider.ts";
import { hourBytes, omitting, type Prompt, textsOf, withBreakpoints } from "./request.ts";

type Exchange = { tokens: Tokens } & (
  | { message: Anthropic.Message }
  | { failure: Failure; complaint?: string | undefined }
);
type Body = Prompt & { max_tokens: number };

/** Older models on the clouds refuse these, and so do some gateways. */
const OPTIONAL = { ttl: /\bttl\b/, eager_input_streaming: /eager|\btools\.\d/ };

/** Streams one request to its end, whatever that is, and says what it was billed. */
export function exchange(
  provider: Provider,
  habits: Habits,
  prompt: Prompt,
  options: SendOptions,
): Promise<Exchange & { cap: number }> {
  return habits.negotiate<Body, Exchange>({
    model: prompt.model,
    wanted: outputAllowance(prompt.model, options.maxOutputTokens),
    optional: OPTIONAL,
    bodyOn: ({ cap, without }) => ({ ...withBreakpoints(omitting(prompt, without)), max_tokens: cap }),
    send: (body) => attempt(provider, body, options),
  });
}

async function attempt(provider: Provider, prompt: Body, options: SendOptions): Promise<Exchange> {
  const { max_tokens } = prompt;
  let response: Response | undefined;
  let partial: Anthropic.Message | undefined;
  const output = new OutputMeter();
  let cut = false;
  try {
    const { messages } = await provider.client();
    const stream = messages.stream(prompt, { signal: options.signal });
    const message = await stream
      .on("connect", () => {
        response = stream.response ?? undefined;
      })
      .on("streamEvent", (event, snapshot) => {
        partial = snapshot;
        if (event.type === "message_start") options.onStart();
        if (event.type !== "content_block_delta") return;
        output.add(textOf(event.delta));
        // Not every server keeps to the cap. Closing the connection stops the model.
        cut = output.tokens > max_tokens;
        if (cut) stream.abort();
      })
      .finalMessage();
    const tokens = billed(message, output, prompt);
    // Claude refuses a prompt that is too long, and gateways in front of it miscount its cache.
    const seen = isClaude(prompt.model) ? 0 : promptTokens(tokensOf(message.usage));
    const failure = truncation(prompt.model, textsOf(prompt), seen);
    return failure ? { failure, tokens } : { message, tokens };
  } catch (error) {
    // A server that opened a stream has read the prompt, even if it then said nothing.
    const opened = response && earlyEnd(response) === "broken" && !isRejection(error);
    const tokens = partial || opened ? billed(partial, output, prompt) : NO_TOKENS;
    if (cut) return { failure: { stop: "cut" }, tokens };
    const failure = provider.explain?.(error) ?? failureOf(error, response, prompt.model, provider.host);
    return {
      failure,
      tokens,
      complaint: isRejection(error) && !partial ? complaintIn(rejectionOf(error)) : undefined,
    };
  }
}

/** Some gateways count nothing, and a broken stream lacks the last counts. Then we go by what was sent and came. */
function billed(message: Anthropic.Message | undefined, output: OutputMeter, prompt: Prompt): Tokens {
  const tokens = tokensOf(message?.usage);
  const results = message?.content.filter(({ type }) => type === "web_search_tool_result") ?? [];
  const ended = Boolean(message?.stop_reason);
  return {
    ...tokens,
    input: promptTokens(tokens) > 0 ? tokens.input : roughTokens(bytesOf(prompt)),
    hourWrite:
      message?.usage?.cache_creation?.ephemeral_1h_input_tokens ??
      Math.min(tokens.cacheWrite, Math.max(0, roughTokens(hourBytes(prompt)) - tokens.cacheRead)),
    output: output.billed(tokens.output, ended),
    searches: message?.usage?.server_tool_use?.web_search_requests ?? results.length,
  };
}

function isRejection(error: unknown): error is APIError {
  return (
    error instanceof APIError && !(error instanceof APIConnectionError || error instanceof APIUserAbortError)
  );
}

function rejectionOf({ status, type, errorCode, headers, error, message }: APIError): Rejection {
  // Of a body that is not JSON, the SDK keeps the text only in its message.
  const body = error ?? message.replace(/^\d+ (status code \(no body\))?/, "");
  return { status, labels: [type, errorCode], body, headers };
}

function failureOf(error: unknown, response: Response | undefined, model: string, host: Host): Failure {
  if (error instanceof APIUserAbortError) return mishapFailure("aborted", host);
  if (error instanceof APIConnectionTimeoutError) return mishapFailure("silent", host);
  if (isRejection(error)) return rejectionFailure(rejectionOf(error), model, host);
  if (response) return mishapFailure(earlyEnd(response), host);
  return mishapFailure(error instanceof APIConnectionError ? "unreachable" : "unsent", host);
}

function tokensOf(usage: Anthropic.Usage | undefined): Tokens {
  return {
    input: usage?.input_tokens ?? 0,
    cacheWrite: usage?.cache_creation_input_tokens ?? 0,
    cacheRead: usage?.cache_read_input_tokens ?? 0,
    output: usage?.output_tokens ?? 0,
  };
}

function textOf(delta: Anthropic.RawContentBlockDelta): string {
  if (delta.type === "text_delta") return delta.text;
  if (delta.type === "thinking_delta") return delta.thinking;
  return delta.type === "input_json_delta" ? delta.partial_json : "";
}
