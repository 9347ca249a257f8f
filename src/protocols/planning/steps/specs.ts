import { z } from "zod";
import { plural, Text } from "../../../engine/reply.ts";
import { solo } from "../../../engine/route.ts";
import type { Change } from "../../../engine/step.ts";
import { doc, prompt } from "../../../engine/templates.ts";
import { Logistics } from "../../../plan/edits.ts";
import type { Plan } from "../../../plan/schema.ts";
import { shownPlan } from "../../../plan/shown.ts";
import { PLAN_JSON, SPECS } from "../files.ts";
import { chosenPlan, fileCount } from "../pages.ts";
import { isQuick } from "../panel.ts";
import { IMPLEMENTATION_ENGINEER, officerBrief } from "../personas.ts";
import { reading } from "../reading.ts";
import { askForPlan } from "../rework.ts";
import type { State } from "../state.ts";

const Reply = z.object({ rationale: Text, edits: z.array(Logistics) });

export const specs = solo<State>({
  name: "specs",
  replies: { specs: Reply },
  persona: IMPLEMENTATION_ENGINEER,
  // In format 1 this step wrote plan.json, and those records must still verify.
  writes: [SPECS, PLAN_JSON],
  number: (state) => state.designs,
  round: (state) => state.rounds.current,
  conversations: () => 0,
  byCode(state) {
    const { plan, audit } = state;
    const isRevision = (audit && !audit.superseded) || state.inherits.length > 0;
    const needsEye =
      plan && !isQuick(state) && !isRevision && shownPlan(plan).steps.some((s) => s.needsPermissions);
    return plan && !needsEye ? specified(state, plan, "") : undefined;
  },
  async run(input, state) {
    const { reply, plan } = await askForPlan(input, state, {
      ...(await reading(input, state, { instructions: state.instructions })),
      persona: officerBrief(IMPLEMENTATION_ENGINEER),
      job: prompt("planning/specs"),
      reply: Reply,
      before: () => chosenPlan(state),
    });
    return (latest) => specified(latest, plan, reply.rationale);
  },
});

function specified(state: State, plan: Plan, rationale: string): Change<State, "done"> {
  return {
    subject: `specs: ${plural(plan.steps.length, "step")}, ${plural(fileCount(plan), "file")}`,
    rationale,
    files: { [SPECS]: doc("planning/specs", { plan: shownPlan(plan), rationale }) },
    outcome: "done",
    state: { ...state, plan },
  };
}
