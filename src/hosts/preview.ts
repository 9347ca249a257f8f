import type { Git } from "../adapters/git/git.ts";
import type { Config } from "../config/config.ts";
import { modelDoor } from "../context/door.ts";
import { likelySize } from "../protocols/planning/size.ts";
import { briefChange, contextOf, saidIn } from "../protocols/planning/steps/brief.ts";
import type { Request } from "../protocols/request.ts";
import { openCodebase } from "./codebase.ts";
import { type Estimate, estimate } from "./estimate.ts";
import { type Caps, choose } from "./models.ts";
import { templates } from "./templates.ts";

const BYTES_PER_TOKEN = 3.5;
const LEADING_FILES = 3;
const USUAL_SEATS = 2;

export interface Preview {
  base: { ref: string; commit: string };
  /** Best first. */
  relevantFiles: string[];
  rankedBy: "content" | "path";
  warnings: string[];
  estimate: Estimate;
}

const tokens = (bytes: number): number => Math.round(bytes / BYTES_PER_TOKEN);

/** What a session would start from and roughly cost. It calls no model and writes nothing. */
export async function previewOf(git: Git, request: Request, config: Config, caps?: Caps): Promise<Preview> {
  const choice = choose(config, caps);
  const { base, request: asked, seating } = briefChange(request).state;
  const context = templates.document(contextOf(request));
  const codebase = await openCodebase(modelDoor(config.exclude, []), git, {
    commit: base.commit,
    request: saidIn(context, asked),
  });
  const ranking = await codebase.ranking();
  const bytes = new Map((await codebase.repo.entries()).map((entry) => [entry.path, entry.bytes]));
  const tokensOf = (paths: string[]): number =>
    tokens(paths.reduce((sum, path) => sum + (bytes.get(path) ?? 0), 0));

  const { depth, fixed } = seating;
  const work = {
    size: likelySize(
      { title: asked.title, text: request.on?.description.text ?? request.text },
      tokensOf(ranking.paths.slice(0, LEADING_FILES)),
    ),
    requestTokens: tokens(Buffer.byteLength(context)),
    preambleTokens: tokens(Buffer.byteLength(await codebase.preamble())),
    relevantTokens: tokensOf(ranking.paths),
    depth: depth !== "auto" ? depth : fixed.length > 0 ? "full" : "quick",
    seats: fixed.length || USUAL_SEATS,
  } as const;
  return {
    base,
    relevantFiles: ranking.paths,
    rankedBy: ranking.by,
    warnings: codebase.warnings,
    estimate: estimate(work, choice),
  };
}
