import { MAX_FILE_BYTES, type Repo, recordOf } from "../../engine/repo.ts";
import { bm25, type Scores } from "./bm25.ts";
import { type Kind, kindOf, looksGenerated, splitPath } from "./kinds.ts";
import { imported, tested } from "./links.ts";
import { Names } from "./names.ts";
import { definitions } from "./outline.ts";
import { type Counts, Query } from "./query.ts";

/** Tuned on the first two sets of cases in docs/ranking.md. Keep the third out of any tuning. */
const WEIGHT = { content: 1, path: 0.5, named: 0.5, imported: 0.5, defined: 0.25, tested: 0.25 };
const KIND_WEIGHT = { source: 1, other: 0.5, test: 0.5, example: 0.5, prose: 0.5, foreign: 0 };

const RESULTS = 30;
/** Only this many files are read a second time, for their definitions. */
const SHORTLIST = 200;
const LEADS = 10;

/** Past either limit, counting only the files that would be read, none is. */
const MAX_FILES = 100_000;
const MAX_BYTES = 500_000_000;
/** Anything larger that is not source is data. */
const MAX_OTHER_BYTES = 500_000;
const MAX_REQUEST_CHARACTERS = 65_536;

export interface RankedFiles {
  /** Best first. */
  paths: string[];
  by: "content" | "path";
}

interface File {
  path: string;
  bytes: number;
  kind: Kind;
  /** The sum of the signals that count for less where a file is not source. */
  sum: number;
  /** The signal that is as good for a document or a test as for source. */
  named: number;
}

/** The files most likely to matter to a request, best first. docs/ranking.md explains the signals. */
export async function rankFiles(repo: Repo, request: string): Promise<RankedFiles> {
  const text = request.slice(0, MAX_REQUEST_CHARACTERS);
  const query = new Query(text);
  const files = (await repo.entries())
    .filter(({ kind, path }) => kind === "file" && isWanted(path, text))
    .map(({ path, bytes }) => ({ path, bytes, kind: kindOf(path), sum: 0, named: 0 }));
  const readable = files.filter(isWorthReading);
  const fits =
    readable.length <= MAX_FILES && readable.reduce((sum, { bytes }) => sum + bytes, 0) <= MAX_BYTES;

  if (fits) add(files, bm25(await readContents(repo, readable, query), query.weights), WEIGHT.content);
  const own = files.filter(({ kind }) => kind !== "foreign");
  const paths = new Map(own.map(({ path }) => [path, query.count(splitPath(path).stem)]));
  add(own, bm25(paths, query.weights), WEIGHT.path);
  const named = new Names(own).find(text, 2);
  for (const file of own) file.named = (named.get(file.path) ?? 0) * WEIGHT.named;
  if (fits) await lookCloser(repo, files, query);
  return { paths: best(files, RESULTS).map(({ path }) => path), by: fits ? "content" : "path" };
}

/** The best score counts as 1, so that signals can be added whatever the size of the repository or the request. */
function add(files: readonly File[], scores: Scores, weight: number): void {
  const top = [...scores.values()].reduce((a, b) => Math.max(a, b), 0);
  if (top > 0) for (const file of files) file.sum += ((scores.get(file.path) ?? 0) / top) * weight;
}

const weighted = ({ sum, kind, named }: File): number => sum * KIND_WEIGHT[kind] + named;
const unweighted = ({ sum, named }: File): number => sum + named;

/** With nothing else to go by, large source files are where most changes land. Last comes git's order. */
function best(files: readonly File[], count: number, score = weighted): File[] {
  return files
    .toSorted((a, b) => score(b) - score(a) || KIND_WEIGHT[b.kind] - KIND_WEIGHT[a.kind] || b.bytes - a.bytes)
    .slice(0, count);
}

/** An earlier plan repeats the words of its request in every file, so it ranks only where its path is given. */
function isWanted(path: string, request: string): boolean {
  const record = recordOf(path);
  if (record === undefined) return true;
  return request
    .split(record)
    .slice(1)
    .some((rest) => (record + rest).startsWith(path) || !/^\/?[\w-]/.test(rest));
}

function isWorthReading({ kind, bytes }: File): boolean {
  return kind !== "foreign" && bytes <= (kind === "source" ? MAX_FILE_BYTES : MAX_OTHER_BYTES);
}

/** Also marks as foreign the files that turn out to be generated or binary. */
async function readContents(repo: Repo, files: readonly File[], query: Query): Promise<Map<string, Counts>> {
  const counts = new Map<string, Counts>();
  for await (const { path, text } of repo.scan(files.map(({ path }) => path))) {
    if (!looksGenerated(path, text)) counts.set(path, query.count(text));
  }
  for (const file of files) if (!counts.has(file.path)) file.kind = "foreign";
  return counts;
}

/** Adds the signals that would cost too much to take from every file. */
async function lookCloser(repo: Repo, files: readonly File[], query: Query): Promise<void> {
  const shortlist = best(files, SHORTLIST).filter(isWorthReading);
  const defined = new Map<string, Counts>();
  for await (const { path, text } of repo.scan(shortlist.map(({ path }) => path))) {
    const names = definitions(path, text).map(({ name }) => name);
    defined.set(path, query.count(names.join(" ")));
  }
  add(shortlist, bm25(defined, query.weights), WEIGHT.defined);

  // Of whatever kind: a test is a poor answer but a good lead.
  const matching = best(files, LEADS, unweighted).filter((file) => unweighted(file) > 0);
  const leads = new Map(matching.filter(isWorthReading).map((file) => [file.path, unweighted(file)]));
  const sources = new Names(files.filter(({ kind }) => kind === "source"));
  add(files, await imported(repo, leads, sources), WEIGHT.imported);
  add(files, tested(leads, sources), WEIGHT.tested);
}
