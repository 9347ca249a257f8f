import type { Repo } from "../../engine/repo.ts";
import type { Scores } from "./bm25.ts";
import { kindOf, subjectOf } from "./kinds.ts";
import type { Names } from "./names.ts";

const IMPORT =
  /(?<=^[ \t]{0,20}(?:import|from|use|using|alias|require|require_relative|#include) ).{1,200}|(?<=\bfrom ["']|\brequire\(["'])[^"'\n]{1,200}/gm;

/** What the leads, which match the request well, import. A file that imports everything says little about each. */
export async function imported(repo: Repo, leads: Scores, sources: Names): Promise<Scores> {
  const scores: Scores = new Map();
  for await (const { path, text } of repo.scan([...leads.keys()])) {
    const targets = sources.find(text.match(IMPORT)?.join("\n") ?? "", 1, path);
    const share = (leads.get(path) ?? 0) / Math.sqrt(targets.size);
    for (const [target, certainty] of targets)
      scores.set(target, (scores.get(target) ?? 0) + share * certainty);
  }
  return scores;
}

/** The files that tests are named after. Tests describe behaviour in a request's words more often than code does. */
export function tested(leads: Scores, sources: Names): Scores {
  const scores: Scores = new Map();
  for (const [path, score] of [...leads].filter(([lead]) => kindOf(lead) === "test")) {
    const subject = subjectOf(path);
    // `test_ext_cache` may stand for `ext_cache` or for `ext/cache`.
    const exact = sources.find(subject, 1, path);
    const targets = exact.size > 0 ? exact : sources.find(subject.replaceAll("_", "/"), 1, path);
    for (const [target, certainty] of targets) {
      scores.set(target, Math.max(scores.get(target) ?? 0, score * certainty));
    }
  }
  return scores;
}
