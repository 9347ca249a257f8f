import type { Repo } from "../../engine/repo.ts";
import { subjectOf } from "./kinds.ts";
import type { Names } from "./names.ts";
import { type Scores, scaled } from "./scores.ts";

/** A file that matches the request well, and so speaks for the files that it points at. */
export interface Lead {
  path: string;
  score: number;
}

const IMPORT =
  /(?<=^[ \t]{0,20}(?:import|from|use|using|alias|require|require_relative|#include) ).{1,200}|(?<=\bfrom ["']|\brequire\(["'])[^"'\n]{1,200}/gm;

/** What the leads import. A file that imports everything says little about each. */
export async function imported(repo: Repo, leads: readonly Lead[], sources: Names): Promise<Scores> {
  const scores: Scores = new Map();
  for await (const { path, text } of repo.scan(leads.map(({ path }) => path))) {
    const score = leads.find((lead) => lead.path === path)?.score ?? 0;
    const targets = sources.find(text.match(IMPORT)?.join("\n") ?? "", 1, path);
    for (const [target, certainty] of targets) {
      scores.set(target, (scores.get(target) ?? 0) + (score * certainty) / Math.sqrt(targets.size));
    }
  }
  return scaled(scores);
}

/** The files that tests are named after. Tests describe behaviour in a request's words more often than code does. */
export function tested(tests: readonly Lead[], sources: Names): Scores {
  const scores: Scores = new Map();
  for (const { path, score } of tests) {
    const subject = subjectOf(path);
    // `test_ext_cache` may stand for `ext_cache` or for `ext/cache`.
    const exact = sources.find(subject, 1, path);
    const targets = exact.size > 0 ? exact : sources.find(subject.replaceAll("_", "/"), 1, path);
    for (const [target, certainty] of targets) {
      scores.set(target, Math.max(scores.get(target) ?? 0, score * certainty));
    }
  }
  return scaled(scores);
}
