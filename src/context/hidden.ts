import type { Git } from "../adapters/git/git.ts";
import { recordOf } from "../engine/repo.ts";
import { isSecretByName, type Matcher } from "./exclude.ts";
import { COMPARED_BYTES, type Tree, textsOf, withoutLicence } from "./passages.ts";
import { recordsThatTell } from "./records.ts";

/** An earlier request is an outsider's text, which only its own Planner and Auditor may see. */
const EARLIER_REQUEST = /^\.plans\/[^/]+\/context\.md$/;

/** Smaller files, such as an empty one or `{}`, are alike without being copies. */
const SMALLEST_COPY_BYTES = 16;

const BUILD_FOLDER = /^(.*\/)?(dist|build|out|target|coverage|_site|\.next|node_modules)\//;

type Hidden = { hides: Matcher; copies: Set<string>; records: Set<string> };

/** All that is hidden in a tree: what is excluded, its exact copies, and the records that tell of either. */
export async function hiddenIn(git: Git, tree: Tree, excluded: Matcher): Promise<Hidden> {
  // In a build's folder that is excluded whole, it is the excluded file that is the copy.
  const isBuilt = (path: string): boolean => {
    const folder = BUILD_FOLDER.exec(path)?.[0];
    return folder !== undefined && excluded(`${folder}anything`) && !isSecretByName(path);
  };
  const files = tree.filter(({ kind, bytes }) => kind === "file" && bytes >= SMALLEST_COPY_BYTES);
  const blobs = new Set(files.flatMap(({ path, oid }) => (excluded(path) && !isBuilt(path) ? oid : [])));
  const twins = files.filter(({ path, oid }) => blobs.has(oid) && !excluded(path));
  const copies = new Set(twins.map(({ path }) => path));
  for await (const { path, text } of textsOf(git, twins, COMPARED_BYTES)) {
    if (withoutLicence(text).trim() === "") copies.delete(path);
  }
  const hidden: Matcher = (path) => copies.has(path) || EARLIER_REQUEST.test(path) || excluded(path);
  const records = await recordsThatTell(git, tree, hidden);
  return { hides: (path) => hidden(path) || records.has(recordOf(path) ?? ""), copies, records };
}
