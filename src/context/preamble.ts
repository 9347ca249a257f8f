import { basename } from "node:path/posix";
import { type Repo, recordOf } from "../engine/repo.ts";
import { type Prompt, prompt } from "../engine/templates.ts";
import { outline, type RankedFiles } from "./ranking/index.ts";

const MAP_LINES = 80;
const OUTLINED_FILES = 6;
const OUTLINE_LINES = 30;
const GUIDE_CHARACTERS = 5_000;
/** A README opens with what the project is, and goes on to what only its users need. */
const README_CHARACTERS = 1_500;
const GUIDES_CHARACTERS = 24_000;
/** The folders above this many of the best files are taken for where the work is. */
const LEADING_FILES = 3;
const EARLIER_PLANS = 20;
const TITLE_CHARACTERS = 100;

const MASTER_PLAN = /^\.plans\/[^/]+\/master-plan\.md$/;

const AGENT_NOTES = /^(AGENTS|CLAUDE)\.md$/i;
const README = /^README(\.\w+)?$/i;
const MANIFEST =
  /^(package\.json|pyproject\.toml|Cargo\.toml|go\.mod|pom\.xml|build\.gradle(\.kts)?|composer\.json|mix\.exs)$/;

/** Where a project says how it is built and changed, the most telling first. */
const GUIDES = [
  AGENT_NOTES,
  /^(\.github\/|docs\/)?CONTRIBUTING(\.\w+)?$/i,
  MANIFEST,
  README,
  /^(Makefile|justfile|Taskfile\.ya?ml|Rakefile|tox\.ini|CMakeLists\.txt)$/i,
];

/** What every role is told about the repository, so that none spends its turns on finding its way. */
export async function preamble(repo: Repo, ranking: RankedFiles): Promise<Prompt> {
  const entries = await repo.entries();
  const best = ranking.paths.slice(0, OUTLINED_FILES);
  const paths = entries.flatMap(({ path }) => (recordOf(path) ? [] : path));
  const plans = entries
    .flatMap(({ path }) => (MASTER_PLAN.test(path) ? path : []))
    .sort((a, b) => b.localeCompare(a, "en", { numeric: true }));
  const latestPlans = plans.slice(0, EARLIER_PLANS);
  const near = new Set(best.slice(0, LEADING_FILES).flatMap(foldersAbove));
  // In a monorepo, a package has rules and commands of its own.
  const nearby = paths.filter((path) => near.has(parentOf(path)));
  const guides = GUIDES.flatMap((guide) => [
    ...paths.filter((path) => guide.test(path)),
    ...([AGENT_NOTES, MANIFEST].includes(guide) ? nearby.filter((path) => guide.test(basename(path))) : []),
  ]);
  const texts = new Map<string, string>();
  for await (const { path, text } of repo.scan([...new Set([...best, ...guides, ...latestPlans])]))
    texts.set(path, text);

  const outlined = best.map((path) => {
    const text = texts.get(path) ?? "";
    const definitions = outline(path, text);
    return {
      path,
      lines: text.trimEnd().split("\n").length,
      outline: definitions.slice(0, OUTLINE_LINES),
      more: Math.max(0, definitions.length - OUTLINE_LINES),
    };
  });
  return prompt("preamble", {
    commit: repo.commit.slice(0, 8),
    fileCount: paths.length,
    map: mapOf(paths, near),
    byPathAlone: ranking.by === "path",
    outlined,
    runnersUp: ranking.paths.slice(OUTLINED_FILES),
    guides: guidesOf(guides, texts),
    plans: latestPlans.map((path) => ({ path, title: titleOf(texts.get(path) ?? "") })),
    morePlans: plans.length - latestPlans.length,
  });
}

function titleOf(plan: string): string {
  return (/^# (.*)/m.exec(plan)?.[1] ?? "").slice(0, TITLE_CHARACTERS).toWellFormed();
}

/** With its final slash, and empty at the root. */
function parentOf(path: string): string {
  return path.slice(0, path.lastIndexOf("/", path.length - 2) + 1);
}

function foldersAbove(path: string): string[] {
  const parent = parentOf(path);
  return parent ? [...foldersAbove(parent), parent] : [];
}

/** Every path of a small repository; of a larger one, the top-level files and the folders that matter most. */
function mapOf(paths: readonly string[], near: ReadonlySet<string>): readonly string[] {
  if (paths.length <= MAP_LINES) return paths;
  const counts = new Map<string, number>();
  for (const path of paths)
    for (const folder of foldersAbove(path)) counts.set(folder, (counts.get(folder) ?? 0) + 1);
  // Dividing by depth keeps a tree of fixtures from crowding out the project's own layout, and the work's.
  const depthOf = (folder: string): number => {
    if (near.has(folder)) return 0;
    return near.has(parentOf(folder)) ? 1.5 : folder.split("/").length - 1;
  };
  const weight = ([folder, count]: [string, number]): number => Math.sqrt(count) / 4 ** depthOf(folder);
  const folders = [...counts]
    .sort((a, b) => weight(b) - weight(a))
    .slice(0, MAP_LINES)
    .map(([folder, count]) => `${folder} (${count})`)
    .sort();
  const top = paths.filter((path) => !path.includes("/")).slice(0, MAP_LINES);
  return [...folders, top.join(", ")];
}

type Guide = { path: string; text: string; cutAfter: number };

function guidesOf(paths: readonly string[], texts: ReadonlyMap<string, string>): Guide[] {
  const guides: Guide[] = [];
  let room = GUIDES_CHARACTERS;
  for (const path of paths) {
    const whole = texts.get(path);
    if (!whole || room <= 0) continue;
    const most = README.test(path) ? README_CHARACTERS : GUIDE_CHARACTERS;
    const cut = whole.length > most;
    const lineEnd = whole.lastIndexOf("\n", most);
    const text = cut ? whole.slice(0, lineEnd > 0 ? lineEnd : most).toWellFormed() : whole;
    room -= text.length;
    guides.push({ path, text, cutAfter: cut ? text.split("\n").length : 0 });
  }
  return guides;
}
