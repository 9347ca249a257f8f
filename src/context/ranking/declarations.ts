export interface Definition {
  line: number;
  text: string;
  name: string;
}

const { raw } = String;
const either = (list: string): string => `(?:${list.trim().split(/\s+/).join("|")})`;
const pattern = (source: string): RegExp => new RegExp(source, "u");

const NAME = raw`[\p{L}_$][\p{L}\p{N}_$]*`;
const MODIFIER = either(raw`
  abstract annotation async case companion const data declare default export extern(?:\s"\w+")? fileprivate
  final implicit inline inner internal local mutating open operator override partial private protected
  pub(?:\([\w\s:]+\))? public readonly sealed static suspend typedef unsafe value @\w+`);
const KEYWORD = either(raw`
  actor class contract def defmacro defmodule defp defprotocol enum(?:\sclass)? extension fn fun func
  function\*? impl interface macro_rules! message mixin mod module namespace newtype object proc protocol record
  rpc service struct sub subroutine trait type typealias union`);
/** What follows a declared name, and would not follow a sentence that starts with "type" or "class". */
const BASE = either(
  raw`bool do extends float\d* for func implements interface map string struct u?int\d* where`,
);
const AFTER_NAME = raw`(?=[?!]?\s*(?:$|[({<:;[=])| (?:[A-Z*[#/]|${BASE}\b))`;
const GENERICS = "(?:<[^()]*?>)?";

/** Each captures the name. They describe shapes that many languages share, and no one grammar. */
const DECLARATIONS = [
  // class Cart · pub fn total · func (c *Cart) Total · def self.total
  pattern(
    raw`^\s*(?:${MODIFIER} )*${KEYWORD}${GENERICS} (?:\([^()]*\) |<[^()]*?> )?(?:${NAME}[.:])*(${NAME})${AFTER_NAME}`,
  ),
  // export const total = · let rec total items =
  pattern(raw`^(?:${MODIFIER} )*(?:const|let rec|let|var|val|static) (${NAME})(?!.*\brequire\()`),
  // total = (items) => · total: function ( · total <- function(
  pattern(
    raw`^\s*(?:(?:${MODIFIER}|let|var) )*(?:${NAME}\.)*(${NAME}) ?(?:(?:=|:|<-) ?(?:async )?function\b|(?::[^=]+)?= (?:async )?\([^()]*\)(?::[^=]+)? =>)`,
  ),
  // MAX_ITEMS = 3 · #define MAX_ITEMS · total :: [Item] -> Int · (defn total · data Cart =
  /^([A-Z][A-Z\d_]+)(?:: [^=]+)? = /,
  /^#\s*define (\w+)[ \t(]/,
  /^(\w+) :: /,
  /^\(def[\w-]* ([^\s()]+)/,
  /^data ([A-Z]\w*)/,
  // CREATE TABLE carts · resource "bucket" "carts" {
  /^create (?:or replace |unique )?(?:table|view|index|function|procedure|trigger|type) (?:if not exists )?["`]?([\w.]+)/i,
  /^(?:resource|data|module|variable|output) (?:"[\w-]+" )?"([\w-]+)"/,
];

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
function functionIn(text: string, nextLine: string): string | undefined {
  if (!text.includes("(")) return undefined;
  const [, types, name, rest] = SIGNATURE.exec(withoutGenerics(text)) ?? [];
  if (rest === undefined || (!types && CALL_ARGUMENT.test(rest))) return undefined;
  if (BODY_OPENS.test(rest) || (!rest.endsWith(";") && nextLine.trim() === "{" && rest.includes(")")))
    return name;
  return types && !LITERAL.test(rest) && ENDING.test(rest) ? name : undefined;
}

/** Declarations start early on their line, and the cut bounds what any pattern can cost. */
const LONGEST_LINE = 200;

const QUOTED_QUOTES = /'"""'|"'''"/;

/** The string that ends the block comment or long string which this line leaves open. */
function leftOpen(text: string): string | undefined {
  if (/^\s*\/\*/.test(text)) return text.includes("*/") ? undefined : "*/";
  if (/^\s*(#|\/\/)/.test(text)) return undefined;
  return ['"""', "'''"].find((quotes) => text.split(quotes).length === 2 && !QUOTED_QUOTES.test(text));
}

export function declarations(lines: readonly string[]): Definition[] {
  const found: Definition[] = [];
  let closer: string | undefined;
  for (const [index, whole] of lines.entries()) {
    if (closer) {
      if (whole.includes(closer)) closer = undefined;
      continue;
    }
    closer = leftOpen(whole);
    const text = whole.slice(0, LONGEST_LINE).trimEnd();
    const name =
      DECLARATIONS.find((rule) => rule.test(text))?.exec(text)?.[1] ??
      functionIn(text, lines[index + 1] ?? "");
    if (name) found.push({ line: index + 1, text, name });
  }
  return found;
}
