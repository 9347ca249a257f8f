import { either, NAME, pattern } from "./patterns.ts";

const { raw } = String;

const CONTROL = either(
  "catch elseif for foreach func function if lock return switch synchronized try using while with",
);
/** These start a statement when a space follows, and are good names for a method otherwise. */
const STATEMENT = either(`
  and assert await case defer delete do echo elif else from go guard import match new not or print raise select
  throw unless until when yield`);
const TYPE = raw`[\w$.]+(?:::\w+)*[\[\]?*&]*`;
const SIGNATURE = pattern(
  raw`^\s*(?!${CONTROL} ?\(|(?:${STATEMENT}|if|for|while|with|return|try) )((?:${TYPE}\s+)*)[*&]*(?:${NAME}::)*[~#]?(${NAME}) ?\((.*)`,
);
const CALL_ARGUMENT = /^\s*["'`]|=>|->.*\{$|\bfunc(tion)? ?\(/;
const LITERAL = /^\s*["'\d]/;
/** A prototype, a body on the same line, or parameters that go on. */
const ENDING = /^$|[,;{}]$|=>/;
const BODY_OPENS = /\)[^()]*\{\s*\}?$/;

/** Innermost first: a pattern that matched nested brackets itself would backtrack without end. */
function withoutGenerics(text: string): string {
  const shorter = text.replace(/<[^<>()]*>/g, "");
  return shorter === text ? text : withoutGenerics(shorter);
}

/** The C family has no keyword: a function is a name and parameters, told from a call by what surrounds them. */
export function functionIn(text: string, nextLine: string): string | undefined {
  if (!text.includes("(")) return undefined;
  const [, types, name, rest] = SIGNATURE.exec(withoutGenerics(text)) ?? [];
  if (rest === undefined || (!types && CALL_ARGUMENT.test(rest))) return undefined;
  if (BODY_OPENS.test(rest) || (!rest.endsWith(";") && nextLine.trim() === "{" && rest.includes(")")))
    return name;
  return types && !LITERAL.test(rest) && ENDING.test(rest) ? name : undefined;
}
