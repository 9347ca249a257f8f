import { isDeepStrictEqual } from "node:util";
import { commitBody, commitLine } from "../text/index.ts";
import type { Commit, Files, Snapshot } from "./branch.ts";
import { sumUsage } from "./budget.ts";
import { editsOf } from "./edits.ts";
import { isLasting, Problem, SessionGone } from "./errors.ts";
import { isLive, type Lease, leaseFor } from "./lease.ts";
import { logEntry } from "./log.ts";
import type { Ports } from "./ports.ts";
import type { Phased } from "./route.ts";
import type { Rules } from "./rules.ts";
import {
  type Cause,
  digestsOf,
  type Halt,
  LOG_FILE,
  newRun,
  type Run,
  readSession,
  type Session,
  STATUS_FILE,
  writeStatus,
} from "./session.ts";
import { isRecorded, type Spend, type Unrecorded, withSpend, withUnrecorded } from "./spend.ts";
import type { Change, Persona, Step } from "./step.ts";
import type { Words } from "./templates.ts";

/** Before each new try at a commit that holds paid work. */
const RETRY_SECONDS = [1, 3, 9, 27];

/** What one commit records. */
export interface Update<S> {
  step: string;
  persona: Persona;
  round?: number;
  model?: string | undefined;
  change: Change<S>;
  /** The files that the step could read, for its seal. */
  read?: Files;
  run?: Partial<Run>;
  /** Left out, we hold it for as long as steps are due. */
  lease?: "release" | "leave";
}

/** Another runner has committed first. The record has been reloaded, and nothing of ours was written. */
export class Overtaken extends Error {}

/** A session's branch, as one runner reads and extends it. */
export class SessionRecord<S extends Phased> {
  readonly #rules: Rules<S>;
  readonly #ports: Ports;
  #snapshot: Snapshot | undefined;
  #session: Session<S> | undefined;
  /** The last that could be read, which outlasts a deleted branch or a damaged status. */
  #lastRead: Session<S> | undefined;
  /** Ours, which goes into our next commit, whatever that is for. */
  #owed: Spend[] = [];
  #unrecorded: Unrecorded[] = [];
  #refused = false;
  /** The spend in each status that we have tried to commit. One may have landed though we were told not. */
  readonly #sent = new Map<string | undefined, Spend[]>();

  constructor(rules: Rules<S>, ports: Ports) {
    this.#rules = rules;
    this.#ports = ports;
  }

  get started(): boolean {
    return this.#session !== undefined;
  }

  get session(): Session<S> {
    if (this.#session)
      return { ...this.#session, run: this.unrecorded.reduce(withUnrecorded, this.#session.run) };
    throw new SessionGone();
  }

  /** What `session` counts, and the branch does not hold yet. */
  get unrecorded(): Unrecorded[] {
    return this.#unrecorded.filter((one) => this.#session && !isRecorded(this.#session.run, one));
  }

  get owedUsd(): number {
    return sumUsage(this.#owed.map(({ usage }) => usage)).usd;
  }

  get owes(): boolean {
    return this.#owed.length > 0;
  }

  get holdsLease(): boolean {
    return this.started && this.session.run.lease?.runner === this.#ports.runner;
  }

  /** Another runner's lease, while it lasts. */
  get rival(): Lease | null {
    const { lease } = this.session.run;
    return !this.holdsLease && isLive(lease, this.#ports.clock.now()) ? lease : null;
  }

  due(state: S = this.session.state, run: Run = this.session.run): Step<S>[] {
    return run.halt ? [] : this.#rules.route.next(state);
  }

  async load(at?: string): Promise<void> {
    const snapshot = await this.#ports.branch.load(at);
    // Forgotten first: if the new status is unreadable, we must not hold a lease by which to overwrite it.
    this.#session = undefined;
    this.#snapshot = snapshot;
    const landed = this.#sent.get(snapshot?.files.get(STATUS_FILE));
    this.#owed = this.#owed.filter((one) => !landed?.includes(one));
    this.#session = snapshot && readSession(snapshot, this.#rules);
    this.#lastRead = this.#session ?? this.#lastRead;
  }

  owe(spent: readonly Spend[]): void {
    this.#owed.push(...spent);
  }

  /** Takes in what earlier runners left with the forum. */
  learn(unrecorded: Unrecorded[]): void {
    this.#unrecorded = unrecorded;
  }

  /** Ends this runner's commits, and makes what it could not commit part of `unrecorded`. */
  abandon({ reason, until, gone }: Halt): void {
    this.#session = this.#lastRead;
    const spent = this.#owed.splice(0);
    const byRole = Object.entries(withSpend({ ...this.session.run, usage: {} }, spent).usage);
    this.#unrecorded.push({
      runner: this.#ports.runner,
      reason: this.#ports.scrub(reason),
      until,
      gone,
      spent: byRole.map(([role, usage]) => ({ role, usage })),
    });
  }

  async begin(cause: Cause, update: Update<S>): Promise<void> {
    if (!(await this.#write(update, newRun(cause, this.#ports.settings.budgetUsd)))) await this.load();
  }

  /** While the lease is ours, only a person can have moved the branch, and the update goes on top of theirs. */
  async commit(updateFor: (latest: Session<S>) => Update<S>): Promise<void> {
    const before = this.#rules.state.parse(this.session.state);
    for (let update = updateFor(this.session); !(await this.#write(update, this.session.run)); ) {
      await this.load();
      // A stop takes the lease and changes nothing else, which is no reason to throw paid work away.
      const stillDue = this.owes && !this.rival && isDeepStrictEqual(before, this.session.state);
      if (!this.holdsLease && !stillDue) throw new Overtaken();
      update = updateFor(this.session);
    }
  }

  async #write(update: Update<S>, before: Run): Promise<boolean> {
    const { clock, report } = this.#ports;
    const { state, outcome } = update.change;
    const change = this.#scrubbed({ ...update.change, state: this.#rules.route.follow(state, outcome) });
    const { words = before.words } = change;
    const written = this.#rendered(change, words);
    const run = withSpend({ ...before, ...this.#scrubbed(update.run ?? {}), words }, this.#owed);
    // Whole seconds, like the times of commands.
    if (update.run?.halt)
      run.haltedAt = update.run.haltedAt ?? clock.now().toISOString().replace(/\.\d+/, "");
    run.edits = editsOf({ run, edit: this.#snapshot?.edit });
    if (change.seal) run.digests = digestsOf(applied(update.read ?? new Map(), written));
    const running = !update.lease && this.due(change.state, run).length > 0;
    if (update.lease !== "leave") run.lease = running ? leaseFor(this.#ports.runner, clock.now()) : null;

    const files = this.#snapshot?.files ?? new Map<string, string>();
    const entry = logEntry(update.persona, clock.now(), update.step, change.subject, change.rationale);
    written.set(LOG_FILE, (files.get(LOG_FILE) ?? "") + entry);
    const status = writeStatus(this.#rules.name, change.state, run);
    written.set(STATUS_FILE, status);
    this.#sent.set(status, [...this.#owed]);

    const subject = clipped(commitLine(change.subject), 72);
    const result = await this.#send({
      parent: this.#snapshot?.sha,
      // GitHub refuses a commit that deletes what is not there.
      files: new Map([...written].filter(([name, text]) => text !== null || files.has(name))),
      subject,
      body: this.#body(update, change.rationale, run.lease !== null),
    });
    if (result === "moved") return false;
    this.#snapshot = { sha: result.sha, files: applied(files, written) };
    this.#session = { ...this.#snapshot, state: change.state, run };
    this.#lastRead = this.#session;
    this.#owed = [];
    this.#sent.clear();
    const totalUsd = sumUsage(Object.values(run.usage)).usd;
    report({ kind: "committed", step: update.step, subject, sha: result.sha, totalUsd });
    return true;
  }

  /** The very same commit is sent again, so that one whose answer was lost is known for ours. */
  async #send(commit: Commit): Promise<{ sha: string } | "moved"> {
    const { branch, clock, signal, report, scrub } = this.#ports;
    for (const seconds of this.owes && !this.#refused ? RETRY_SECONDS : []) {
      try {
        return await branch.commit(commit);
      } catch (error) {
        if (!(error instanceof Problem) || isLasting(error) || signal.aborted) throw error;
        report({ kind: "warning", message: scrub(`${error.message} Trying again in ${seconds} s.`) });
        await clock.sleep(seconds * 1_000, signal).catch(() => {});
      }
    }
    return branch.commit(commit).catch((error: unknown) => {
      this.#refused = true;
      throw error;
    });
  }

  #body(update: Update<S>, rationale: string, running: boolean): string {
    const trailers = [
      `Plan-Session: ${this.#ports.session}`,
      `Plan-Step: ${update.step}`,
      `Plan-Persona: ${update.persona.name}`,
      `Plan-Round: ${update.round ?? 0}`,
      `Plan-Model: ${commitLine(update.model ?? "none")}`,
    ];
    const why = commitBody(clipped(rationale, 2_000)).trim();
    return [why, running ? "[skip ci]" : "", trailers.join("\n")].filter(Boolean).join("\n\n");
  }

  #rendered({ files = {} }: Change<S>, words: Words): Map<string, string | null> {
    return new Map(
      Object.entries(files).map(([name, content]) => {
        if (content === null) return [name, null];
        if ("text" in content) return [name, content.text];
        if ("json" in content) return [name, `${JSON.stringify(content.json, null, 2)}\n`];
        return [name, this.#ports.templates.document(content, words)];
      }),
    );
  }

  /** Everything that we commit passes here, so this is the one place that has to redact. */
  #scrubbed<T>(value: T): T {
    const { scrub } = this.#ports;
    return JSON.parse(JSON.stringify(value, (_, item) => (typeof item === "string" ? scrub(item) : item)));
  }
}

function applied(files: Files, written: ReadonlyMap<string, string | null>): Files {
  const result = new Map(files);
  for (const [name, text] of written) {
    if (text === null) result.delete(name);
    else result.set(name, text);
  }
  return result;
}

function clipped(text: string, limit: number): string {
  const characters = [...text];
  return characters.length <= limit ? text : `${characters.slice(0, limit - 1).join("")}…`;
}
