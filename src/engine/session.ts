import { createHash } from "node:crypto";
import { parseDocument, stringify } from "yaml";
import { type ZodType, z } from "zod";
import { Edit, type Files, type Snapshot } from "./branch.ts";
import { messageOf, Problem } from "./errors.ts";
import { Lease } from "./lease.ts";
import { Usage } from "./model.ts";
import { Words } from "./templates.ts";

export const STATUS_FILE = "status.yaml";
export const LOG_FILE = "reasoning.log";
const FORMAT = 2;

/** Why a session waits for a person although its protocol has steps due. */
export const Halt = z.object({
  kind: z.enum(["failed", "budget", "stopped"]),
  reason: z.string(),
  /** From then on it needs no person: any runner that may run steps lifts it. */
  until: z.iso.datetime().optional(),
  /** The branch was deleted, so there is nothing to resume. */
  gone: z.boolean().optional(),
});
export type Halt = z.infer<typeof Halt>;

/** The part of status.yaml that the engine keeps, whatever the protocol. */
const Run = z.object({
  /** When the session was asked for. What was said before then was not said to it. */
  since: z.string(),
  halt: Halt.nullable(),
  /** When the latest halt began. A `resume` from before then does not lift it. */
  haltedAt: z.string().nullable(),
  lease: Lease.nullable(),
  /** The sum of the budgets granted so far. */
  budgetUsd: z.number(),
  /** By role. */
  usage: z.record(z.string(), Usage),
  /** The ids of the commands that were obeyed. */
  handled: z.array(z.string()),
  /** People's edits that a step has been committed on top of, and that have yet to be taken up. */
  edits: z.array(Edit),
  words: Words,
  /** By file, as of the last sealing step. */
  digests: z.record(z.string(), z.string()),
});
export type Run = z.infer<typeof Run>;

export interface Session<S> extends Snapshot {
  state: S;
  run: Run;
}

/** The event that asked for a session, such as a label being applied. */
export interface Cause {
  id: string;
  at: string;
}

export function newRun(cause: Cause, budgetUsd: number): Run {
  return {
    since: cause.at,
    halt: null,
    haltedAt: null,
    lease: null,
    budgetUsd,
    usage: {},
    handled: [cause.id],
    edits: [],
    words: {},
    digests: {},
  };
}

export function writeStatus(protocol: string, state: object, run: Run): string {
  return stringify({ format: FORMAT, protocol, state, run }, { lineWidth: 0, aliasDuplicateObjects: false });
}

/** What it takes to read a protocol's status. */
export interface Stored<S> {
  state: ZodType<S>;
  route: { phase: ZodType };
  /** Reads a state of format 1, where that differs from today's. */
  migrate?(files: Files): ZodType<S>;
}

/** Undefined when the branch has no session yet. A status that we cannot read is never written over. */
export function readSession<S>(
  snapshot: Snapshot,
  { state, route, migrate }: Stored<S>,
): Session<S> | undefined {
  if (snapshot.files.size === 0) return undefined;
  const damaged = (why: string): Problem =>
    new Problem(
      `${STATUS_FILE} at ${snapshot.sha.slice(0, 8)} is damaged: ${why}. Revert the commit that changed it, then resume.`,
    );
  const text = snapshot.files.get(STATUS_FILE);
  if (text === undefined) throw damaged("it is missing");
  const document = parseDocument(text, { prettyErrors: false });
  if (document.errors[0]) throw damaged(document.errors[0].message);
  let stored: unknown;
  try {
    // We write no aliases, and a few lines of them can stand for gigabytes.
    stored = document.toJS({ maxAliasCount: 0 });
  } catch (error) {
    throw damaged(messageOf(error));
  }

  const read = <T>(part: ZodType<T>): T => {
    const result = part.safeParse(stored);
    if (result.success) return result.data;
    const [issue] = result.error.issues;
    throw damaged(`${issue?.path.join(".") || "the top level"}: ${issue?.message}`);
  };
  const { format } = read(z.object({ format: z.int().positive() }));
  if (format > FORMAT) {
    throw new Problem(
      `${STATUS_FILE} has format ${format}, and this Plan Council reads up to ${FORMAT}. Upgrade it to open this session.`,
    );
  }
  const phased = z.object({ phase: route.phase });
  read<unknown>(format === 1 ? phased : z.object({ state: phased }));
  // Format 1 has the keys of the state and of the run side by side.
  if (format === 1) return { ...snapshot, state: read(migrate?.(snapshot.files) ?? state), run: read(Run) };
  return { ...snapshot, ...read(z.object({ state, run: Run })) };
}

/** The status and the log change with every commit, so no seal can cover them. */
export function digestsOf(files: Files): Record<string, string> {
  const sealed = [...files].filter(([name]) => name !== STATUS_FILE && name !== LOG_FILE);
  return Object.fromEntries(
    sealed
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([name, text]) => [name, createHash("sha256").update(text).digest("hex")]),
  );
}

/** The files that were edited, added or removed since the last seal. */
export function changedSinceSeal(session: Session<unknown>): string[] {
  const now = digestsOf(session.files);
  const sealed = session.run.digests;
  return Object.keys({ ...sealed, ...now }).filter((name) => now[name] !== sealed[name]);
}
