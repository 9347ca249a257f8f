// Writes templates/data.d.ts: for each template, the fields that it reads. The type checker holds every use to it.
import { writeFileSync } from "node:fs";
import {
  AssignTag,
  ForTag,
  Liquid,
  RenderTag,
  type Template,
  type Token,
  TypeGuards,
  toValueSync,
  Value,
} from "liquidjs";
import { sources } from "../src/adapters/templates.ts";

/** What is read of a value, by field. What is read of a list's items is under `first`. */
type Reads = Map<string, Reads>;

/** What a name stands for. What is read of a template's own variable is dropped. */
type Scope = { names: Map<string, Reads>; data: Reads };

const GLOBALS = ["forloop", "words", "protocols", "label", "filesUrl"];
/** After one of these filters, a list still has the same kind of items. */
const KEEPS_ITEMS = ["reverse", "slice", "concat", "default"];
/** Folders whose templates are chosen by a name that is only known at run time. */
const CHOSEN = /(?<=(?:^|\/)(?:personas|tools)\/).*/;

function field(reads: Reads, name: string): Reads {
  const known = reads.get(name) ?? new Map();
  reads.set(name, known);
  return known;
}

function readToken(token: unknown, scope: Scope): Reads {
  if (!TypeGuards.isPropertyAccessToken(token)) return new Map();
  let reads: Reads | undefined;
  for (const prop of token.props) {
    if (TypeGuards.isWordToken(prop) || TypeGuards.isQuotedToken(prop)) {
      reads = reads
        ? field(reads, prop.content)
        : (scope.names.get(prop.content) ?? field(scope.data, prop.content));
    } else {
      readToken(prop, scope);
      reads = new Map();
    }
  }
  return reads ?? new Map();
}

function read(argument: Value | Token, scope: Scope): Reads {
  if (!(argument instanceof Value)) return readToken(argument, scope);
  let [reads = new Map()] = argument.initial.postfix.map((token) => readToken(token, scope));
  for (const { name, args } of argument.filters) {
    for (const arg of args) readToken(arg, scope);
    if (name === "map" && TypeGuards.isQuotedToken(args[0])) field(field(reads, "first"), args[0].content);
    if (!KEEPS_ITEMS.includes(name)) reads = new Map();
  }
  return reads;
}

function walk(templates: Template[], scope: Scope): void {
  for (const template of templates) {
    const values = [...(template.arguments?.() ?? [])].map((argument) => read(argument, scope));
    const [first = new Map()] = values;
    for (const { content } of template.localScope?.() ?? [])
      scope.names.set(content, template instanceof AssignTag ? first : new Map());

    // A partial's parameters come in the order of its arguments.
    const parameters = [...(template.partialScope?.()?.scope ?? [])];
    const given = parameters.map((name, at): [string, Reads] => [String(name), values[at] ?? new Map()]);
    if (template instanceof ForTag) given.push([template.variable, field(first, "first")]);
    const outer = template instanceof RenderTag ? scopeOf(new Map()) : scope;
    const children = template.children ? toValueSync(template.children(true, true)) : [];
    walk(children, given.length > 0 ? { ...outer, names: new Map([...outer.names, ...given]) } : outer);
  }
}

function scopeOf(data: Reads): Scope {
  return { data, names: new Map(GLOBALS.map((name) => [name, new Map()])) };
}

function typeOf(reads: Reads): string {
  const fields = [...reads].sort(([a], [b]) => (a < b ? -1 : 1));
  return reads.size === 0
    ? "unknown"
    : `{ ${fields.map(([name, of]) => `${name}: ${typeOf(of)}`).join("; ")} }`;
}

function mapOf(name: string, kind: Parameters<typeof sources>[0]): string {
  const templates = sources(kind);
  const liquid = new Liquid({ templates });
  const rows = new Set<string>();
  for (const template of Object.keys(templates)) {
    const reads: Reads = new Map();
    walk(liquid.parseFileSync(template), scopeOf(reads));
    const chosen = reads.size === 0 && CHOSEN.test(template);
    const key = chosen ? `[name: \`${template.replace(CHOSEN, "$")}{string}\`]` : `"${template}"`;
    rows.add(`  ${key}: ${typeOf(reads)};\n`);
  }
  return `export interface ${name} {\n${[...rows].join("")}}\n`;
}

const parts = [
  "// What each template reads. `npm run build` writes this from the templates themselves.\n",
  mapOf("Documents", "documents"),
  mapOf("Prompts", "prompts"),
  mapOf("Screens", "terminal"),
];
writeFileSync(new URL("../templates/data.d.ts", import.meta.url), parts.join("\n"));
