import { type ZodType, z } from "zod";
import { Cost } from "../engine/cost.ts";
import type { Command, Surroundings } from "../engine/forum.ts";
import type { Phased } from "../engine/route.ts";
import type { Rules } from "../engine/rules.ts";
import type { Session } from "../engine/session.ts";
import type { Change } from "../engine/step.ts";
import type { Doc, Screen } from "../engine/templates.ts";
import type { Request } from "./request.ts";

/** What every protocol's report has. */
export const Report = z.object({
  session: z.string(),
  situation: z.looseObject({ kind: z.string(), reason: z.string().optional() }),
  branch: z.string(),
  cost: Cost,
  leaseExpires: z.string().nullable(),
});
export type Report = z.infer<typeof Report>;

/** A report in the few words that a list, a log or a job's outputs have room for. */
export const Headline = z.object({
  title: z.string(),
  /** One word for where it stands, such as why a merge is held. */
  standing: z.string(),
  /** It has produced what it is for. */
  succeeded: z.boolean(),
  verdict: z.string().nullable().optional(),
  planPath: z.string().nullable().optional(),
});
export type Headline = z.infer<typeof Headline>;

/** What follows a protocol's slash command. The verb is "start" for a new session, and empty for one that is mistyped. */
export interface Slash extends Pick<Command, "verb" | "text" | "refusal"> {
  /** The session that it names. */
  id?: string | undefined;
}

/** Where a report is read, and with `timeline`, its whole story. */
interface Viewpoint {
  where: string;
  git: string;
  repoFlag: string;
  timeline: { at: string; subject: string }[] | null;
}

/** All that hosts and doors know of a protocol. `name` is also its slash command and its CLI command. */
export interface Protocol<S extends Phased = Phased, R extends Report = Report> extends Rules<S> {
  /** Its folder under templates/. */
  templates: string;
  branchOf(id: string): string;
  folderOf(id: string): string;
  /** Its name among the sessions of all protocols. */
  sessionOf(id: string): string;
  /** On GitHub: a pull request of its own, started by the label, or one comment wherever it is asked for. */
  forum: "pull" | "comment";
  /** For the CLI's help and errors. */
  words: { request: string; session: string; does: string; base: string; empty: string };
  /** Besides `stop` and `resume`. One that is `free` may well ask no model, and so needs no key. */
  verbs: Record<string, { usage: string; does: string; free?: boolean }>;

  open(request: Request): Change<S>;
  /** Where it was asked for, as far as the state says. */
  origin(state: S): { ref?: string; issue?: number | undefined; onPull?: boolean; previous?: string | null };
  /** Reads a slash command on issue or pull request `number`. `names` are those of all protocols. */
  read(rest: string, on: { number: number; names: readonly string[] }): Slash;
  /** The answer to a command that finds no session. */
  absent: Doc;

  Report: ZodType<R>;
  report(session: Session<S>, surroundings: Surroundings): R;
  headline(report: R): Headline;
  screen(data: R & Viewpoint): Screen;
  /** What it has for a session on whose pull request it sits: a reason to wait, an instruction, or nothing. */
  decision?(session: Session<S>): "pending" | { by: string; text: Doc } | undefined;
}

/** What the CLI's help needs. It stands in a module of its own, which loads none of the protocol's code. */
export type Usage = Pick<Protocol, "name" | "branchOf" | "words" | "verbs">;

/** Whether a session itself obeys this verb. */
export function steers({ verbs }: Pick<Protocol, "verbs">, verb: string): boolean {
  return verb === "stop" || verb === "resume" || Object.hasOwn(verbs, verb);
}
