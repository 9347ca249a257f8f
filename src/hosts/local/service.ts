import { randomUUID } from "node:crypto";
import { z } from "zod";
import { type Git, openGit } from "../../adapters/git/git.ts";
import type { Config } from "../../config/config.ts";
import type { Outcome, Wake } from "../../engine/advance.ts";
import { messageOf, UsageProblem } from "../../engine/errors.ts";
import type { Command } from "../../engine/forum.ts";
import { isLive, type Lease } from "../../engine/lease.ts";
import type { Phased } from "../../engine/route.ts";
import { PROTOCOLS, protocolNamed } from "../../protocols/index.ts";
import { MASTER_PLAN } from "../../protocols/planning/files.ts";
import { planning } from "../../protocols/planning/protocol.ts";
import { AMENDING } from "../../protocols/planning/sequel.ts";
import { steers } from "../../protocols/protocol.ts";
import { excludeAt } from "../codebase.ts";
import type { Runtime } from "../ports.ts";
import { findSession, lookUp, type Named, sessionsIn } from "./archive.ts";
import { configAt, openLocal, whoAmI } from "./clone.ts";
import { checked, type Listed, Ref, type Start, Steer, type Story } from "./contract.ts";
import { requireDailyBudget } from "./daily-budget.ts";
import { isTaken, openWithNewId } from "./ids.ts";
import { readStart, titleOf } from "./request.ts";
import { advanceLocally, answerLocally, isAlive, type LocalSession, type LocalSetting } from "./runner.ts";
import { localSequel } from "./sequel.ts";
import { storyOf, told } from "./story.ts";

const POLL_MS = 500;
const ID = /^[\p{L}\p{N}][\p{L}\p{N}_-]{0,63}$/u;

/** A repository's sessions on this machine. `start` and `steer` return at once, and the work goes on behind them. */
export class Service {
  readonly #dir: string;
  readonly #runtime: Runtime;
  readonly #overrides: Partial<Config>;
  /** By branch: what we have set going and nobody has waited for. */
  readonly #runs = new Map<string, Promise<Outcome<Phased>>[]>();

  constructor(dir: string, runtime: Runtime, overrides: Partial<Config> = {}) {
    this.#dir = dir;
    this.#runtime = runtime;
    this.#overrides = overrides;
  }

  /** Resolves once the session has its branch, which is what makes the id its own. */
  async start(input: Start): Promise<Ref> {
    const runtime = this.#runtime;
    const { protocol, git, text, base, seats, ...asked } = await readStart(this.#dir, input, runtime);
    if (asked.id !== undefined && !ID.test(asked.id))
      throw new UsageProblem(
        `"${asked.id}" cannot be an id. Use up to 64 letters, digits, hyphens and underscores.`,
      );
    const config = { ...asked.config, ...this.#overrides };
    // A session cannot leave its commit, so one that could never be read must not begin.
    await excludeAt(git, base.commit);
    await requireDailyBudget({ git, config }, runtime, base.commit);
    const request = { by: await whoAmI(git), title: titleOf(text), text, base, seats, config };
    const cause = { id: `cli-${randomUUID()}`, at: runtime.clock.now().toISOString() };

    const open = (id: string) =>
      this.#open(
        { git, config, runtime },
        { protocol, id, base },
        { cause, change: async () => protocol.open({ ...request, id }) },
      );

    const { id } = asked;
    if (id === undefined)
      return { id: await openWithNewId(git, cause.at.slice(0, 10), open), kind: protocol.name };
    if (!(await isTaken(git, id)) && (await open(id))) return { id, kind: protocol.name };
    throw new UsageProblem(
      `Session ${id} exists. Continue it with "plan-council resume ${id}", or choose another --id.`,
    );
  }

  /** A command that cannot be followed is told by `wait`. */
  async steer(input: Steer): Promise<Ref> {
    const kinds = input.kind === undefined ? PROTOCOLS : [protocolNamed(input.kind)];
    const Verb = z.enum([...kinds.flatMap(({ verbs }) => Object.keys(verbs)), "stop", "resume"]);
    const { verb, text, takeOver, ...ref } = checked(Steer.extend({ verb: Verb }), input, "command");
    const protocols = kinds.filter((one) => steers(one, verb));
    const local = await openLocal(this.#dir);
    const { git } = local;
    const { protocol, id } = await lookUp(git, ref.id, protocols);
    const { session, where } = await findSession(git, protocol, id);
    const [name, branch] = [protocol.sessionOf(id), protocol.branchOf(id)];
    const at = this.#runtime.clock.now().toISOString();
    const command = { id: `cli-${randomUUID()}`, by: await whoAmI(git), at, verb, text };
    if (where === "HEAD" && protocol === planning && AMENDING.includes(verb))
      return this.#amend(git, id, command);
    if (where === "HEAD")
      throw new UsageProblem(
        `Session ${name} is merged, and so read-only. Start a new one with "plan-council ${protocol.name}".`,
      );
    if (where !== branch)
      throw new UsageProblem(
        `Session ${name} has no local branch. Make one with "git branch ${branch} ${where}".`,
      );

    const base = { ...protocol.origin(session.state), ...protocol.topic(session) };
    const config = { ...(await configAt(local, base.commit)), ...this.#overrides };
    const free = verb === "stop" || protocol.verbs[verb]?.free;
    const runtime = { ...this.#runtime, model: () => this.#runtime.model(free) };
    const urgent = takeOver || verb === "stop";
    const wake = { commands: [command], takeOver: (lease: Lease) => urgent || !isAlive(lease) };
    const obey = async (): Promise<Outcome<Phased>> => {
      const outcome = await advanceLocally({ git, config, runtime }, { protocol, id, base }, wake);
      const obeyed = outcome.session.run.handled.includes(command.id);
      if (outcome.kind !== "busy" || obeyed || runtime.signal.aborted) return outcome;
      // It lost a race with the runner's own commit.
      if (urgent) return obey();
      const message = `Another process is running session ${name}. Waiting for it to rest.`;
      runtime.report({ kind: "warning", message });
      await this.#untilRest(git, { protocol, id });
      return runtime.signal.aborted ? outcome : obey();
    };
    this.#keep({ protocol, id }, obey());
    return { id, kind: protocol.name };
  }

  /** Resolves when the session rests, whichever process runs it. */
  async wait(ref: Ref): Promise<Story> {
    const { git, ...named } = await this.#find(ref);
    const branch = named.protocol.branchOf(named.id);
    const runs = this.#runs.get(branch);
    this.#runs.delete(branch);
    const outcome = runs && (await Promise.all(runs)).at(-1);
    if (outcome?.kind === "rest") return storyOf(named, branch, outcome.session, outcome.surroundings);
    await this.#untilRest(git, named);
    return this.get(ref);
  }

  async get(ref: Ref): Promise<Story> {
    const { git, ...named } = await this.#find(ref);
    return told(git, named, this.#runtime);
  }

  /** A plan's master plan, or undefined until it has one. */
  async page(ref: Ref): Promise<string | undefined> {
    const { git, protocol, id } = await this.#find(ref);
    return (await findSession(git, protocol, id)).session.files.get(MASTER_PLAN);
  }

  async list(): Promise<Listed[]> {
    const git = await openGit(this.#dir);
    const rows: Listed[] = [];
    for (const { protocol, id } of await sessionsIn(git)) {
      const row = await told(git, { protocol, id }, this.#runtime).then(
        ({ where, report, headline: { title, verdict = null } }) => {
          const merged = where === "HEAD" && protocol.forum === "pull";
          return {
            title,
            standing: merged ? "merged" : report.situation.kind,
            verdict,
            costUsd: report.cost.usd,
          };
        },
        // One damaged session must not hide the others.
        (error: unknown) => ({ title: messageOf(error), standing: "unreadable", verdict: null, costUsd: 0 }),
      );
      rows.push({ session: protocol.sessionOf(id), kind: protocol.name, ...row });
    }
    return rows;
  }

  /** A merged plan is read-only, so the command opens the session that revises it. */
  async #amend(git: Git, merged: string, command: Command): Promise<Ref> {
    const runtime = this.#runtime;
    const { id, opening, ...found } = await localSequel(this.#dir, merged, command, runtime);
    if ("template" in opening) {
      answerLocally(opening, runtime);
    } else {
      const setting = { git, runtime, config: { ...found.config, ...this.#overrides } };
      const place = { protocol: planning, id, base: opening.state.base };
      if (!(await this.#open(setting, place, { cause: command, change: async () => opening })))
        throw new UsageProblem(`Another process has just begun session ${id}. Give the command to that.`);
    }
    return { id, kind: planning.name };
  }

  /** Resolves once the first commit is made: with false if the id was taken meanwhile. */
  #open(
    setting: LocalSetting,
    place: LocalSession,
    opening: NonNullable<Wake<Phased>["opening"]>,
  ): Promise<boolean> {
    return new Promise((resolve, reject) => {
      const onOpen = (): void => {
        this.#keep(place, run);
        resolve(true);
      };
      const run = advanceLocally(setting, place, { opening: { ...opening, exclusive: true, onOpen } });
      run.then(() => resolve(false), reject);
    });
  }

  #keep({ protocol, id }: Named, run: Promise<Outcome<Phased>>): void {
    // Its failure is for whoever waits.
    run.catch(() => {});
    this.#runs.set(protocol.branchOf(id), [...(this.#runs.get(protocol.branchOf(id)) ?? []), run]);
  }

  async #find(input: Ref): Promise<Named & { git: Git }> {
    const { id, kind } = checked(Ref, input, "session");
    const git = await openGit(this.#dir);
    const protocol = kind === undefined ? undefined : protocolNamed(kind);
    if (protocol && this.#runs.has(protocol.branchOf(id))) return { git, protocol, id };
    return { git, ...(await lookUp(git, id, protocol && [protocol])) };
  }

  async #untilRest(git: Git, { protocol, id }: Named): Promise<void> {
    const { clock, signal } = this.#runtime;
    while (!signal.aborted) {
      const { lease } = (await findSession(git, protocol, id)).session.run;
      if (!lease || !isLive(lease, clock.now()) || !isAlive(lease)) return;
      await clock.sleep(POLL_MS, signal).catch(() => {});
    }
  }
}
