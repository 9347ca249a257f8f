import type Anthropic from "@anthropic-ai/sdk";
import type { Chat, ChatSetup, Model, Source, Turn, Usage } from "../../../engine/model.ts";
import { isClaude, outputAllowance } from "../catalog.ts";
import { unknownStop } from "../failure.ts";
import { costOf, listPrice, promptTokens, usageOf } from "../prices.ts";
import { asText, byTool, type ReplyForm, sentBack } from "../replies.ts";
import { bytesOf, fits, jsonIn, UNSEEN_TOKENS } from "../text.ts";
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

type Setup = ChatSetup & { form: ReplyForm };

/** Conversations over the Messages API, whoever hosts it. */
export function messagesModel(provider: Provider): Model {
  return {
    open(asked) {
      const setup = {
        ...asked,
        price: asked.price ?? listPrice(asked.model),
        search: provider.searches && asked.search,
        form: isClaude(asked.model) ? byTool(asked) : asText(asked),
      };
      const prompt = openingPrompt(setup, setup.form);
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
      const result = await exchange(provider, prompt, options);
      const usage = usageOf(setup.price, result.tokens);
      if ("failure" in result) return { ...result.failure, usage };
      const { message } = result;
      const turn = turnOf(message, usage, setup, (...added) => {
        const messages = [...prompt.messages, replayed(message.content), ...added];
        const most = promptTokens(usage) + usage.output + bytesOf(added);
        return chatAt(provider, setup, { ...prompt, messages }, most);
      });
      return { ...turn, sources: message.content.flatMap(sourcesIn) };
    },
  };
}

function turnOf(
  message: Anthropic.Message,
  usage: Usage,
  setup: Setup,
  continued: (...added: Message[]) => Chat,
): Turn {
  const repair = (text: string, words: string): string[] =>
    fits(setup.reply, text) ? [words] : [words, setup.form.note];
  switch (message.stop_reason) {
    case "end_turn":
    case "stop_sequence": {
      const text = closingText(message.content);
      return { usage, stop: "done", text, reply: (words) => continued(userText(...repair(text, words))) };
    }
    // Only here do tools run: under another reason a call that was cut off can look whole.
    case "tool_use": {
      const calls = message.content
        .filter((block) => block.type === "tool_use")
        .map(({ id, name, input }) => ({ id, name, input: structuredClone(input) }));
      if (calls.length === 0) return { usage, stop: "malformed" };
      const final = setup.form.among(calls);
      if (!final)
        return { usage, stop: "tools", calls, answer: (results) => continued(toolResults(results)) };
      const text = JSON.stringify(final.input);
      const reply = (words: string): Chat =>
        continued(toolResults(sentBack(calls, final, repair(text, words).join("\n\n"))));
      return { usage, stop: "done", text, reply };
    }
    case "pause_turn":
      return { usage, stop: "paused", resumed: continued() };
    case "max_tokens":
      return { usage, stop: "cut" };
    case "refusal":
      return { usage, stop: "refused", category: message.stop_details?.category ?? undefined };
    case "model_context_window_exceeded":
      return { usage, stop: "overflow" };
    case "schema_enforcement_failed":
      return { usage, stop: "malformed" };
    default:
      return { usage, ...unknownStop(setup.model, message.stop_reason) };
  }
}

/** A reply may be split over the last text blocks, or follow a remark in a block of its own. */
function closingText(content: Anthropic.ContentBlock[]): string {
  const texts = content.flatMap((block) => (block.type === "text" ? block.text : []));
  const endings = texts.map((_, at) => texts.slice(at).join(""));
  return endings.find((text) => jsonIn(text) !== undefined) ?? texts.join("");
}

function sourcesIn(block: Anthropic.ContentBlock): Source[] {
  if (block.type !== "web_search_tool_result" || !Array.isArray(block.content)) return [];
  return block.content.map(({ url, title }) => ({ url, title }));
}
