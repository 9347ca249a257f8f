import { toStrictJsonSchema } from "openai/lib/transform";
import type { ZodType } from "zod";
import { inputSchema } from "../text.ts";

/** A schema for the server to enforce. Strict mode cannot say everything, such as that a field is optional. */
export function enforceable(type: ZodType): { schema: Record<string, unknown>; strict: boolean } {
  const schema = inputSchema(type);
  try {
    return { schema: { ...toStrictJsonSchema(schema) }, strict: true };
  } catch {
    return { schema, strict: false };
  }
}
