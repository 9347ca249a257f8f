import { join } from "node:path";
import { type Match, RECORDS, type Repo, type Search } from "../../engine/repo.ts";
import { escapeRegExp, REDACTED } from "../../text/credentials.ts";
import { ByteReader, decode, NEWLINE, NUL } from "./bytes.ts";
import type { Git } from "./git.ts";
import { streamOffline } from "./partial.ts";
import { patternFault } from "./pattern.ts";
import { GitFailure, stream } from "./process.ts";
import type { TreeEntry } from "./tree.ts";

const TIMEOUT_MS = 10_000;
const MAX_EXCLUDES = 100;
const LINE_CHARS = 300;
/** How much of a long line is kept ahead of its match. */
const LEAD_CHARS = 100;
const MAX_CHAR_BYTES = 4;

export interface Scope {
  commit: string;
  tree: readonly TreeEntry[];
  /** The files that may show in results, by path. */
  readable: ReadonlyMap<string, TreeEntry>;
  /** The lines of a file that are shown otherwise than they are stored, by number. */
  redactedLines?(path: string): Promise<ReadonlyMap<number, string>>;
  timeoutMs?: number;
}

export async function searchTree(git: Git, scope: Scope, search: Search): ReturnType<Repo["search"]> {
  const invalid = patternFault(search.pattern, search.regex);
  if (invalid) return { invalid };
  const paths = pathspecs(scope, search.under);
  if (!paths) return { matches: [], more: false };

  const matches: Match[] = [];
  const reader = new ByteReader(grep(git, scope, search, paths));
  try {
    while (await reader.hasMore()) {
      const path = decode(await reader.until(NUL)).slice(`${scope.commit}:`.length);
      const line = Number(decode(await reader.until(NUL)));
      const offset = Number(decode(await reader.until(NUL))) - 1;
      if (!scope.readable.has(path)) {
        await reader.until(NEWLINE, 0);
        continue;
      }
      const bytes = await reader.until(NEWLINE, offset + (LINE_CHARS + 2) * MAX_CHAR_BYTES);
      const redacted = (await scope.redactedLines?.(path))?.get(line);
      const text = redacted === undefined ? excerpt(bytes, offset) : redactedExcerpt(redacted, search);
      if (text === undefined) continue;
      if (matches.length >= search.limit) return { matches, more: true };
      matches.push({ path, line, text });
    }
    return { matches, more: false };
  } catch (error) {
    if (!(error instanceof GitFailure)) throw error;
    if (error.timedOut) return { matches, more: true };
    if (error.exitCode === 1) return { matches, more: false };
    if (error.reason.startsWith("-e option, ")) return { invalid: error.reason.slice("-e option, ".length) };
    throw error;
  } finally {
    await reader.close();
  }
}

/** What git should look at; undefined when `under` holds no readable file. */
function pathspecs({ tree, readable }: Scope, under: string): string[] | undefined {
  const root = under
    .split("/")
    .filter((part) => part !== "" && part !== ".")
    .join("/");
  const inside = tree.filter(({ path }) => root === "" || path === root || path.startsWith(`${root}/`));
  if (!inside.some(({ path }) => readable.has(path))) return undefined;
  // Only to save time and memory: arguments are limited, so the results are filtered as well.
  const largestUnreadable = inside
    .filter(({ kind, path }) => kind === "file" && !readable.has(path))
    .sort((a, b) => b.bytes - a.bytes)
    .slice(0, MAX_EXCLUDES);
  return [
    ...(root === "" ? [".", `:(exclude,literal)${RECORDS}`] : [`:(literal)${root}`]),
    ...largestUnreadable.map(({ path }) => `:(exclude,literal)${path}`),
  ];
}

function grep(git: Git, scope: Scope, { pattern, regex }: Search, paths: string[]) {
  const flags = ["-z", "-I", "--ignore-case", "--line-number", "--column", "--full-name", "--no-textconv"];
  const args = ["grep", ...flags, regex ? "-E" : "-F", "-e", pattern, scope.commit, "--", ...paths];
  const { gitDir } = git;
  const options = {
    timeoutMs: scope.timeoutMs ?? TIMEOUT_MS,
    config: ["grep.threads=4"],
    // Git would take .gitattributes from the work tree or the index, and skip text marked "-diff".
    // So it gets a work tree and an index that have none.
    env: {
      GIT_LITERAL_PATHSPECS: "0",
      GIT_DIR: gitDir,
      GIT_WORK_TREE: gitDir,
      GIT_INDEX_FILE: join(gitDir, "no-such-index"),
    },
  };
  const isWhole = !scope.tree.some(({ kind }) => kind === "absent");
  return isWhole ? stream(gitDir, args, options) : streamOffline(git, args, options);
}

/**
 * Git matched the stored line, so to report that would let a secret be guessed letter by letter. The line counts
 * only if plain words of the pattern are in what is left of it, which makes it match whatever the secret is.
 */
function redactedExcerpt(line: string, { pattern, regex }: Search): string | undefined {
  const words = regex ? plainAlternatives(pattern) : [escapeRegExp(pattern)];
  if (words.length === 0) return undefined;
  const at = line.replaceAll(REDACTED, "\n".repeat(REDACTED.length)).search(new RegExp(words.join("|"), "i"));
  return at === -1 ? undefined : excerpt(Buffer.from(line), Buffer.byteLength(line.slice(0, at)));
}

/** Those of an expression's alternatives that have no repeat, class or group, and so mean the same here as to git. */
function plainAlternatives(pattern: string): string[] {
  const bare = pattern.replace(/^\(([^()]*)\)$/, "$1");
  if (/[()[\]]|\\\|/.test(bare)) return [];
  return bare.split("|").filter((part) => /^\^?([^\\^$*+?{}]|\\[./])+$/.test(part));
}

/** The line, or when it is long the part around the match that starts at byte `offset`. */
function excerpt(bytes: Buffer, offset: number): string {
  const from = Math.max(0, offset - (LINE_CHARS + 2) * MAX_CHAR_BYTES);
  const before = [...decode(bytes.subarray(from, offset))];
  const chars = [...decode(bytes.subarray(from)).replace(/\r$/, "")];
  if (chars.length <= LINE_CHARS) return chars.join("");
  const start = Math.max(0, Math.min(before.length - LEAD_CHARS, chars.length - LINE_CHARS));
  const end = start + LINE_CHARS;
  return `${start > 0 ? "…" : ""}${chars.slice(start, end).join("")}${end < chars.length ? "…" : ""}`;
}
