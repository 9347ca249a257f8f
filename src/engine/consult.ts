import { ask, type Caller } from "./ask.ts";
import { Budget, BudgetSpent, sumUsage } from "./budget.ts";
import { messageOf } from "./errors.ts";
import { STEP_DEADLINE_MS } from "./lease.ts";
import type { Usage } from "./model.ts";
import type { Persona, Question } from "./step.ts";

/** The most that a check or an answer may cost, where the budget is not less. */
const MOST_CONSULT_USD = 3;

/** Questions outside any session, under one cap. Nothing is committed, so whoever asks must state the cost. */
export class Consultation {
  readonly #ports: Caller["ports"];
  readonly #capUsd: number;
  readonly #budget: Budget;
  readonly #spent: Usage[] = [];

  constructor(ports: Caller["ports"]) {
    this.#ports = ports;
    this.#capUsd = Math.min(ports.settings.budgetUsd, MOST_CONSULT_USD);
    this.#budget = new Budget(this.#capUsd);
  }

  get usd(): number {
    return sumUsage(this.#spent).usd;
  }

  async ask<R>(
    { step, persona, codebase }: Pick<Caller, "step" | "codebase"> & { persona: Persona },
    question: Question<R>,
  ): Promise<{ reply: R } | { error: string }> {
    const ports = this.#ports;
    const [late, done] = [new AbortController(), new AbortController()];
    ports.clock.sleep(STEP_DEADLINE_MS, done.signal).then(
      () => late.abort(),
      () => {},
    );
    const budget = this.#budget.share();
    ports.report({ kind: "started", step });
    try {
      const reply = await ask(question, {
        ...{ step, ports, codebase, budget },
        model: ports.settings.models[persona.role] ?? ports.settings.model,
        signal: AbortSignal.any([ports.signal, late.signal]),
        onStart: () => {},
        onSpend: (_, usage) => void this.#spent.push(usage),
      });
      return { reply };
    } catch (error) {
      if (late.signal.aborted) return { error: `It took over ${STEP_DEADLINE_MS / 60_000} minutes.` };
      const cap = error instanceof BudgetSpent ? `It may cost $${this.#capUsd.toFixed(2)} at most. ` : "";
      return { error: cap + ports.scrub(messageOf(error)) };
    } finally {
      done.abort();
      budget.close();
    }
  }
}
