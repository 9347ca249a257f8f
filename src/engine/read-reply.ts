import { type ZodType, z } from "zod";
import { messageOf } from "./errors.ts";

type Schema = z.core.JSONSchema.JSONSchema;

const MOST_PROBLEMS = 20;
/** Nothing may stand outside the fence: beside prose, JSON may be a quotation, and no answer. */
const FENCED = /^\s*```(?:json)?\s*\n(.*)```\s*$/is;
/** Some servers leave a model's thinking in its reply, and its opening tag may have been part of the prompt. */
const THINKING = /^(?!\s*(?:\{|```)).*?(?:<\/(?:think|thinking|thought)>|\[\/THINK\])/s;

/** A model's reply as a value of its schema, or what the model must be told to mend. */
export function readReply<R>(type: ZodType<R>, text: string): { reply: R } | { problems: string[] } {
  if (text.trim() === "") return { problems: ["The reply was empty."] };
  let json: unknown;
  try {
    const said = text.replace(THINKING, "");
    json = JSON.parse(FENCED.exec(said)?.[1] ?? said);
  } catch (error) {
    return { problems: [`It was not one bare JSON object (${messageOf(error)}).`] };
  }
  const result = type.safeParse(asMeant(json, z.toJSONSchema(type, { io: "input" })));
  if (result.success) return { reply: result.data };
  return { problems: problemsOf(result.error.issues).slice(0, MOST_PROBLEMS) };
}

/**
 * Mends the slips that can mean only one thing, and so are not worth a repair turn: a word of an enum in other
 * letters, a list or a number sent as a string, and a null left out. A missing list is never taken as empty.
 */
function asMeant(value: unknown, schema: Schema): unknown {
  const variants = variantsOf(schema);
  const takes = (type: "null" | "string"): boolean =>
    variants.some((variant) => [variant.type].flat().includes(type));
  if (value === undefined) return takes("null") ? null : undefined;
  if (typeof value === "string") {
    if (!takes("string")) return inString(value, schema);
    const words = variants.flatMap((variant) => variant.enum ?? variant.const ?? []);
    return words.find((word) => String(word).toLowerCase() === value.trim().toLowerCase()) ?? value;
  }
  if (Array.isArray(value)) {
    const items = variants.find((variant) => variant.items)?.items;
    return isRecord(items) ? value.map((item) => asMeant(item, items)) : value;
  }
  if (!isRecord(value)) return value;
  const fields = variants.map(fieldsOf).find((candidate) => isOfKind(value, candidate)) ?? [];
  const mended = fields.map(([name, field]) => [name, asMeant(value[name], field)]);
  return { ...value, ...Object.fromEntries(mended.filter(([, field]) => field !== undefined)) };
}

function inString(text: string, schema: Schema): unknown {
  try {
    const value: unknown = JSON.parse(text);
    return typeof value === "string" ? text : asMeant(value, schema);
  } catch {
    return text;
  }
}

function variantsOf(schema: Schema): Schema[] {
  return (schema.anyOf ?? schema.oneOf)?.flatMap(variantsOf) ?? [schema];
}

function fieldsOf({ properties = {} }: Schema): [string, Schema][] {
  return Object.entries(properties).flatMap(([name, field]) => (isRecord(field) ? [[name, field]] : []));
}

/** The variants of a union are told apart by their constant fields. */
function isOfKind(value: Record<string, unknown>, fields: [string, Schema][]): boolean {
  return fields.every(([name, field]) => !("const" in field) || asMeant(value[name], field) === field.const);
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function problemsOf(issues: readonly z.core.$ZodIssue[], above: PropertyKey[] = []): string[] {
  return issues.flatMap((issue) => {
    const path = [...above, ...issue.path];
    // Of a union zod says only "Invalid input". What helps is what is wrong with the variant that was meant.
    const variants = issue.code === "invalid_union" ? issue.errors : [];
    const meant = variants.find((errors) => !errors.some(isOtherKind));
    if (meant) return problemsOf(meant, path);
    const kinds = variants.flat().filter(isOtherKind);
    const [first] = kinds;
    if (!first) return `${z.core.toDotPath(path)}: ${issue.message}`;
    return `${z.core.toDotPath([...path, ...first.path])}: expected one of ${kinds.flatMap(({ values }) => values).join(", ")}`;
  });
}

function isOtherKind(issue: z.core.$ZodIssue): issue is z.core.$ZodIssueInvalidValue {
  return issue.code === "invalid_value" && issue.path.length === 1 && issue.values.length === 1;
}
