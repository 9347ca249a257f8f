import type { ChangedFile } from "../context/diff.ts";
import { UsageProblem } from "../engine/errors.ts";
import type { ShownStep } from "../plan/shown.ts";
import { printable, visible } from "../text/index.ts";
import type { Pointed } from "./pointed.ts";

/** Above GitHub's own limit for an issue's body. */
export const MOST_REQUEST_CHARACTERS = 100_000;

/** Something that a person wrote. */
export interface Remark {
  by: string;
  /** Whether its author has write access. */
  maintainer: boolean;
  text: string;
  /** Given as plain text, so no part of it was hidden from whoever gave it. */
  typed?: boolean;
}

export function refuseIfTooLong(request: string): void {
  if (request.length <= MOST_REQUEST_CHARACTERS) return;
  throw new UsageProblem(
    `The request has ${request.length} characters, and the most is ${MOST_REQUEST_CHARACTERS}. Commit the long part to the repository, and name its path.`,
  );
}

/** Only what a reader of the page could see, since that is what a maintainer approved. */
export function shown<R extends Remark>(remark: R): R {
  return { ...remark, text: (remark.typed ? printable : visible)(remark.text).trim() };
}

/** Maintainers' remarks have first claim on the room, and then the newest. */
export function withinRoom<R extends Remark>(remarks: readonly R[], characters: number): R[] {
  let room = characters;
  const kept = new Set<R>();
  for (const remark of remarks.toReversed().sort((a, b) => Number(b.maintainer) - Number(a.maintainer))) {
    if (remark.text.length > room) continue;
    room -= remark.text.length;
    kept.add(remark);
  }
  return remarks.filter((remark) => kept.has(remark));
}

/** What a session is asked, as it stood at that moment, whichever door it came through. */
export interface Request {
  id: string;
  /** Who authorised it. */
  by: string;
  title: string;
  /** What was typed to start it: after a slash command, or as a brief. Empty for a label. */
  text: string;
  /** The issue or pull request that it was asked on. */
  on?:
    | {
        number: number;
        description: Remark;
        comments: (Remark & { place: string | null })[];
        /** How many more comments were edited after it was asked, and so are not what was approved. */
        edited: number;
      }
    | undefined;
  pointed?: Pointed | undefined;
  /** The code to read. For a pull request that is its head, and `changes` are what it changes. */
  base: { ref: string; commit: string };
  changes?: { files: ChangedFile[]; fileCount: number; hidden: string[] } | undefined;
  /** The steps of merged plans that a pull request says it builds. */
  builds?: readonly { plan: string; step: ShownStep; rules: { id: string; text: string }[] }[] | undefined;
  /** The session before this one, on the same issue. */
  previous?: string | undefined;
  /** Seats that were named for this session alone. */
  seats?: readonly string[] | undefined;
  config: {
    specialists: string[];
    custom_specialists: Record<string, string>;
    depth: "auto" | "quick" | "full";
    max_rounds: number;
    max_audits: number;
  };
}
