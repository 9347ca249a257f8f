import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from "prom-client";
import { POOLS, type Queue } from "./jobs.ts";

/** No label names a repository or an installation, so the series stay few and give nothing away. */
export class Metrics {
  readonly registry = new Registry();
  readonly #registers = [this.registry];

  readonly deliveries = new Counter({
    name: "plan_council_deliveries_total",
    help: "Signed deliveries, by event and by whether they were queued or ignored.",
    labelNames: ["event", "outcome"],
    registers: this.#registers,
  });

  readonly running = new Gauge({
    name: "plan_council_jobs_running",
    help: "Jobs that this process is running.",
    labelNames: ["pool"],
    registers: this.#registers,
  });

  readonly jobs = new Histogram({
    name: "plan_council_job_seconds",
    help: "How long jobs took, by kind and outcome.",
    labelNames: ["kind", "outcome"],
    buckets: [0.5, 2, 10, 60, 300, 900, 3_600],
    registers: this.#registers,
  });

  readonly steps = new Counter({
    name: "plan_council_steps_total",
    help: "Steps that were committed or that failed.",
    labelNames: ["outcome"],
    registers: this.#registers,
  });

  readonly spent = new Counter({
    name: "plan_council_spent_usd_total",
    help: "What model calls cost, at list prices.",
    registers: this.#registers,
  });

  readonly cache = new Gauge({
    name: "plan_council_cache_bytes",
    help: "The size of the fetched repositories that this process keeps.",
    registers: this.#registers,
  });

  constructor(queue: Queue) {
    collectDefaultMetrics({ register: this.registry });
    for (const pool of POOLS) this.running.set({ pool }, 0);
    new Gauge({
      name: "plan_council_jobs_waiting",
      help: "Jobs that wait for a seat or for their time, over all processes. NaN while Redis is away.",
      labelNames: ["pool"],
      registers: this.#registers,
      async collect() {
        for (const pool of POOLS) this.set({ pool }, await queue.waiting(pool).catch(() => Number.NaN));
      },
    });
  }
}
