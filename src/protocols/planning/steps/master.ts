import { plural } from "../../../engine/reply.ts";
import type { StepKind } from "../../../engine/route.ts";
import { type Change, ORCHESTRATOR } from "../../../engine/step.ts";
import { MASTER_PLAN, PLAN_JSON } from "../files.ts";
import { dissent } from "../ledger.ts";
import { chosenPlan, FOLDER_RULES, finalFiles } from "../pages.ts";
import { onThePlan } from "../panel.ts";
import { MASTER_PLANNER } from "../personas.ts";
import type { State } from "../state.ts";

export const master: StepKind<State, "done"> = {
  name: "master",
  // No model is asked, but a config may name one for this role.
  roles: [MASTER_PLANNER.role],
  conversations: () => 0,
  writes: () => [MASTER_PLAN, PLAN_JSON, ...Object.keys(FOLDER_RULES)],
  due: ({ designs, rounds }) => [
    { id: `master-${designs}`, persona: ORCHESTRATOR, round: rounds.current, run: async () => render },
  ],
};

function render(state: State): Change<State, "done"> {
  const traps = chosenPlan(state).steps.flatMap((step) => step.traps);
  return {
    subject: `master: ${plural(traps.length, "trap")}, ${plural(dissent(onThePlan(state)).length, "divergent view")}`,
    rationale: "",
    files: { ...FOLDER_RULES, ...finalFiles(state) },
    outcome: "done",
    state,
  };
}
