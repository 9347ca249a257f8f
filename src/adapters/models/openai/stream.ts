import OpenAI, { APIConnectionError, APIError } from "openai";
import type { SendOptions } from "../../../engine/model.ts";
import {
  complaintIn,
  earlyEnd,
  type Failure,
  type Host,
  mishapFailure,
  type Rejection,
  rejectionFailure,
} from "../failure.ts";
import { NO_TIMEOUT_MS, patientFetch } from "../patience.ts";
import type { Server } from "./server.ts";

export { toResponseInputItems } from "openai/lib/responses/ResponseInputItems";

const OPENAI_URL = "https://api.openai.com/v1";

/** A reply as far as it has streamed. */
export interface Collector<Event> {
  add(event: Event): void;
  /** An aborted or closed stream just ends, so only this shows that the reply is whole. */
  readonly ended: boolean;
  readonly output: { tokens: number };
  readonly rejection?: Rejection | undefined;
}

export interface Streamed {
  /** Whether the server read the prompt, and so will bill it. */
  begun: boolean;
  failure?: Failure;
  complaint?: string | undefined;
}

/** Streams one request into `reply`, to its end, whatever that is. */
export async function stream<Event>(
  server: Server,
  model: string,
  create: (client: OpenAI) => { withResponse(): Promise<{ data: AsyncIterable<Event>; response: Response }> },
  reply: Collector<Event>,
  { maxOutputTokens, signal, onStart }: SendOptions,
): Promise<Streamed> {
  let response: Response | undefined;
  let error: unknown;
  let started = false;
  try {
    const opened = await create(clientOf(server)).withResponse();
    response = opened.response;
    for await (const event of opened.data) {
      if (!started) onStart();
      started = true;
      reply.add(event);
      // Not every server keeps to the cap. Leaving the loop closes the connection, which stops the model.
      if (!reply.ended && reply.output.tokens > maxOutputTokens)
        return { begun: true, failure: { stop: "cut" } };
    }
  } catch (caught) {
    error = caught;
  }
  if (reply.ended) return { begun: true };

  const host: Host = {
    name: server.own ? "OpenAI" : "The OpenAI-compatible server",
    credentials: "OPENAI_API_KEY",
    address: "OPENAI_BASE_URL",
  };
  const rejection = signal.aborted ? undefined : (reply.rejection ?? rejectionOf(error));
  if (rejection) {
    const failure = rejectionFailure(rejection, model, host);
    return { begun: started, failure, complaint: started ? undefined : complaintIn(rejection) };
  }
  const mishap = response
    ? earlyEnd(response)
    : error instanceof APIConnectionError
      ? "unreachable"
      : "unsent";
  // A server that opened a stream has read the prompt, even if it then said nothing.
  return {
    begun: started || mishap === "broken",
    failure: mishapFailure(signal.aborted ? "aborted" : mishap, host),
  };
}

/** The package keeps only a body's `error` field, and many servers put their words elsewhere. */
class Client extends OpenAI {
  protected override makeStatusError(
    status: number,
    body: object,
    text: string | undefined,
    headers: Headers,
  ): APIError {
    const whole = body ?? text;
    const nested = typeof whole === "object" && "error" in whole;
    return super.makeStatusError(status, nested ? whole : { error: whole }, text, headers);
  }
}

/** The package looks in the environment for whatever is left undefined here. */
function clientOf({ apiKey, baseURL }: Server): OpenAI {
  return new Client({
    baseURL: baseURL ?? OPENAI_URL,
    apiKey: apiKey ?? "unsent",
    ...(apiKey === undefined && { defaultHeaders: { authorization: null } }),
    adminAPIKey: null,
    organization: null,
    project: null,
    webhookSecret: null,
    logLevel: "off",
    maxRetries: 0,
    // These servers need send nothing while a model thinks or reads.
    fetch: patientFetch,
    timeout: NO_TIMEOUT_MS,
  });
}

function rejectionOf(error: unknown): Rejection | undefined {
  if (!(error instanceof APIError) || error instanceof APIConnectionError) return undefined;
  const { type, code, headers } = error;
  // Inside a stream, OpenRouter and vLLM give the status as the code.
  return {
    status: error.status ?? (Number(code) || undefined),
    labels: [type, code],
    body: error.error,
    headers,
  };
}
