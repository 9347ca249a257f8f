import { Problem } from "../../engine/errors.ts";
import { pluck } from "../../engine/reply.ts";
import type { Change } from "../../engine/step.ts";
import { doc } from "../../engine/templates.ts";
import { publish } from "../../plan/published.ts";
import type { Plan } from "../../plan/schema.ts";
import { shownPlan } from "../../plan/shown.ts";
import { choicesAsAssumed, decidedChoices, openChoices } from "./choices.ts";
import { consensusFile, MASTER_PLAN, PLAN_JSON } from "./files.ts";
import { described, dissent, openBlockers } from "./ledger.ts";
import { onThePlan } from "./panel.ts";
import { unseenBy } from "./screenshots.ts";
import { rosterOf, type State } from "./state.ts";

type Files = NonNullable<Change<State>["files"]>;

export function fileCount({ steps }: Plan): number {
  return new Set(steps.flatMap(({ files }) => pluck(files, "path"))).size;
}

export function chosenPlan({ plan }: State): Plan {
  if (plan) return plan;
  throw new Problem("The session has lost its plan. Revert the edit to status.yaml, or replan.");
}

/** They keep the panel's working papers out of people's and agents' searches and diffs. */
export const FOLDER_RULES: Files = {
  ".ignore": doc("planning/ignore"),
  ".gitattributes": doc("planning/attributes"),
};

/** The two files that leave the session. They come straight from the record, so no model can soften the dissent. */
export function finalFiles(state: State): Files {
  const plan = chosenPlan(state);
  const open = openBlockers(state.ledger);
  const constraints = state.security?.constraints ?? [];
  const requirements = state.strategy?.requirements ?? [];
  const about = { session: state.id, base: state.base.commit, requirements, constraints };
  const owner = state.chosen ?? rosterOf(state)[0]?.name ?? "";
  return {
    [PLAN_JSON]: { json: publish({ ...plan, choices: choicesAsAssumed(state) }, about, owner) },
    [MASTER_PLAN]: doc("planning/master-plan", {
      plan: { ...shownPlan(plan), choices: openChoices(state) },
      base: state.base.commit.slice(0, 8),
      fileCount: fileCount(plan),
      previous: state.previous,
      unseen: unseenBy(state),
      built: state.built,
      decided: decidedChoices(state),
      constraints,
      open: open.map(described),
      council: state.council,
      dissent: dissent(onThePlan(state))
        .filter((objection) => !open.includes(objection))
        .map(described),
      record: consensusFile(state.consensus.length),
    }),
  };
}
