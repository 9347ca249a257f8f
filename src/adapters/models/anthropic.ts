import Anthropic from "@anthropic-ai/sdk";
import type { Model } from "../../engine/model.ts";
import { messagesModel } from "./messages/chat.ts";
import { CLIENT_OPTIONS } from "./messages/provider.ts";

export const ANTHROPIC_URL = "https://api.anthropic.com";
export const CLAUDE_API = { name: "The Claude API", address: "ANTHROPIC_BASE_URL" };

/** A gateway may drop the pings that fill the wait for a long reply. */
const GATEWAY_OPTIONS = { streamIdleTimeout: 290_000 };

/** Anthropic's own API, or a gateway in front of it. `credentials` names the variable that held the key. */
export function anthropicModel(options: { apiKey: string; baseURL?: string; credentials?: string }): Model {
  const { apiKey, baseURL = ANTHROPIC_URL, credentials = "ANTHROPIC_API_KEY" } = options;
  const gateway = URL.parse(baseURL)?.origin !== ANTHROPIC_URL;
  // Many gateways still read a key from the header that the API used to take it in.
  const defaultHeaders = gateway && credentials === "ANTHROPIC_API_KEY" ? { "x-api-key": apiKey } : {};
  const client = new Anthropic({
    ...CLIENT_OPTIONS,
    ...(gateway && GATEWAY_OPTIONS),
    apiKey,
    baseURL,
    defaultHeaders,
  });
  return messagesModel({ host: { ...CLAUDE_API, credentials }, client: async () => client, searches: true });
}
