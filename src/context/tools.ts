import { closest } from "fastest-levenshtein";
import { type ZodType, z } from "zod";
import type { Tool } from "../engine/ports.ts";
import type { Repo } from "../engine/repo.ts";

const LIST_LIMIT = 200;
const READ_LINES = 400;
const READ_CHARACTERS = 24_000;
const LINE_CHARACTERS = 1_000;
const SEARCH_LIMIT = 50;

export const TOOL_INPUTS = {
  list: z.object({ path: z.string().optional() }),
  read: z.object({ path: z.string(), from: z.int().optional(), to: z.int().optional() }),
  search: z.object({
    pattern: z.string().min(1),
    regex: z.boolean().optional(),
    path: z.string().optional(),
  }),
};
type Use<I> = (repo: Repo, input: I) => Promise<string>;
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

async function read(repo: Repo, input: Input<"read">): Promise<string> {
  const path = inTree(input.path);
  const text = await repo.read(path);
  if (text === undefined) throw new Miss(await whyUnreadable(repo, path));
  const lines = text.replace(/\r?\n$/, "").split(/\r?\n/);
  const from = Math.max(1, input.from ?? 1);
  const to = Math.min(lines.length, input.to ?? Infinity, from + READ_LINES - 1);
  if (from > to) throw new Miss(`${path} has ${lines.length} lines, so that range is empty.`);

  const shown: string[] = [];
  let room = READ_CHARACTERS;
  for (const line of lines.slice(from - 1, to)) {
    const cut = line.length > LINE_CHARACTERS ? `${line.slice(0, LINE_CHARACTERS).toWellFormed()}…` : line;
    room -= cut.length;
    if (room < 0) break;
    shown.push(`${from + shown.length}\t${cut}`);
  }
  return [`${path}, lines ${from}-${from + shown.length - 1} of ${lines.length}`, ...shown].join("\n");
}

async function whyUnreadable(repo: Repo, path: string): Promise<string> {
  const entries = await repo.entries();
  const entry = entries.find((candidate) => candidate.path === path);
  if (entry?.kind === "file") return `${path} is binary or too large to read (${entry.bytes} bytes).`;
  if (entry) return `${path} is a ${entry.kind}, which is not followed.`;
  if (entries.some((candidate) => candidate.path.startsWith(`${path}/`))) return `${path} is a folder.`;
  return `There is no file "${path}". ${await nearestPath(repo, path)}`;
}

/** A hint for a path that does not exist. */
export async function nearestPath(repo: Repo, path: string): Promise<string> {
  const paths = (await repo.entries()).map((entry) => entry.path);
  return paths.length === 0 ? "" : `The nearest path is ${closest(path.slice(0, 300), paths)}.`;
}

async function search(repo: Repo, { pattern, regex = false, path }: Input<"search">): Promise<string> {
  const found = await repo.search({ pattern, regex, under: inTree(path), limit: SEARCH_LIMIT });
  if ("invalid" in found) throw new Miss(found.invalid);
  const lines = found.matches.map((match) => `${match.path}:${match.line}: ${match.text.trim()}`);
  if (found.more) lines.push("… the list was cut short; narrow the pattern or the path.");
  if (lines.length > 0) return lines.join("\n");
  // A model that forgot the flag would conclude that the code is not there.
  const meantRegex = !regex && /\||\.[*+]|\\[\w.(]/.test(pattern);
  return meantRegex
    ? "No matches for that literal text. For a regular expression, set regex."
    : "No matches.";
}

/** Their descriptions are in templates/shared/prompts/tools. */
export function toolsFor(repo: Repo): Tool[] {
  const tool = <I>(name: string, input: ZodType<I>, use: Use<I>): Tool => ({
    name,
    input,
    async run(given) {
      const parsed = input.safeParse(given);
      if (!parsed.success) return { output: z.prettifyError(parsed.error), failed: true };
      try {
        return { output: await use(repo, parsed.data), failed: false };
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
