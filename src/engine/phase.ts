import { ask, type Caller } from "./ask.ts";
import { Budget, BudgetSpent, Postponed, sumUsage } from "./budget.ts";
import { isLasting, messageOf } from "./errors.ts";
import { STEP_DEADLINE_MS } from "./lease.ts";
import type { Usage } from "./model.ts";
import type { Codebase, Ports } from "./ports.ts";
import { Overtaken, type SessionRecord, type Update } from "./record.ts";
import type { Phased } from "./route.ts";
import type { Halt, Session } from "./session.ts";
import type { Spend } from "./spend.ts";
import { type Change, ORCHESTRATOR, type Question, type Step } from "./step.ts";

/** The longest that a phase's other steps wait for the first to warm the cache. */
const WARMING_MS = 20_000;

interface Attempt<S> {
  step: Step<S>;
  model: string | undefined;
  spent: Spend[];
  outcome: { apply(latest: S): Change<S> } | { halt: Halt } | "interrupted" | "postponed";
}

/**
 * Runs steps side by side and commits them in the order given, so that ids and history do not depend on
 * who finished first. A failure does not cancel its peers, whose work is being paid for.
 */
export async function runPhase<S extends Phased>(
  steps: Step<S>[],
  record: SessionRecord<S>,
  codebase: Codebase,
  ports: Ports,
): Promise<void> {
  const { session } = record;
  const ended = new AbortController();
  const signal = AbortSignal.any([ports.signal, ended.signal]);
  const { mostUsd = Number.POSITIVE_INFINITY } = ports.settings;
  const leftUsd = Math.min(session.run.budgetUsd, mostUsd) - sumUsage(Object.values(session.run.usage)).usd;
  const budget = new Budget(leftUsd, session.run.budgetUsd >= mostUsd);

  // Requests that start together all miss the cache, so the first goes alone until its response begins.
  const warmed = new AbortController();
  const warm = ports.clock.sleep(WARMING_MS, AbortSignal.any([signal, warmed.signal])).catch(() => {});
  const attempts = steps.map(async (step, index) => {
    const share = budget.share();
    if (index > 0) await warm;
    const onStart = (): void => warmed.abort();
    return attempt(step, { session, codebase, ports, budget: share, signal, onStart }).finally(() => {
      share.close();
      onStart();
    });
  });

  try {
    const unfinished: Unfinished[] = [];
    for (let next = attempts.shift(); next; next = attempts.shift()) {
      const { step, model, spent, outcome } = await next;
      const { id, persona, round } = step;
      const by = { step: id, persona, round, model };
      record.owe(spent);
      if (outcome === "postponed") continue;
      if (outcome === "interrupted" || "halt" in outcome) {
        unfinished.push({ id, halt: outcome === "interrupted" ? undefined : outcome.halt });
        continue;
      }
      await record
        .commit(({ state }) => ({ ...by, change: outcome.apply(state), read: session.files }))
        .catch((error: unknown) => {
          if (error instanceof Overtaken || isLasting(error) || !record.started) throw error;
          unfinished.push({ id, halt: { kind: "failed", reason: `${id}: ${messageOf(error)}` } });
        });
    }
    if (unfinished.length > 0) await record.commit((latest) => setback(latest, unfinished));
  } finally {
    ended.abort();
    for (const { spent } of await Promise.all(attempts)) record.owe(spent);
  }
}

interface Unfinished {
  id: string;
  halt: Halt | undefined;
}

interface Phase<S> extends Pick<Caller, "ports" | "budget" | "signal" | "onStart"> {
  session: Session<S>;
  codebase: Codebase;
}

async function attempt<S>(step: Step<S>, phase: Phase<S>): Promise<Attempt<S>> {
  const { session, codebase, ports, budget, onStart } = phase;
  const result: Attempt<S> = { step, model: undefined, spent: [], outcome: "interrupted" };
  const late = new AbortController();
  const done = new AbortController();
  ports.clock.sleep(STEP_DEADLINE_MS, done.signal).then(
    () => late.abort(),
    () => {},
  );
  const signal = AbortSignal.any([phase.signal, late.signal]);
  const put = <R>(question: Question<R>): Promise<R> => {
    const { role } = question.aside?.persona ?? step.persona;
    const onSpend = (model: string, usage: Usage): void => {
      if (!question.aside) result.model = model;
      result.spent.push({ role, usage });
    };
    const model = ports.settings.models[role] ?? ports.settings.model;
    const { id, replies } = step;
    return ask(question, { step: id, replies, model, ports, codebase, budget, signal, onStart, onSpend });
  };
  ports.report({ kind: "started", step: step.id });
  try {
    const apply = await step.run({
      repo: codebase.repo,
      files: session.files,
      research: ports.settings.research,
      scrub: ports.scrub,
      phrases: ports.templates.phrases,
      images: async (urls) => {
        const { models, model, fallbackModel } = ports.settings;
        const asked = [models[step.persona.role] ?? model, ...(fallbackModel ? [fallbackModel] : [])];
        return (await ports.images?.(urls, asked, signal)) ?? [];
      },
      ask: put,
    });
    result.outcome = { apply };
  } catch (error) {
    if (phase.signal.aborted) return result;
    if (error instanceof Postponed) return { ...result, outcome: "postponed" };
    const reason = late.signal.aborted
      ? `It took over ${STEP_DEADLINE_MS / 60_000} minutes.`
      : messageOf(error);
    const kind = error instanceof BudgetSpent ? "budget" : "failed";
    result.outcome = { halt: { kind, reason: `${step.id}: ${reason}` } };
    ports.report({ kind: "failed", step: step.id, reason: ports.scrub(reason) });
  } finally {
    done.abort();
  }
  return result;
}

/** One commit for all that a phase left undone: what it cost, and why. */
function setback<S>({ state, run }: Session<S>, unfinished: Unfinished[]): Update<S> {
  const halts = unfinished.flatMap(({ halt }) => halt ?? []);
  const halt = halts.find((candidate) => candidate.kind === "budget") ?? halts[0] ?? null;
  const step = halt ? "failure" : "pause";
  return {
    step,
    persona: ORCHESTRATOR,
    change: {
      state,
      subject: `${step}: ${unfinished.map(({ id }) => id).join(", ")}`,
      rationale: halts.map(({ reason }) => reason).join("\n") || "The runner was asked to shut down.",
    },
    // A stop that came meanwhile stands.
    run: run.halt ? {} : { halt },
    lease: "release",
  };
}
