import { type ZodType, z } from "zod";
import type { ToolResult } from "../../engine/model.ts";
import { readReply } from "../../engine/read-reply.ts";

/** Stands in for text where an API refuses to take none. */
export const EMPTY = "(empty)";

/** Room for what an API adds unseen: its instructions on tools and the reply's format, and turn markers. */
export const UNSEEN_TOKENS = 2_000;

const BYTES_PER_TOKEN = 4;

/** Text cut to a length can end in half a surrogate pair, which the APIs refuse. */
export function sendable(text: string): string {
  return hasText(text) ? text.toWellFormed() : EMPTY;
}

/** For an API that has no field for a tool's failure. */
export function resultText({ output, failed }: ToolResult): string {
  return sendable(failed ? `Error: ${output}` : output);
}

export function hasText(text: string): boolean {
  return text.trim() !== "";
}

/** An image is scaled down before it is read, so its length says nothing of its tokens, which are under this. */
const IMAGE_TOKENS = 5_000;

/** No fewer than its tokens. */
export function bytesOf(value: object): number {
  let images = 0;
  const json = JSON.stringify(value, (key, part) => {
    if (key !== "source" || part?.type !== "base64") return part;
    images++;
    return undefined;
  });
  return Buffer.byteLength(json) + images * IMAGE_TOKENS;
}

/** For when the server did not count. */
export function roughTokens(bytes: number): number {
  return Math.ceil(bytes / BYTES_PER_TOKEN);
}

/** Without what some servers refuse, patterns and `oneOf`, or the bounds that zod gives every integer. */
export function inputSchema(type: ZodType): Record<string, unknown> {
  const { $schema: _dialect, ...schema } = z.toJSONSchema(type, {
    io: "input",
    override({ jsonSchema: node }) {
      if (node.pattern?.startsWith("^")) node.description ??= `Matches ${node.pattern}`;
      delete node.pattern;
      if (node.oneOf) node.anyOf = node.oneOf;
      delete node.oneOf;
      if (node.minimum === Number.MIN_SAFE_INTEGER) delete node.minimum;
      if (node.maximum === Number.MAX_SAFE_INTEGER) delete node.maximum;
    },
  });
  return schema;
}

/** Undefined for text that is not JSON. */
export function jsonIn(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export function fits(reply: ZodType, text: string): boolean {
  return "reply" in readReply(reply, text);
}
