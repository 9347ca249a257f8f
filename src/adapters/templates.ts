import { readdirSync, readFileSync } from "node:fs";
import { extname, join, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { Liquid } from "liquidjs";
import type { Doc, Prompt, Screen, Templates, Words } from "../engine/templates.ts";
import { block, cell, code, fence, inline, mermaidLabel, printable, terminal } from "../text/index.ts";
import { dataFilter } from "./prompt-data.ts";

const ROOT = fileURLToPath(new URL("../../templates", import.meta.url));

/** A line that holds nothing but one tag, or one capture, leaves no line behind. */
const LONE_TAG = /^[ \t]*(\{%(?:(?!%\}).)*%\}|\{% capture .*\{% endcapture %\})\n/gm;

/** In a document, `[[Steps]]` is a heading or a label that a session may have in another language. */
const PHRASE = /\[\[(.+?)\]\]/g;
const PHRASE_IN_USE = /"([^"]+)" \| t\b|heading: "([^"]+)"/g;

/** By name: templates/council/prompts/frame.md is "council/frame". Shared ones have no prefix. */
export function sources(kind: "documents" | "prompts" | "terminal"): Record<string, string> {
  const paths = readdirSync(ROOT, { recursive: true, encoding: "utf8" }).sort();
  return Object.fromEntries(
    paths.flatMap((path) => {
      const [folder, own, ...rest] = path.slice(0, -extname(path).length).split(sep);
      if (own !== kind || extname(path) === "") return [];
      const name = [...(folder === "shared" ? [] : [folder]), ...rest].join("/");
      return [[name, readFileSync(join(ROOT, path), "utf8").replace(LONE_TAG, "$1")]];
    }),
  );
}

/** A file that `init` copies into a repository. */
export function starter(name: "workflow.yml" | "config.yml"): string {
  return readFileSync(join(ROOT, name), "utf8");
}

function engine(templates: Record<string, string>, outputEscape?: (value: unknown) => string): Liquid {
  const liquid = new Liquid({
    templates,
    cache: true,
    jsTruthy: true,
    lenientIf: true,
    strictFilters: true,
    strictVariables: true,
    ...(outputEscape && { outputEscape }),
  });
  liquid.registerFilter("plural", (count: number, one: string, many?: string) => {
    return `${count} ${count === 1 ? one : (many ?? `${one}s`)}`;
  });
  liquid.registerFilter("usd", (usd: number) => `$${usd.toFixed(2)}`);
  // Rounded up, so that whoever waits until then has waited long enough.
  liquid.registerFilter("minute", (time: string) => {
    return `${new Date(Date.parse(time) + 59_999).toISOString().slice(11, 16)} UTC`;
  });
  return liquid;
}

/** An argument list as a person would type it. Nothing ever runs it. */
export function commandLine(argv: readonly string[]): string {
  const quoted = (arg: string): string =>
    /^[\w@%+=:,./-]+$/.test(arg) ? arg : `'${arg.replaceAll("'", "'\\''")}'`;
  return argv.map(quoted).join(" ");
}

/** `text` writes a value on a line or in a list's item, and `block` between blank lines. */
function documentEngine(
  pages: Record<string, string>,
  write: { text(text: string): string; block(text: string): string },
): Liquid {
  const liquid = engine(pages, (value) => write.text(String(value ?? "")));
  liquid.registerFilter("t", function (phrase: string) {
    return this.context.getSync(["words", phrase]);
  });
  const places = {
    block: write.block,
    cell,
    code,
    fence,
    mermaid: mermaidLabel,
    codes: (texts: string[]) => texts.map(code).join(", "),
    commands: (commands: string[][]) => commands.map((argv) => code(commandLine(argv))).join(", "),
  };
  for (const [name, handler] of Object.entries(places)) liquid.registerFilter(name, { raw: true, handler });
  return liquid;
}

const AS_WRITTEN = {
  text: (text: string) =>
    printable(text)
      .trim()
      .replace(/\n(?=.)/g, "\n  "),
  block: (text: string) =>
    printable(text)
      .replace(/^\s*\n/, "")
      .trimEnd(),
};

export interface HostTemplates extends Templates {
  screen(screen: Screen): string;
  /** A document for a reader of its source, such as a coding agent. Nothing is escaped, so it is never posted. */
  asWritten(doc: Doc, words?: Words): string;
}

/** In a document, `{{ value }}` is one line of inert text, and a filter names any other kind of place. */
export function loadTemplates(protocols: readonly string[]): HostTemplates {
  const pages = Object.entries(sources("documents")).map(
    ([name, text]) => [name, text.replace(PHRASE, '{{ "$1" | t }}')] as const,
  );
  const phrases = pages.flatMap(([, text]) =>
    [...text.matchAll(PHRASE_IN_USE)].flatMap((match) => match[1] ?? match[2] ?? []),
  );
  const documents = documentEngine(Object.fromEntries(pages), { text: inline, block });
  const unescaped = documentEngine(Object.fromEntries(pages), AS_WRITTEN);

  const wording = sources("prompts");
  const prompts = engine(wording);
  prompts.registerFilter("data", dataFilter(Object.values(wording)));

  const screens = engine(sources("terminal"), (value) => String(value ?? "").replace(/\s*\n\s*/g, " "));
  screens.registerFilter("pad", (text: string, width: number) => `${text} `.padEnd(width));

  const english = Object.fromEntries(phrases.map((phrase) => [phrase, phrase]));
  const render = (liquid: Liquid, doc: Doc | Prompt | Screen, words: Words = {}, extras = {}): string =>
    String(
      liquid.renderFileSync(doc.template, doc.data, {
        globals: { ...extras, protocols, words: { ...english, ...words } },
      }),
    ).trim();
  return {
    phrases: Object.keys(english),
    document: (doc, words, extras) => `${render(documents, doc, words, extras)}\n`,
    asWritten: (doc, words) => `${render(unescaped, doc, words)}\n`,
    prompt: (doc) => render(prompts, doc),
    screen: (doc) => `${terminal(render(screens, doc))}\n`,
  };
}
