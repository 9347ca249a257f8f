import type { Files } from "../../engine/branch.ts";
import { Problem } from "../../engine/errors.ts";
import { MAX_FILE_BYTES, type Repo } from "../../engine/repo.ts";
import { decode } from "./bytes.ts";
import type { Git } from "./git.ts";
import { isBinary, readBlobs } from "./objects.ts";
import { searchTree } from "./search.ts";
import { listTree, type TreeEntry } from "./tree.ts";

const MIB = 2 ** 20;
/** A session's folder is held in memory. What we write there is a small part of this. */
const MOST_FOLDER_BYTES = 16 * MIB;

interface Options {
  /** The commit's tree, where it has been listed already. */
  tree?: readonly TreeEntry[];
  /** Is given each file whole, before any part of it is shown. It must keep the line numbers. */
  redact?: (text: string) => string;
}

const NO_LINES: ReadonlyMap<number, string> = new Map();

export function repoAt(
  git: Git,
  commit: string,
  hidden: (path: string) => boolean,
  { tree: given, redact = (text) => text }: Options = {},
): Repo {
  const redacted = new Map<string, ReadonlyMap<number, string>>();
  let listing: ReturnType<typeof list> | undefined;

  async function list() {
    const tree = given ?? (await listTree(git, commit));
    const visible = tree.filter(({ path }) => !hidden(path));
    const files = visible.filter(({ kind, bytes }) => kind === "file" && bytes <= MAX_FILE_BYTES);
    return {
      tree,
      entries: visible.map(({ path, kind, bytes }) => ({ path, kind, bytes })),
      readable: new Map(files.map((entry) => [entry.path, entry])),
    };
  }

  function listed() {
    listing ??= list().catch((error: unknown) => {
      listing = undefined;
      throw error;
    });
    return listing;
  }

  async function* scan(paths: readonly string[]) {
    const { readable } = await listed();
    const wanted = paths.flatMap((path) => readable.get(path) ?? []);
    for await (const { entry, content } of readBlobs(git, wanted)) {
      if (isBinary(content)) continue;
      const raw = decode(content);
      const text = redact(raw);
      redacted.set(entry.path, text === raw ? NO_LINES : changedLines(raw, text));
      yield { path: entry.path, text };
    }
  }

  async function read(path: string): Promise<string | undefined> {
    for await (const { text } of scan([path])) return text;
    return undefined;
  }

  async function redactedLines(path: string): Promise<ReadonlyMap<number, string>> {
    if (!redacted.has(path)) await read(path);
    return redacted.get(path) ?? NO_LINES;
  }

  return {
    commit,
    entries: async () => (await listed()).entries,
    hides: async (path) => (await listed()).tree.some((entry) => entry.path === path) && hidden(path),
    read,
    scan,
    search: async (search) => searchTree(git, { commit, redactedLines, ...(await listed()) }, search),
  };
}

function changedLines(before: string, after: string): Map<number, string> {
  const lines = after.split("\n");
  return new Map(
    before
      .split("\n")
      .flatMap((line, index) => (line === lines[index] ? [] : [[index + 1, lines[index] ?? ""]])),
  );
}

/**
 * Everything under `folder`, by its path inside it. The gate compares these texts, so an entry that its text
 * does not fully describe (a link, a submodule, an executable, bytes that are not UTF-8) ends with its identity.
 */
export async function readFolder(git: Git, commit: string, folder: string): Promise<Files> {
  const prefix = folder.replace(/\/*$/, "/");
  const tree = await listTree(git, commit, prefix);
  if (tree.reduce((sum, { bytes }) => sum + bytes, 0) > MOST_FOLDER_BYTES) {
    const { path, bytes } = tree.reduce((a, b) => (b.bytes > a.bytes ? b : a));
    throw new Problem(
      `${path} has ${Math.ceil(bytes / MIB)} MiB, and a session's folder may hold ${MOST_FOLDER_BYTES / MIB} MiB in all. Commit its removal, then resume.`,
    );
  }
  const blobs = tree.filter(({ kind }) => kind !== "submodule");
  const texts = new Map<TreeEntry, string>();
  for await (const { entry, content } of readBlobs(git, blobs)) {
    const text = decode(content);
    const exact = entry.mode === "100644" && content.equals(Buffer.from(text));
    texts.set(entry, exact ? text : text + identity(entry));
  }

  const files = new Map<string, string>();
  for (const entry of tree) {
    let path = entry.path.slice(prefix.length);
    // Two names that are not UTF-8 can decode alike.
    while (files.has(path)) path += "\uFFFD";
    files.set(path, texts.get(entry) ?? identity(entry));
  }
  return files;
}

/** A comment in YAML, so that a status file which was made executable still loads. */
function identity({ mode, oid }: TreeEntry): string {
  return `\n# git object ${mode} ${oid}\n`;
}
