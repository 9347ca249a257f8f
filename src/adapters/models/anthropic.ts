import Anthropic from "@anthropic-ai/sdk";
import type { Model } from "../../engine/model.ts";
import { messagesModel } from "./messages/chat.ts";
import { CLIENT_OPTIONS } from "./messages/provider.ts";

export const ANTHROPIC_URL = "https://api.anthropic.com";
export const CLAUDE_API = { name: "The Claude API", address: "ANTHROPIC_BASE_URL" };

/** Anthropic's own API, or a gateway in front of it. `credentials` names the variable that held the key. */
export function anthropicModel(options: { apiKey: string; baseURL?: string; credentials?: string }): Model {
  const { apiKey, baseURL = ANTHROPIC_URL, credentials = "ANTHROPIC_API_KEY" } = options;
  const client = new Anthropic({ ...CLIENT_OPTIONS, apiKey, baseURL });
  return messagesModel({ host: { ...CLAUDE_API, credentials }, client: async () => client, searches: true });
}
