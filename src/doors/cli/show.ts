import { type Git, openGit } from "../../adapters/git/git.ts";
import { messageOf } from "../../engine/errors.ts";
import { lookUp, type Named, sessionsIn } from "../../hosts/local/archive.ts";
import { councilStory, planStory } from "../../hosts/local/story.ts";
import { print, type RepoOptions, type Terminal, whereFlags } from "./terminal.ts";

interface Row {
  title: string;
  standing: string;
  verdict: string | null;
  costUsd: number;
}

export async function show(
  terminal: Terminal,
  typed: string | undefined,
  options: RepoOptions,
): Promise<void> {
  const git = await openGit(options.repo);
  if (typed !== undefined) {
    const { kind, id } = await lookUp(git, typed);
    const story = await (kind === "plan" ? planStory : councilStory)(git, id);
    return print(terminal, options.json, "story", { kind, ...story }, whereFlags(options));
  }
  const sessions: object[] = [];
  for (const named of await sessionsIn(git)) {
    // One damaged session must not hide the others.
    const row = await rowOf(git, named).catch(
      (error: unknown): Row => ({
        title: messageOf(error),
        standing: "unreadable",
        verdict: null,
        costUsd: 0,
      }),
    );
    sessions.push({ session: named.name, kind: named.kind, ...row });
  }
  print(terminal, options.json, "sessions", { sessions });
}

async function rowOf(git: Git, { kind, id }: Named): Promise<Row> {
  if (kind === "council") {
    const { frame, matter, situation, cost } = await councilStory(git, id);
    return {
      title: frame?.dilemma ?? matter.title,
      standing: situation.kind,
      verdict: null,
      costUsd: cost.usd,
    };
  }
  const { title, situation, verdict, where, cost } = await planStory(git, id);
  return { title, standing: where === "HEAD" ? "merged" : situation.kind, verdict, costUsd: cost.usd };
}
