import type { Bare } from "./bare.ts";
import { commitAt } from "./history.ts";

/** A file's content, or an entry of another kind; null deletes. */
type FileContent =
  string | Buffer | { executable: string | Buffer } | { symlink: string } | { submodule: string } | null;
export type FileChanges = Record<string, FileContent>;

export interface NewCommit {
  ref: string;
  parents: string[];
  message: string;
  by: string;
  email?: string;
  at: string;
  /** Replaces the first parent's whole tree. */
  tree?: string;
  files?: FileChanges;
}

const FOLDER = "40000";

interface Item {
  mode: string;
  sha: string;
}

export function writeCommit(git: Bare, commit: NewCommit): string {
  const [parent] = commit.parents;
  const changes = Object.entries(commit.files ?? {}).map(([path, content]) => ({
    // A tree is sorted by bytes, and Latin-1 has a character for each.
    path: Buffer.from(path).toString("latin1").split("/"),
    item: itemOf(git, content),
  }));
  const tree = changed(git, commit.tree ?? (parent && commitAt(git, parent).tree), changes);
  const when = `${Math.floor(Date.parse(commit.at) / 1000)} +0000`;
  const lines = [
    `tree ${tree ?? git.write("tree", Buffer.alloc(0))}`,
    ...commit.parents.map((sha) => `parent ${sha}`),
    `author ${commit.by} <${commit.email ?? `${commit.by}@users.noreply.github.com`}> ${when}`,
    `committer GitHub <noreply@github.com> ${when}`,
    `\n${commit.message.trimEnd()}\n`,
  ];
  const sha = git.write("commit", Buffer.from(lines.join("\n")));
  git.setRef(commit.ref, sha);
  return sha;
}

function itemOf(git: Bare, content: FileContent): Item | null {
  const blob = (mode: string, bytes: string | Buffer) => ({
    mode,
    sha: git.write("blob", Buffer.from(bytes)),
  });
  if (content === null) return null;
  if (typeof content === "string" || Buffer.isBuffer(content)) return blob("100644", content);
  if ("executable" in content) return blob("100755", content.executable);
  if ("symlink" in content) return blob("120000", content.symlink);
  return { mode: "160000", sha: content.submodule };
}

type Changes = { path: string[]; item: Item | null }[];

/** The tree with these changes; undefined if that leaves it empty. */
function changed(git: Bare, tree: string | undefined, changes: Changes): string | undefined {
  const items = itemsOf(tree ? git.read("tree", tree).toString("latin1") : "");
  const below = new Map<string, Changes>();
  for (const { path, item } of changes) {
    const [name = "", ...rest] = path;
    if (rest.length > 0) below.set(name, [...(below.get(name) ?? []), { path: rest, item }]);
    else if (item) items.set(name, item);
    else items.delete(name);
  }
  for (const [name, inside] of below) {
    const folder = items.get(name)?.mode === FOLDER ? items.get(name)?.sha : undefined;
    const sha = changed(git, folder, inside);
    if (sha) items.set(name, { mode: FOLDER, sha });
    else if (folder) items.delete(name);
  }
  const records = [...items]
    .map(([name, { mode, sha }]) => ({
      order: mode === FOLDER ? `${name}/` : name,
      bytes: [Buffer.from(`${mode} ${name}\0`, "latin1"), Buffer.from(sha, "hex")],
    }))
    .sort((a, b) => (a.order < b.order ? -1 : 1));
  return items.size > 0 ? git.write("tree", Buffer.concat(records.flatMap(({ bytes }) => bytes))) : undefined;
}

function itemsOf(tree: string): Map<string, Item> {
  return new Map(
    [...tree.matchAll(/(\d+) ([^\0]+)\0(.{20})/gs)].map(([, mode = "", name = "", sha = ""]) => [
      name,
      { mode, sha: Buffer.from(sha, "latin1").toString("hex") },
    ]),
  );
}
