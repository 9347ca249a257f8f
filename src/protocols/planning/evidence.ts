import { nearestPath } from "../../context/tools.ts";
import type { Repo } from "../../engine/repo.ts";
import type { Passage } from "./state.ts";

export const EVIDENCE_LINES = 1_200;
/** A little over is not worth a repair turn. */
const MOST_LINES = 1_400;
const LINE_CHARACTERS = 400;

/** The passages' text, for as long as there is room. A file that has been hidden since is passed over. */
export async function passagesOf(
  repo: Repo,
  evidence: readonly Passage[],
): Promise<(Passage & { text: string })[]> {
  const passages: (Passage & { text: string })[] = [];
  let room = MOST_LINES;
  for (const passage of evidence) {
    const from = Math.max(1, passage.from);
    const lines = (await linesOf(repo, passage)).slice(0, room);
    room -= lines.length;
    const text = lines.map((line) =>
      line.length > LINE_CHARACTERS ? `${line.slice(0, LINE_CHARACTERS)}…` : line,
    );
    if (lines.length > 0)
      passages.push({
        path: passage.path,
        from,
        to: from + lines.length - 1,
        text: text.join("\n").toWellFormed(),
      });
  }
  return passages;
}

async function linesOf(repo: Repo, { path, from, to }: Passage): Promise<string[]> {
  const lines = (await repo.read(path))?.replace(/\n$/, "").split("\n") ?? [];
  return lines.slice(Math.max(1, from) - 1, Math.max(0, to));
}

export async function evidenceProblems(repo: Repo, evidence: readonly Passage[]): Promise<string[]> {
  const problems: string[] = [];
  let total = 0;
  for (const passage of evidence) {
    const { path, from, to } = passage;
    const { length } = await linesOf(repo, passage);
    total += length;
    if (length > 0) continue;
    const exists = (await repo.read(path)) !== undefined;
    problems.push(
      exists
        ? `${path} has no lines ${from} to ${to}.`
        : `There is no ${path}. ${await nearestPath(repo, path)}`,
    );
  }
  if (total > MOST_LINES)
    problems.push(`The evidence has ${total} lines. Keep the ${EVIDENCE_LINES} that matter most.`);
  return problems;
}
