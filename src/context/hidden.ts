import type { Git } from "../adapters/git/git.ts";
import type { TreeEntry } from "../adapters/git/objects.ts";
import { recordOf } from "../engine/repo.ts";
import type { Matcher } from "./exclude.ts";
import { recordsThatTell } from "./records.ts";

/** An earlier request is an outsider's text, which only its own Planner and Auditor may see. */
const EARLIER_REQUEST = /^\.plans\/[^/]+\/context\.md$/;

/** Smaller files, such as an empty one or `{}`, are alike without being copies. */
const SMALLEST_COPY_BYTES = 16;

/** All that is hidden in a tree: what is excluded, its exact copies, and the records that tell of either. */
export async function hiddenIn(git: Git, tree: readonly TreeEntry[], excluded: Matcher): Promise<Matcher> {
  const blobs = new Set(
    tree
      .filter(({ kind, bytes, path }) => kind === "file" && bytes >= SMALLEST_COPY_BYTES && excluded(path))
      .map(({ oid }) => oid),
  );
  const copies = new Set(tree.filter(({ oid }) => blobs.has(oid)).map(({ path }) => path));
  const hidden: Matcher = (path) => copies.has(path) || EARLIER_REQUEST.test(path) || excluded(path);
  const records = await recordsThatTell(git, tree, hidden);
  return (path) => hidden(path) || records.has(recordOf(path) ?? "");
}
