import { EventEmitter } from "node:events";
import { setTimeout } from "node:timers/promises";
import { UsageProblem } from "../../engine/errors.ts";
import type { Progress } from "../../engine/ports.ts";
import type { Listed, Start, Story } from "../../hosts/local/contract.ts";
import { Service } from "../../hosts/local/service.ts";
import type { Runtime } from "../../hosts/ports.ts";

/** How long a command has to be refused or begun, before the client is told that it is under way. */
const HEARING_MS = 20_000;

type Listener = Pick<Runtime, "report" | "signal">;

/** The service, for a client whose calls must end before a plan does, and who may never ask how it ended. */
export class Plans {
  readonly #service: Service;
  /** Each event is named for its session. */
  readonly #events = new EventEmitter<Record<string, [Progress]>>().setMaxListeners(0);
  readonly #runs = new Map<string, Promise<unknown>>();
  readonly #failures = new Map<string, unknown>();

  constructor(repo: string, runtime: Runtime) {
    const report: Runtime["report"] = (progress, id) => void this.#events.emit(`plan ${id}`, progress);
    this.#service = new Service(repo, { ...runtime, report });
  }

  async list(): Promise<Listed[]> {
    return (await this.#service.list()).filter(({ kind }) => kind === "plan");
  }

  get(id: string): Promise<Story> {
    return this.#service.get({ id, kind: "plan" });
  }

  page(id: string): Promise<string | undefined> {
    return this.#service.page({ id, kind: "plan" });
  }

  async start(input: Omit<Start, "kind">): Promise<string> {
    const { id } = await this.#service.start({ ...input, kind: "plan" });
    void this.#follow(id);
    return id;
  }

  /** Resolves with the id of the session that took the command, which after a merge is the next one. */
  async steer(command: { id: string; verb: string; text: string }, listener: Listener): Promise<string> {
    const before = await this.get(command.id);
    // Otherwise an earlier command's failure would pass for this one's, while this one ran.
    await this.wait(before.id, 0, listener);
    // To resume would grant one more budget, and an agent could do that for ever.
    if (command.verb === "resume" && before.report.situation.kind === "budget")
      throw new UsageProblem(
        `Plan ${command.id} has spent its budget, and only a person can grant another. Ask yours to run "plan-council resume ${command.id}".`,
      );
    const { id } = await this.#service.steer({ ...command, kind: "plan" });
    void this.#follow(id);
    const begun = new AbortController();
    const signal = AbortSignal.any([listener.signal, begun.signal]);
    const report = (progress: Progress): void => {
      listener.report(progress);
      if (progress.kind === "started" && command.verb !== "stop") begun.abort();
    };
    await this.wait(id, HEARING_MS, { report, signal });
    return id;
  }

  /** Until the session rests, but no longer than `ms`. Throws what went wrong since it was last waited for. */
  async wait(id: string, ms: number, { report, signal }: Listener): Promise<void> {
    const over = new AbortController();
    this.#events.on(`plan ${id}`, report);
    const time = setTimeout(ms, undefined, { signal: AbortSignal.any([signal, over.signal]) }).catch(
      () => {},
    );
    if (ms > 0) await Promise.race([this.#runs.get(id) ?? this.#follow(id), time]);
    over.abort();
    this.#events.off(`plan ${id}`, report);
    const failure = this.#failures.get(id);
    if (this.#failures.delete(id)) throw failure;
  }

  async settled(): Promise<void> {
    await Promise.all(this.#runs.values());
  }

  /** It never rejects: a failure is kept for whoever waits. */
  #follow(id: string): Promise<unknown> {
    const rest = this.#service
      .wait({ id, kind: "plan" })
      .catch((error: unknown) => this.#failures.set(id, error));
    const run: Promise<unknown> = Promise.all([this.#runs.get(id), rest]).then(() => {
      if (this.#runs.get(id) === run) this.#runs.delete(id);
    });
    this.#runs.set(id, run);
    return run;
  }
}
