import type { ChatSetup, ToolCall, ToolResult, ToolSpec } from "../../engine/model.ts";
import { inputSchema } from "./text.ts";

const TOOL = "reply";
const DESCRIPTION = "Gives your final reply. Call it only if <reply-tool> names it.";
const NOT_RUN = "Not run: it came with your reply.";

/** How a conversation asks for its reply. Neither way makes the start of its prompt differ from its session's. */
export interface ReplyForm {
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
  return { tools: [], note, among: () => undefined };
}

/** The results of a turn whose reply was not accepted. An API wants one for every call. */
export function sentBack(calls: readonly ToolCall[], final: ToolCall, why: string): ToolResult[] {
  return calls.map(({ id }) => ({ id, output: id === final.id ? why : NOT_RUN, failed: true }));
}
