import { z } from "zod";
import type { Repo } from "./repo.ts";

/** One way in which a step no longer fits the code. `to` is where a renamed file is now. */
export const Drifted = z.object({
  step: z.string(),
  path: z.string(),
  kind: z.enum(["gone", "renamed", "exists", "citation"]),
  to: z.string().optional(),
});
export type Drifted = z.infer<typeof Drifted>;

/** A commit that builds a step, and stands or has been reverted; or the step's issue. */
export interface Sign {
  step: string;
  done: boolean;
}

/** The branch that a session is for, as it stands now. `since` is an earlier commit of it. */
export interface Tip {
  commit: string;
  /** For code's own checks, and never for a model: nothing is hidden. */
  repo(): Promise<Repo>;
  /** What was done to every text that a session stored. */
  scrub(text: string): string;
  /** By its path then: each renamed file's path now. */
  renames(since: string): Promise<ReadonlyMap<string, string>>;
  /** How these paths have changed, as a model may see it. */
  changes(since: string, paths: readonly string[]): Promise<{ paths: string[]; diff: string }>;
  /** All that speaks for or against a step of these sessions being done. */
  signs(since: string, sessions: readonly string[]): Promise<Sign[]>;
}
