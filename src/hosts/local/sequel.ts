import { UsageProblem } from "../../engine/errors.ts";
import type { Command } from "../../engine/forum.ts";
import type { Change } from "../../engine/step.ts";
import type { Doc } from "../../engine/templates.ts";
import { planning } from "../../protocols/planning/protocol.ts";
import { sequelIds, sequelTo } from "../../protocols/planning/sequel.ts";
import type { State } from "../../protocols/planning/state.ts";
import type { Runtime } from "../ports.ts";
import { refuseIfWithheld } from "../withheld.ts";
import { branches } from "./archive.ts";
import { requireDailyBudget } from "./daily-budget.ts";
import { type PlanAt, planAt } from "./plan-at.ts";

/** The first commit of the session that would revise a merged plan, or the answer that says why there is none. */
export async function localSequel(
  dir: string,
  id: string,
  command: Command,
  runtime: Runtime,
): Promise<Pick<PlanAt, "config"> & { id: string; opening: Change<State> | Doc }> {
  const { git, config, plans, current, tip } = await planAt(dir, { id }, runtime);
  if (current.supersededBy)
    throw new UsageProblem(`Plan ${current.id} is superseded. Give the command to ${current.supersededBy}.`);
  const open = (await branches(git, planning)).map((branch) => branch.id);
  const next = sequelIds(current.session.state).after(await plans.ids(), open);
  if (open.includes(next))
    throw new UsageProblem(
      `Session ${next} follows plan ${current.id} already. Give the command to it, or delete its branch ${planning.branchOf(next)}.`,
    );
  await refuseIfWithheld({ config, runtime }, git, tip.commit, current.id);
  const sequel = await sequelTo(current, command, tip);
  if (typeof sequel !== "function") return { config, id: current.id, opening: sequel };
  await requireDailyBudget({ git, config }, runtime, tip.commit);
  return { config, id: next, opening: sequel(next) };
}
