import type { Command } from "./forum.ts";
import type { Settings } from "./ports.ts";
import type { Update } from "./record.ts";
import type { Phased } from "./route.ts";
import type { Rules } from "./rules.ts";
import type { Run, Session } from "./session.ts";
import { type Change, ORCHESTRATOR } from "./step.ts";
import { type Doc, doc } from "./templates.ts";
import type { Tip } from "./tip.ts";

/** The commit that obeys a command, or the answer that says why there is none. */
export async function obey<S extends Phased>(
  rules: Rules<S>,
  session: Session<S>,
  command: Command,
  { budgetUsd, mostUsd = Number.POSITIVE_INFINITY }: Pick<Settings, "budgetUsd" | "mostUsd">,
  tip?: Tip,
): Promise<Update<S> | Doc> {
  if (command.refusal) return command.refusal;
  const { state, run } = session;
  const { verb, by, at, text } = command;
  const update = (change: Change<S>, changed: Partial<Run>): Update<S> => ({
    step: verb,
    persona: ORCHESTRATOR,
    change,
    run: { ...changed, handled: [...run.handled, command.id] },
  });
  const asked = { state, subject: `${verb}: asked by ${by}`, rationale: text };

  if (verb === "stop") {
    if (run.halt?.kind === "stopped") return doc("answers/already-stopped");
    return update(asked, {
      halt: { kind: "stopped", reason: `Stopped by ${by}. ${text}`.trim().slice(0, 500).toWellFormed() },
      haltedAt: at,
    });
  }
  if (verb === "resume") {
    // A commit here would move the head, and so void the very checks that a held merge waits for.
    if (!run.halt && rules.route.next(state).length === 0) return doc("answers/nothing-due");
    if (run.halt && Date.parse(at) < Date.parse(run.haltedAt ?? at)) return doc("answers/too-early");
    const granted = run.halt?.kind === "budget" ? Math.min(budgetUsd, mostUsd - run.budgetUsd) : 0;
    if (run.halt?.kind === "budget" && granted <= 0) return doc("answers/at-cap", { mostUsd });
    return update(asked, { halt: null, budgetUsd: run.budgetUsd + granted });
  }
  const outcome = await rules.obey(session, command, tip);
  return "template" in outcome
    ? outcome
    : update(outcome, command.passive || outcome.keepsHalt ? {} : { halt: null });
}
