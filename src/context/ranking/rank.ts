import { MAX_FILE_BYTES, type Repo, recordOf } from "../../engine/repo.ts";
import { bm25 } from "./bm25.ts";
import { kindOf, looksGenerated, splitPath } from "./kinds.ts";
import { imported, tested } from "./links.ts";
import { Names } from "./names.ts";
import { definitions } from "./outline.ts";
import { type Counts, Query } from "./query.ts";
import { type File, Ranking } from "./ranking.ts";

const WEIGHT = { content: 1, path: 0.5, named: 0.5, imported: 0.5, defined: 0.25, tested: 0.25 };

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

/** The files most likely to matter to a request, best first. docs/ranking.md explains the signals. */
export async function rankFiles(repo: Repo, request: string): Promise<RankedFiles> {
  const text = request.slice(0, MAX_REQUEST_CHARACTERS);
  const query = new Query(text);
  const files = (await repo.entries())
    .filter(({ kind, path }) => kind === "file" && isWanted(path, text))
    .map(({ path, bytes }) => ({ path, bytes, kind: kindOf(path) }));
  const readable = files.filter(isWorthReading);
  const fits =
    readable.length <= MAX_FILES && readable.reduce((sum, { bytes }) => sum + bytes, 0) <= MAX_BYTES;

  const ranking = new Ranking(files);
  if (fits) ranking.add(bm25(await readContents(repo, readable, query), query.weights), WEIGHT.content);
  const own = files.filter(({ kind }) => kind !== "foreign");
  ranking.add(bm25(countPaths(own, query), query.weights), WEIGHT.path);
  ranking.addForAnyKind(new Names(own).find(text, 2), WEIGHT.named);
  if (fits) await lookCloser(repo, ranking, query, new Names(own.filter(({ kind }) => kind === "source")));
  return { paths: ranking.best(RESULTS).map(({ path }) => path), by: fits ? "content" : "path" };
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

function countPaths(files: readonly File[], query: Query): Map<string, Counts> {
  return new Map(
    files.map(({ path }) => {
      const { folder, name } = splitPath(path);
      return [path, query.count(folder + name)];
    }),
  );
}

/** Adds the signals that would cost too much to take from every file. */
async function lookCloser(repo: Repo, ranking: Ranking, query: Query, sources: Names): Promise<void> {
  const shortlist = ranking.best(SHORTLIST).filter(isWorthReading);
  const defined = new Map<string, Counts>();
  for await (const { path, text } of repo.scan(shortlist.map(({ path }) => path))) {
    const names = definitions(path, text).map(({ name }) => name);
    defined.set(path, query.count(names.join(" ")));
  }
  ranking.add(bm25(defined, query.weights), WEIGHT.defined);

  const leads = ranking.leads(LEADS).filter(isWorthReading);
  const tests = leads.filter(({ kind }) => kind === "test");
  ranking.add(await imported(repo, leads, sources), WEIGHT.imported);
  ranking.add(tested(tests, sources), WEIGHT.tested);
}
