import type Anthropic from "@anthropic-ai/sdk";
import type { Chat, ChatSetup, Model, Source, Stop } from "../../../engine/model.ts";
import { isClaude, outputAllowance } from "../catalog.ts";
import { type Failure, unknownStop } from "../failure.ts";
import { cutAt, Habits } from "../habits.ts";
import { costOf, listPrice, promptTokens, usageOf } from "../prices.ts";
import { asText, byTool, type ReplyForm, stopOnCalls, stopOnText } from "../replies.ts";
import { bytesOf, UNSEEN_TOKENS } from "../text.ts";
import { exchange } from "./exchange.ts";
import type { Provider } from "./provider.ts";
import {
  hourBytes,
  type Message,
  MOST_SEARCHES,
  openingPrompt,
  type Prompt,
  replayed,
  toolResults,
  userText,
} from "./request.ts";

/** Our allowance for one search's results. The API states no limit. */
const SEARCH_TOKENS = 25_000;

type Setup = ChatSetup & { form: ReplyForm; habits: Habits };

/** Conversations over the Messages API, whoever hosts it. */
export function messagesModel(provider: Provider): Model {
  const habits = new Habits();
  return {
    open(asked) {
      const setup = {
        ...asked,
        price: asked.price ?? listPrice(asked.model),
        search: provider.searches && asked.search,
        form: isClaude(asked.model) ? byTool(asked) : asText(asked),
        habits,
      };
      const prompt = openingPrompt(setup, setup.form, provider.eager);
      return chatAt(provider, setup, prompt, bytesOf(prompt));
    },
  };
}

/** `mostTokens` bounds the prompt: the API's count of what it has seen, and a token for each byte since. */
function chatAt(provider: Provider, setup: Setup, prompt: Prompt, mostTokens: number): Chat {
  const searches = setup.search ? MOST_SEARCHES : 0;
  return {
    ceiling: (maxOutputTokens) =>
      costOf(setup.price, {
        input: 0,
        // After each search the model reads the prompt again, with all the results so far.
        cacheWrite: (searches + 1) * (mostTokens + UNSEEN_TOKENS + (searches * SEARCH_TOKENS) / 2),
        hourWrite: Math.min(mostTokens, hourBytes(prompt)),
        cacheRead: 0,
        output: outputAllowance(prompt.model, maxOutputTokens),
        searches,
      }),
    async send(options) {
      const result = await exchange(provider, setup.habits, prompt, options);
      const usage = usageOf(setup.price, result.tokens);
      if ("failure" in result) return { ...result.failure, usage };
      const { message } = result;
      // Claude has a reason of its own for a full context.
      const counted = isClaude(prompt.model) ? undefined : usage.output;
      const cut = cutAt(result.cap, outputAllowance(prompt.model, options.maxOutputTokens), counted);
      const stop = stopOf(message, setup, cut, (...added) => {
        const messages = [...prompt.messages, replayed(message.content), ...added];
        const most = promptTokens(usage) + usage.output + bytesOf(added);
        return chatAt(provider, setup, { ...prompt, messages }, most);
      });
      return { ...stop, usage, sources: message.content.flatMap(sourcesIn) };
    },
  };
}

function stopOf(
  message: Anthropic.Message,
  setup: Setup,
  cut: Failure,
  continued: (...added: Message[]) => Chat,
): Stop {
  const { content, stop_reason } = message;
  switch (stop_reason) {
    // Only here do tools run: under another reason a call that was cut off can look whole.
    case "end_turn":
    case "stop_sequence":
    case "tool_use": {
      const calls = content
        .filter((block) => block.type === "tool_use")
        .map(({ id, name, input }) => ({ id, name, input: structuredClone(input) }));
      // Some gateways say `end_turn` after a call too.
      if (calls.length > 0 || stop_reason === "tool_use")
        return stopOnCalls(setup.form, calls, (results) => continued(toolResults(results)));
      const texts = content.flatMap((block) => (block.type === "text" ? block.text : []));
      return stopOnText(setup.form, texts, (words) => continued(userText(...words)));
    }
    case "pause_turn":
      return { stop: "paused", resumed: continued() };
    case "max_tokens":
      return cut;
    case "refusal":
      return { stop: "refused", category: message.stop_details?.category ?? undefined };
    case "model_context_window_exceeded":
      return { stop: "overflow" };
    case "schema_enforcement_failed":
      return { stop: "malformed" };
    default:
      return unknownStop(setup.model, stop_reason);
  }
}

function sourcesIn(block: Anthropic.ContentBlock): Source[] {
  if (block.type !== "web_search_tool_result" || !Array.isArray(block.content)) return [];
  return block.content.map(({ url, title }) => ({ url, title }));
}
