import { closest } from "fastest-levenshtein";
import { type ZodType, z } from "zod";
import { Held } from "../engine/held.ts";
import type { Tool } from "../engine/ports.ts";
import type { Match, Repo } from "../engine/repo.ts";
import { Excerpts, linesOf, within } from "./excerpt.ts";

const LIST_LIMIT = 200;
const SEARCH_LIMIT = 50;

const Lines = z.object({ from: z.int().optional(), to: z.int().optional() });

export const TOOL_INPUTS = {
  list: z.object({ path: z.string().optional() }),
  read: z.object({ path: z.string(), ...Lines.shape, ranges: z.array(Lines).optional() }),
  search: z.object({
    pattern: z.string().min(1),
    regex: z.boolean().optional(),
    path: z.string().optional(),
    context: z.int().optional(),
  }),
};
type Use<I> = (repo: Repo, input: I, held: Held) => Promise<string>;
type Input<Name extends keyof typeof TOOL_INPUTS> = z.infer<(typeof TOOL_INPUTS)[Name]>;

/** The model's mistake, which it is told about so that it can try something else. */
class Miss extends Error {}

/** Paths are only ever looked up in a git tree, so `..` and absolute paths can name nothing outside it. */
function inTree(path = ""): string {
  return path.replace(/^(\.?\/)+|^\.$|\/+$/g, "");
}

async function list(repo: Repo, input: Input<"list">): Promise<string> {
  const folder = inTree(input.path);
  const prefix = folder && `${folder}/`;
  const folders = new Map<string, number>();
  const files: string[] = [];
  for (const { path, kind, bytes } of await repo.entries()) {
    if (!path.startsWith(prefix)) continue;
    const [name = "", ...deeper] = path.slice(prefix.length).split("/");
    if (deeper.length > 0) folders.set(name, (folders.get(name) ?? 0) + 1);
    else files.push(`${name} (${kind === "file" ? `${bytes} bytes` : kind})`);
  }
  const lines = [...[...folders].map(([name, count]) => `${name}/ (${count} files)`), ...files];
  if (lines.length === 0) throw new Miss(`There is no folder "${folder}".`);
  const more = lines.length > LIST_LIMIT ? [`… and ${lines.length - LIST_LIMIT} more; search instead.`] : [];
  return [...lines.slice(0, LIST_LIMIT), ...more].join("\n");
}

async function read(repo: Repo, input: Input<"read">, held: Held): Promise<string> {
  const path = inTree(input.path);
  const text = await repo.read(path);
  if (text === undefined) throw new Miss(await whyUnreadable(repo, path));
  const lines = linesOf(text);
  const { ranges = [] } = input;
  const asked = ranges.length === 0 || input.from || input.to ? [input, ...ranges] : ranges;
  const found = within(
    lines,
    asked.map(({ from = 1, to = lines.length }) => ({ from, to })),
  );
  if (found.length === 0) throw new Miss(`${path} has ${lines.length} lines, so that range is empty.`);

  const excerpts = new Excerpts(held);
  const shown: string[] = [];
  for (const range of found) {
    const { text, to } = excerpts.of(path, lines, range);
    if (to >= range.from) shown.push(text);
    if (to < range.to)
      return `${shown.join("\n\n")}\n… there is no room for more; read on from line ${to + 1}.`;
  }
  return shown.join("\n\n");
}

async function whyUnreadable(repo: Repo, path: string): Promise<string> {
  const entries = await repo.entries();
  const entry = entries.find((candidate) => candidate.path === path);
  if (entry?.kind === "file") return `${path} is binary or too large to read (${entry.bytes} bytes).`;
  if (entry?.kind === "absent") return `${path} exists, but this clone lacks its contents.`;
  if (entry) return `${path} is a ${entry.kind}, which is not followed.`;
  if (entries.some((candidate) => candidate.path.startsWith(`${path}/`))) return `${path} is a folder.`;
  return `There is no file "${path}". ${await nearestPath(repo, path)}`;
}

/** A hint for a path that does not exist. */
export async function nearestPath(repo: Repo, path: string): Promise<string> {
  const paths = (await repo.entries()).map((entry) => entry.path);
  return paths.length === 0 ? "" : `The nearest path is ${closest(path.slice(0, 300), paths)}.`;
}

async function search(repo: Repo, input: Input<"search">, held: Held): Promise<string> {
  const { pattern, regex = false, path, context = 0 } = input;
  const found = await repo.search({ pattern, regex, under: inTree(path), limit: SEARCH_LIMIT });
  if ("invalid" in found) throw new Miss(found.invalid);
  const around = await surroundings(repo, context > 0 ? found.matches : [], context, held);
  const lines = [
    ...found.matches
      .filter((match) => !around.showing.has(match))
      .map((match) => `${match.path}:${match.line}: ${match.text.trim()}`),
    ...(found.more ? ["… the list was cut short; narrow the pattern or the path."] : []),
    ...around.texts,
  ];
  if (lines.length > 0) return lines.join("\n").trimStart();
  // A model that forgot the flag would conclude that the code is not there.
  const meantRegex = !regex && /\||\.[*+]|\\[\w.(]/.test(pattern);
  return meantRegex
    ? "No matches for that literal text. For a regular expression, set regex."
    : "No matches.";
}

/** `showing` has the matches whose lines are among the texts, and so need not be listed too. */
async function surroundings(
  repo: Repo,
  matches: Match[],
  context: number,
  held: Held,
): Promise<{ texts: string[]; showing: Set<Match> }> {
  const excerpts = new Excerpts(held);
  const texts: string[] = [];
  const showing = new Set<Match>();
  for await (const { path, text } of repo.scan([...new Set(matches.map(({ path }) => path))])) {
    const lines = linesOf(text);
    const near = matches.filter((match) => match.path === path);
    for (const range of within(
      lines,
      near.map(({ line }) => ({ from: line - context, to: line + context })),
    )) {
      const { text, to } = excerpts.of(path, lines, range);
      if (to >= range.from) texts.push(`\n${text}`);
      for (const match of near)
        if (text.includes(`\n${match.line}\t${lines[match.line - 1]}`)) showing.add(match);
      if (to < range.to)
        return { texts: [...texts, "… there is no room for the context of the rest."], showing };
    }
  }
  return { texts, showing };
}

/** Their descriptions are in templates/shared/prompts/tools. */
export function toolsFor(repo: Repo): Tool[] {
  const tool = <I>(name: string, input: ZodType<I>, use: Use<I>): Tool => ({
    name,
    input,
    async run(given, held = new Held()) {
      const parsed = input.safeParse(given);
      if (!parsed.success) return { output: z.prettifyError(parsed.error), failed: true };
      try {
        return { output: await use(repo, parsed.data, held), failed: false };
      } catch (error) {
        if (error instanceof Miss) return { output: error.message, failed: true };
        throw error;
      }
    },
  });
  return [
    tool("list", TOOL_INPUTS.list, list),
    tool("read", TOOL_INPUTS.read, read),
    tool("search", TOOL_INPUTS.search, search),
  ];
}
