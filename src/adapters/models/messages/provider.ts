import type Anthropic from "@anthropic-ai/sdk";
import type { Failure, Host } from "../failure.ts";
import { NO_TIMEOUT_MS, patientFetch } from "../patience.ts";

/** A host of the Messages API. */
export interface Provider {
  host: Host;
  client(): Promise<{ messages: Pick<Anthropic["messages"], "stream"> }>;
  /** Whether it offers web search. */
  searches?: boolean;
  /** Whether a long call must be streamed as it is written, because the host ends a stream that is idle. */
  eager?: boolean;
  /** Explains an error that comes of this provider's way of signing in. */
  explain?(error: unknown): Failure | undefined;
}

/** A live stream pings at least every 30 seconds, even while the model thinks. */
const STALL_MS = 120_000;

/** No retries: the engine makes those, within the budget. The SDK looks in the environment for what is left out. */
export const CLIENT_OPTIONS = {
  webhookKey: null,
  logLevel: "off",
  openTelemetry: false,
  maxRetries: 0,
  streamIdleTimeout: STALL_MS,
} as const;

/** For a cloud. Bedrock sends no pings, so there silence says nothing. */
export const CLOUD_OPTIONS = {
  ...CLIENT_OPTIONS,
  streamIdleTimeout: null,
  fetch: patientFetch,
  timeout: NO_TIMEOUT_MS,
} as const;

/** One client for all conversations, made when the first is sent, so that they share its access token. */
export function lazily<T>(make: () => Promise<T>): () => Promise<T> {
  let made: Promise<T> | undefined;
  return () => {
    made ??= make();
    return made;
  };
}
