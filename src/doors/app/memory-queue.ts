import type { Handler, Job, Limits, Pool, Queue, Ticket } from "./jobs.ts";
import { POOLS, ticketOf } from "./jobs.ts";

/** The queue of a single process. What it holds when the process ends, the next start's sweep finds again. */
export class MemoryQueue implements Queue {
  readonly #limits: Limits;
  /** By pool, installation and key. Whichever installation was served last goes to the back. */
  readonly #lines: Record<Pool, Map<number, Map<string, Ticket>>> = {
    sessions: new Map(),
    chores: new Map(),
  };
  readonly #later = new Map<string, { pool: Pool; timer: NodeJS.Timeout }>();
  /** By lane. */
  readonly #running = new Map<string, Ticket & { done: Promise<void> }>();
  readonly #nextWrite = new Map<number, number>();
  readonly #swept = new Map<string, number>();
  #handler: Handler | undefined;

  constructor(limits: Limits) {
    this.#limits = limits;
  }

  async add(job: Job): Promise<void> {
    const ticket = ticketOf(job);
    const delayMs = (job.notBefore ?? 0) - Date.now();
    if (delayMs <= 0) return this.#lineUp(ticket);
    if (this.#later.has(ticket.key)) return;
    const timer = setTimeout(() => {
      this.#later.delete(ticket.key);
      this.#lineUp(ticket);
    }, delayMs);
    this.#later.set(ticket.key, { pool: ticket.pool, timer });
  }

  work(handler: Handler): void {
    this.#handler = handler;
    this.#fill();
  }

  async bookWrite(installation: number, intervalMs: number): Promise<number> {
    const now = Date.now();
    const at = Math.max(now, this.#nextWrite.get(installation) ?? 0);
    this.#nextWrite.set(installation, at + intervalMs);
    return at - now;
  }

  async swept(name: string): Promise<number | undefined> {
    return this.#swept.get(name);
  }

  async markSwept(name: string, at: number): Promise<void> {
    this.#swept.set(name, at);
  }

  async waiting(pool: Pool): Promise<number> {
    const later = [...this.#later.values()].filter((one) => one.pool === pool);
    return [...this.#lines[pool].values()].reduce((sum, line) => sum + line.size, later.length);
  }

  async drain(): Promise<void> {
    this.#handler = undefined;
    await Promise.all([...this.#running.values()].map(({ done }) => done));
  }

  async close(): Promise<void> {
    for (const { timer } of this.#later.values()) clearTimeout(timer);
  }

  #lineUp(ticket: Ticket): void {
    const lines = this.#lines[ticket.pool];
    const { installation } = ticket.job;
    lines.set(installation, (lines.get(installation) ?? new Map()).set(ticket.key, ticket));
    this.#fill();
  }

  #fill(): void {
    const handler = this.#handler;
    if (!handler) return;
    for (const pool of POOLS) {
      for (let ticket = this.#next(pool); ticket; ticket = this.#next(pool)) this.#start(ticket, handler);
    }
  }

  /** The oldest job that can start, of the installation that has the fewest running. */
  #next(pool: Pool): Ticket | undefined {
    const running = [...this.#running.values()].filter((ticket) => ticket.pool === pool);
    if (running.length >= this.#limits.concurrency) return undefined;
    const lines = [...this.#lines[pool]]
      .map(([id, line]) => ({ line, busy: running.filter(({ job }) => job.installation === id).length }))
      .filter(({ busy }) => busy < this.#limits.perInstallation)
      .sort((a, b) => a.busy - b.busy);
    for (const { line } of lines) {
      for (const ticket of line.values()) if (!this.#running.has(ticket.lane)) return ticket;
    }
    return undefined;
  }

  #start(ticket: Ticket, handler: Handler): void {
    const { job, key, lane, pool } = ticket;
    const lines = this.#lines[pool];
    const line = lines.get(job.installation);
    line?.delete(key);
    lines.delete(job.installation);
    if (line?.size) lines.set(job.installation, line);

    const done = handler(job, false).finally(() => {
      this.#running.delete(lane);
      this.#fill();
    });
    this.#running.set(lane, { ...ticket, done });
  }
}
