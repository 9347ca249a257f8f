import type { ZodType } from "zod";
import type { Chat, ChatSetup, Stop, ToolCall, ToolResult, ToolSpec } from "../../engine/model.ts";
import { fits, inputSchema, jsonIn } from "./text.ts";

const TOOL = "reply";
const DESCRIPTION = "Gives your final reply. Call it only if <reply-tool> names it.";
const NOT_RUN = "Not run: it came with your reply.";

/** How a conversation asks for its reply. Neither way makes the start of its prompt differ from its session's. */
export interface ReplyForm {
  reply: ZodType;
  tools: ToolSpec[];
  /** Follows the task, and a reply of the wrong shape. */
  note: string;
  /** The call that holds the reply, if one of these does. */
  among(calls: readonly ToolCall[]): ToolCall | undefined;
}

/** A tool for each of the session's replies. A host's own structured output would be part of the cached prefix. */
export function byTool({ reply, replies = {} }: ChatSetup): ReplyForm {
  const listed = Object.entries(replies).map(([kind, input]) => ({ name: `${TOOL}_${kind}`, input }));
  const own = listed.find(({ input }) => input === reply);
  const name = own?.name ?? TOOL;
  const tools = own ? listed : [{ name, input: reply }];
  return {
    reply,
    tools: tools.map((tool) => ({ ...tool, description: DESCRIPTION })),
    note: `<reply-tool>${name}</reply-tool>`,
    // A call of another reply's tool is held to this one's schema, and so goes back for repair.
    among: (calls) =>
      calls.findLast((call) => call.name === name) ?? calls.find((call) => call.name.startsWith(TOOL)),
  };
}

/** The schema in the prompt, for a server that may cut a tool's schema down to the few keywords that it knows. */
export function asText({ reply }: ChatSetup): ReplyForm {
  const note = `<reply-schema>\n${JSON.stringify(inputSchema(reply))}\n</reply-schema>`;
  return { reply, tools: [], note, among: () => undefined };
}

/** A turn that ended on calls: of reading tools, or with the reply among them. */
export function stopOnCalls(
  form: ReplyForm,
  calls: ToolCall[],
  answer: (results: ToolResult[]) => Chat,
): Stop {
  if (calls.length === 0 || calls.some(({ input }) => input === undefined)) return { stop: "malformed" };
  const final = form.among(calls);
  if (!final) return { stop: "tools", calls, answer };
  const text = JSON.stringify(final.input);
  // Of two replies that differ, either may hold the objection or the FAIL.
  const others = calls.filter((call) => form.among([call]) && JSON.stringify(call.input) !== text);
  if (others.length > 0) return { stop: "malformed" };
  // An API wants a result for every call.
  const reply = (words: string): Chat =>
    answer(
      calls.map(({ id }) => ({
        id,
        output: id === final.id ? repair(form, text, words).join("\n\n") : NOT_RUN,
        failed: true,
      })),
    );
  return { stop: "done", text, reply };
}

/** A turn that ended on text. The reply may be split over its last blocks, or follow a remark in one of its own. */
export function stopOnText(form: ReplyForm, blocks: string[], say: (words: string[]) => Chat): Stop {
  const endings = blocks.map((_, at) => blocks.slice(at).join(""));
  const text = endings.find((ending) => jsonIn(ending) !== undefined) ?? blocks.join("");
  return { stop: "done", text, reply: (words) => say(repair(form, text, words)) };
}

function repair({ reply, note }: ReplyForm, text: string, words: string): string[] {
  return fits(reply, text) ? [words] : [words, note];
}
