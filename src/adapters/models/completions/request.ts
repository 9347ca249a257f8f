import type OpenAI from "openai";
import type { ChatSetup, ToolResult } from "../../../engine/model.ts";
import { asText } from "../replies.ts";
import { hasText, inputSchema, sendable } from "../text.ts";

export interface Server {
  /** A server on one's own machine often takes none. */
  apiKey: string | undefined;
  baseURL: string | undefined;
  /**
   * Whether it can hold a reply to a schema and still call tools. Where a grammar enforces the schema, as it
   * does on most local servers, the model can write nothing else, and so would never read the code.
   */
  strict: boolean;
  /** How long it may be silent. */
  stallMs?: number;
}

/** Servers that send their model's reasoning under this name want it back while the model uses tools. */
export type Reasoned = { reasoning_content?: string };
export type Message = OpenAI.ChatCompletionMessageParam & Reasoned;

export interface Prompt {
  body: Pick<OpenAI.ChatCompletionCreateParams, "model" | "tools" | "tool_choice" | "reasoning_effort"> & {
    messages: Message[];
  };
  /** Whether the server is asked to enforce the reply's schema. */
  enforced: boolean;
}

export function openingPrompt(setup: ChatSetup, { strict }: Server): Prompt {
  const tools = setup.tools.map(
    ({ name, description, input }): OpenAI.ChatCompletionTool => ({
      type: "function",
      function: { name, description, parameters: inputSchema(input) },
    }),
  );
  // These servers cache by prefix on their own, so what is shared comes first.
  const opening = [...setup.shared.filter(hasText), setup.task, asText(setup).note].join("\n\n");
  return {
    body: {
      model: setup.model,
      messages: [{ role: "system", content: sendable(setup.system) }, userText(opening)],
      ...(tools.length > 0 && { tools }),
      ...(setup.effort && { reasoning_effort: setup.effort }),
    },
    enforced: strict || tools.length === 0,
  };
}

/** For a model that did not keep to the schema unaided: from here on it is enforced, at the cost of the tools. */
export function enforcing(prompt: Prompt): Prompt {
  return prompt.enforced ? prompt : { body: { ...prompt.body, tool_choice: "none" }, enforced: true };
}

export function userText(text: string): Message {
  return { role: "user", content: sendable(text) };
}

export function toolResult({ id, output, failed }: ToolResult): Message {
  // This API has no field for a failure.
  return { role: "tool", tool_call_id: id, content: sendable(failed ? `Error: ${output}` : output) };
}
