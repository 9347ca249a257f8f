import { isDeepStrictEqual } from "node:util";
import { editCommands } from "./edits.ts";
import { messageOf, Problem, retryAtOf, SessionGone, UsageProblem } from "./errors.ts";
import { type Command, type Heard, type LostBase, type Surroundings, UNSEEN } from "./forum.ts";
import { coversStep, type Lease } from "./lease.ts";
import { obey } from "./obey.ts";
import { runPhase } from "./phase.ts";
import type { Ports } from "./ports.ts";
import { Overtaken, SessionRecord } from "./record.ts";
import type { Phased } from "./route.ts";
import type { Rules } from "./rules.ts";
import type { Cause, Halt, Session } from "./session.ts";
import { type Change, ORCHESTRATOR } from "./step.ts";

/** Before each new try at a merge that may soon be allowed. */
const MERGE_SECONDS = [2, 4, 8, 16, 30];

/** Why a runner was woken. */
export interface Wake<S> {
  /** The first commit, for a session that may not have one yet. */
  opening?: {
    cause: Cause;
    change(): Promise<Change<S>>;
    /** Leaves the session alone if another cause began it. */
    exclusive?: boolean;
    /** Told once the session is known to be this cause's, before any step. */
    onOpen?(): void;
  };
  /** Commands that came with the waking event, not through the forum. */
  commands?: readonly Command[];
  /** Nobody with write access asked for this wake-up, so it may publish and merge but run no step. */
  publishOnly?: boolean;
  /** A person has just given a command nearby, which is reason enough to take up passive ones. */
  prompted?: boolean;
  /** Whether to disregard another runner's lease. If that runner is alive, it gives way at its next commit. */
  takeOver?(lease: Lease): boolean;
}

export interface Outcome<S> {
  /**
   * `busy`: another runner holds the lease, and will read any new command itself.
   * `taken`: the opening was exclusive, and the session is another's.
   */
  kind: "rest" | "busy" | "taken";
  /** Whether this runner met a new command or ran a step, rather than only publishing. */
  acted: boolean;
  session: Session<S>;
  surroundings: Surroundings;
}

/** Takes a session as far as it can go. A first run, a duplicate and a resume are all this one path. */
export function advance<S extends Phased>(rules: Rules<S>, ports: Ports, wake: Wake<S>): Promise<Outcome<S>> {
  return new Runner(rules, ports, wake).run();
}

class Runner<S extends Phased> {
  readonly #rules: Rules<S>;
  readonly #ports: Ports;
  readonly #wake: Wake<S>;
  readonly #record: SessionRecord<S>;
  readonly #answered = new Set<string>();
  #takeOver: Wake<S>["takeOver"];
  #acted: boolean;
  #publishing: Promise<void> = Promise.resolve();
  #queued = false;
  /** What our latest publication was made with. */
  #shown: Surroundings | undefined;
  #mergeTries = 0;

  constructor(rules: Rules<S>, ports: Ports, wake: Wake<S>) {
    this.#rules = rules;
    this.#ports = ports;
    this.#wake = wake;
    this.#record = new SessionRecord(rules, ports);
    this.#takeOver = wake.takeOver;
    this.#acted = wake.prompted ?? false;
  }

  async run(): Promise<Outcome<S>> {
    await this.#record.load();
    const { opening } = this.#wake;
    if (!this.#record.started && opening) {
      const change = await opening.change();
      await this.#record.begin(opening.cause, { step: "brief", persona: ORCHESTRATOR, change });
    }
    if (opening?.exclusive && this.#record.session.run.handled[0] !== opening.cause.id) {
      return this.#outcome("taken", UNSEEN);
    }
    opening?.onOpen?.();
    try {
      for (;;) {
        const outcome = await this.#turn().catch((error: unknown) => {
          if (!(error instanceof Overtaken)) throw error;
          this.#takeOver = undefined;
        });
        if (outcome) return outcome;
      }
    } catch (error) {
      throw await this.#giveUp(error);
    } finally {
      await this.#publishing;
    }
  }

  /** Does the next thing that needs doing. Undefined: look again. */
  async #turn(): Promise<Outcome<S> | undefined> {
    const record = this.#record;
    const { forum, signal, clock } = this.#ports;
    if (record.owes) await this.#recordSpend();
    const heard = await this.#listen();
    const { rival } = record;
    if (rival && !this.#takeOver?.(rival)) return this.#outcome("busy", UNSEEN);
    if (heard.merged) {
      // What was committed after the merge, by us or by anyone, is no part of the plan.
      if (heard.merged.sha !== record.session.sha) await record.load(heard.merged.sha);
      return this.#rest({ ...UNSEEN, landing: heard.merged });
    }
    this.#acted ||= record.holdsLease || heard.commands.some(({ passive }) => !passive);
    if (this.#acted && heard.commands[0]) return this.#obey(heard.commands[0], heard);
    const { session } = record;
    const { lostBase } = heard;
    const until = this.#wake.publishOnly ? undefined : session.run.halt?.until;
    if (until && new Date(until) <= clock.now()) return this.#note("resume", "the wait is over", null);
    if (!session.run.halt && !lostBase) await forum.open(this.#rules.view(session, UNSEEN), session.sha);

    const steps = record.due();
    if (steps.length === 0) return this.#settle(heard);
    if (lostBase) return this.#note("failure", "the base is lost", haltFor(lostBase));
    if (signal.aborted || (this.#wake.publishOnly && !record.holdsLease)) {
      if (record.holdsLease) await this.#note("pause", "the runner is shutting down", null);
      return this.#rest(UNSEEN);
    }
    if (!record.holdsLease) await this.#note("resume", "take over an unfinished session", undefined);
    this.#acted = true;
    // Code's own steps are over at once, and their commit would wait its turn behind the publication.
    if (steps.some(({ persona }) => persona !== ORCHESTRATOR)) this.#publishSoon();
    const codebase = await this.#ports.codebase(this.#rules.topic(record.session));
    if (!coversStep(record.session.run.lease, clock.now()))
      await this.#note("resume", "renew the lease", undefined);
    await runPhase(steps, record, codebase, this.#ports);
    return undefined;
  }

  /** The commands that are still to be dealt with: the passive ones, and then the rest, oldest first. */
  async #listen(): Promise<Heard> {
    const { session } = this.#record;
    const heard = await this.#ports.forum.read(session.run.since);
    this.#record.learn(heard.unrecorded ?? []);
    const commands = [...editCommands(session), ...heard.commands, ...(this.#wake.commands ?? [])]
      .filter(({ id }) => !session.run.handled.includes(id) && !this.#answered.has(id))
      .sort((a, b) => Number(!a.passive) - Number(!b.passive) || Date.parse(a.at) - Date.parse(b.at));
    return { ...heard, commands };
  }

  async #obey(command: Command, { tip }: Heard): Promise<undefined> {
    const outcome = await obey(this.#rules, this.#record.session, command, this.#ports.settings, tip);
    if ("template" in outcome) {
      await this.#ports.forum.answer(command, outcome);
      this.#answered.add(command.id);
    } else {
      await this.#ports.forum.withdraw?.();
      await this.#record.commit(() => outcome);
    }
    return undefined;
  }

  /** Nothing is due: publish, and merge if the gate is open. */
  async #settle(heard: Heard): Promise<Outcome<S> | undefined> {
    const { forum, clock, signal } = this.#ports;
    const { session } = this.#record;
    const look = async ({ commands, tip }: Heard): Promise<Surroundings> => ({
      ...UNSEEN,
      ...(await forum.look?.(session.sha)),
      drift: (tip && (await this.#rules.drift?.(session, tip))) ?? [],
      unheard: commands.length,
    });
    const surroundings = await look(heard);
    const { ready, merge } = this.#rules.view(session, surroundings);
    if (!ready) await forum.withdraw?.();
    const outcome = await this.#rest(surroundings);

    // Publishing takes a while, and what was said or done meanwhile must hold the gate.
    const since = await this.#listen();
    if (since.merged || !isDeepStrictEqual(await look(since), surroundings)) return undefined;
    if (ready) await forum.markReady?.();
    const attempt = merge && (await forum.merge?.(session.sha, merge));
    if (!attempt) return outcome;
    if (attempt === "moved") {
      await this.#record.load();
      if (this.#record.session.sha !== session.sha) return undefined;
    } else if (attempt.kind !== "unsettled") return this.#rest({ ...surroundings, landing: attempt });

    // Each try is a whole turn, so that what happens during the wait holds the gate too.
    const seconds = signal.aborted ? undefined : MERGE_SECONDS[this.#mergeTries++];
    if (seconds) return clock.sleep(seconds * 1_000, signal).then(nothing, nothing);
    const reason = attempt === "moved" ? "The pull request lags its branch." : attempt.reason;
    return this.#rest({ ...surroundings, landing: { kind: "held", reason } });
  }

  async #rest(surroundings: Surroundings): Promise<Outcome<S>> {
    await this.#publishing;
    await this.#publish(surroundings);
    return this.#outcome("rest", surroundings);
  }

  #outcome(kind: Outcome<S>["kind"], surroundings: Surroundings): Outcome<S> {
    return { kind, acted: this.#acted, session: this.#record.session, surroundings };
  }

  #publish(surroundings: Surroundings = UNSEEN): Promise<void> {
    const { session, unrecorded } = this.#record;
    this.#shown = surroundings;
    return this.#ports.forum.publish(this.#rules.view(session, surroundings), session.sha, unrecorded);
  }

  /** Publishes while the next phase runs. What fails here is made good by the next publication. */
  #publishSoon(): void {
    if (this.#queued) return;
    this.#queued = true;
    this.#publishing = this.#publishing
      .then(() => {
        this.#queued = false;
        // A session at rest is published by #rest alone, which has looked at its surroundings.
        return this.#record.holdsLease ? this.#publish() : undefined;
      })
      .catch((error: unknown) => this.#warn(`Could not publish progress: ${messageOf(error)}`));
  }

  /** A commit that changes only who runs the session. With a halt, or null, it lets go of the lease. */
  async #note(step: string, what: string, halt: Halt | null | undefined): Promise<undefined> {
    await this.#record.commit(({ state }) => ({
      step,
      persona: ORCHESTRATOR,
      change: { state, subject: `${step}: ${what}`, rationale: halt?.reason ?? "" },
      ...(halt !== undefined && { run: { halt }, lease: "release" }),
    }));
  }

  /** Someone else has moved the session on. Our work no longer fits it, but was paid for. */
  #recordSpend(): Promise<void> {
    return this.#record.commit(({ state }) => ({
      step: "spend",
      persona: ORCHESTRATOR,
      change: { state, subject: "spend: work that was overtaken", rationale: "" },
      lease: "leave",
    }));
  }

  /** Leaves the session resumable at once, its spend counted and its failure shown, if the outside world lets us. */
  async #giveUp(error: unknown): Promise<unknown> {
    const record = this.#record;
    const { owes, owedUsd, holdsLease } = record;
    await this.#publishing;
    if (!owes && !holdsLease && !this.#shown) return error;
    const halt = haltAfter(error);
    if (holdsLease && !halt.gone)
      await this.#note("failure", "the runner could not go on", halt).catch(nothing);
    if (record.owes || record.holdsLease || !record.started) record.abandon(halt);
    const shown = await (owes || holdsLease
      ? this.#publish().catch(() => this.#say(halt))
      : this.#say(halt)
    ).then(
      () => true,
      (second: unknown) => this.#warn(`Could not publish the failure: ${messageOf(second)}`),
    );
    if (!owes) return error;
    // Once money has been spent, it is no mere mistake in how we were called.
    const problem =
      error instanceof Problem && !(error instanceof UsageProblem) ? error : new Problem(halt.reason);
    if (!shown && record.unrecorded.length > 0)
      problem.message += ` $${owedUsd.toFixed(2)} was spent, and could be recorded nowhere.`;
    return problem;
  }

  /** Publishes the comment alone, since the rest may be what fails. It must not go on saying that we are at work. */
  async #say(halt: Halt): Promise<void> {
    const { session, unrecorded, rival } = this.#record;
    if (rival) return;
    const { forum, scrub } = this.#ports;
    const run = { ...session.run, halt: session.run.halt ?? { ...halt, reason: scrub(halt.reason) } };
    const { title, words, comment } = this.#shown?.landing
      ? this.#rules.view(session, this.#shown)
      : this.#rules.view({ ...session, run }, UNSEEN);
    await forum.publish({ title, words, comment }, session.sha, unrecorded);
  }

  #warn(message: string): void {
    this.#ports.report({ kind: "warning", message: this.#ports.scrub(message) });
  }
}

const nothing = (): undefined => undefined;

function haltAfter(error: unknown): Halt {
  const until = retryAtOf(error)?.toISOString();
  return {
    kind: "failed",
    reason: messageOf(error),
    ...(until && { until }),
    ...(error instanceof SessionGone && { gone: true }),
  };
}

function haltFor({ kind, branch }: LostBase): Halt {
  const fate = kind === "base-deleted" ? "deleted" : "rewritten";
  return { kind: "failed", reason: `The branch ${branch}, which this session is for, has been ${fate}.` };
}
