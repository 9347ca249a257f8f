import { z } from "zod";

/** The files of a session's folder, by their path inside it. */
export type Files = ReadonlyMap<string, string>;

/** What people's own commits changed in the session's files since our last one. */
export const Edit = z.object({ sha: z.string(), by: z.string(), diff: z.string() });
export type Edit = z.infer<typeof Edit>;

export interface Snapshot {
  sha: string;
  files: Files;
  edit?: Edit | undefined;
}

export interface Commit {
  /** The head that this commit must follow; undefined when the branch does not exist yet. */
  parent: string | undefined;
  /** By path inside the session's folder; null deletes. */
  files: ReadonlyMap<string, string | null>;
  subject: string;
  /** Ends with the trailers. */
  body: string;
}

/** A session's branch, which can write nowhere but in the session's folder. */
export interface Branch {
  /** The head, or the commit at which it was merged, and the folder's files there. Undefined with no branch. */
  load(at?: string): Promise<Snapshot | undefined>;
  /** Compare and swap: "moved" when the head is no longer `parent`, and then nothing was written. */
  commit(commit: Commit): Promise<{ sha: string } | "moved">;
}
