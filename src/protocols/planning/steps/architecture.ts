import { type ZodType, z } from "zod";
import { onceEach, pluck, plural, Text } from "../../../engine/reply.ts";
import { solo } from "../../../engine/route.ts";
import type { Change } from "../../../engine/step.ts";
import { doc, prompt } from "../../../engine/templates.ts";
import type { Plan } from "../../../plan/schema.ts";
import { writtenBy } from "../../../plan/texts.ts";
import { withAnswers } from "../choices.ts";
import { ADVICE } from "../deadlock.ts";
import { ARCHITECTURE, MASTER_PLAN } from "../files.ts";
import { openBlockers } from "../ledger.ts";
import { authorsOf, contendersOf, isQuick, onThePlan } from "../panel.ts";
import { ARCHITECT, officerBrief } from "../personas.ts";
import { findingsOf, reading } from "../reading.ts";
import { idProblems, withPlan } from "../revision.ts";
import { askForPlan, EDITS, limitsOf, type Rework, WHOLE } from "../rework.ts";
import { State } from "../state.ts";

const Decision = z.object({
  rationale: Text,
  /** The author of the plan that the edits are to. */
  chosen: z.string().nullable(),
  instructions: z.array(z.object({ change: Text, id: z.string() })),
  choices: State.shape.decided,
});
type Decision = z.infer<typeof Decision>;
const Edited = Decision.extend(EDITS);

const owedBy = ({ instructions }: State): string[] =>
  instructions.flatMap(({ id, change }) => (change ? [] : id));

export const architecture = solo<State>({
  name: "architecture",
  replies: { architecture: Edited },
  persona: ARCHITECT,
  writes: [ARCHITECTURE],
  number: (state) => state.designs + 1,
  round: (state) => state.rounds.current,
  conversations: (authors) => Number(authors > 1),
  byCode(state) {
    const [chosen = ""] = authorsOf(state);
    const plan = state.plans[chosen];
    const settled = isQuick(state) && !state.council && owedBy(state).length === 0;
    return settled && plan
      ? decided(state, plan, { rationale: "", chosen, instructions: [], choices: [] })
      : undefined;
  },
  async run(input, state) {
    const owed = owedBy(state);
    const candidates = contendersOf(state).filter((name) => state.plans[name]);
    const whole = !state.plan && candidates.length === 0;
    const Reply: ZodType<Decision & Rework> = whole ? Decision.extend(WHOLE) : Edited;
    // A plan of format 1 says more in its files than its value holds.
    const older = whole || (state.plan && !state.chosen) ? [ARCHITECTURE, MASTER_PLAN] : [];
    const { reply, plan } = await askForPlan(input, state, {
      ...(await reading(input, state, {
        plans: { of: state.plan ? [] : authorsOf(state), round: state.rounds.current },
        files: [ADVICE, ...older],
        objections: [...new Set([...onThePlan(state), ...openBlockers(state.ledger)])],
        instructions: state.instructions,
      })),
      persona: officerBrief(ARCHITECT),
      job: prompt("planning/architecture", {
        ...limitsOf(state),
        candidates,
        whole,
        owed,
        findings: state.plan ? findingsOf(state) : [],
        instructed: state.instructions.length > 0,
        disputed: openBlockers(state.ledger).length > 0,
        council: state.council,
        built: state.built,
        nextStep: state.plan ? state.stepsNumbered + 1 : null,
      }),
      ids: { chosen: candidates, instructions: owed },
      reply: Reply,
      before: ({ chosen }) => state.plan ?? state.plans[candidates.find((name) => name === chosen) ?? ""],
      anyLength: owed.length > 0,
      must: (given) => [
        ...(candidates.length === 0 || candidates.includes(given.chosen ?? "")
          ? []
          : [`chosen must be one of: ${candidates.join(", ")}.`]),
        ...onceEach("instructions", pluck(given.instructions, "id"), owed),
        ...choiceProblems(given, state),
        ...idProblems("edits" in given ? given.edits : [], state),
      ],
    });
    const chosen = candidates.length > 0 ? reply.chosen : state.chosen;
    const edits = "edits" in reply ? reply.edits : [];
    // What follows a refresh is the Architect's reading of the code, which the Auditor may correct.
    const told = state.instructions.some(({ id, source }) => owed.includes(id) && source !== "refresh");
    const instructed = [...state.instructed, ...(told ? edits.flatMap(writtenBy) : [])];
    return (latest) => decided({ ...latest, instructed }, plan, { ...reply, chosen }, edits.length);
  },
});

function decided(state: State, plan: Plan, decision: Decision, edits = 0): Change<State, "done"> {
  const { rationale, chosen, instructions, choices } = decision;
  const guards = (state.security?.constraints ?? []).map(({ id, answers }) => ({
    id,
    answers,
    steps: plan.steps.flatMap((step) => (step.covers.includes(id) ? step.id : [])),
  }));
  const what = state.plan || !chosen ? "revised" : `the plan of ${chosen}`;
  return {
    subject: `architecture: ${what}${edits > 0 ? `, with ${plural(edits, "edit")}` : ""}`,
    rationale,
    files: {
      [ARCHITECTURE]: doc("planning/architecture", { ...decision, title: plan.title, edits, guards }),
    },
    outcome: "done",
    state: {
      ...withPlan(withAnswers(state, choices), plan),
      chosen,
      plans: {},
      designs: state.designs + 1,
      instructions: state.instructions.map(({ diff: _read, ...instruction }) => ({
        ...instruction,
        change: instructions.find(({ id }) => id === instruction.id)?.change ?? instruction.change,
      })),
    },
  };
}

/** A Q-n is a person's to answer. */
function choiceProblems({ choices, chosen }: Decision, { plan, plans, instructions }: State): string[] {
  if (instructions.length === 0) return choices.map(({ id }) => `No maintainer has answered ${id}.`);
  const known = pluck((plan ?? plans[chosen ?? ""])?.choices ?? [], "id");
  return choices.flatMap(({ id }) =>
    known.includes(id) ? [] : `choices names ${id}, which the plan does not have.`,
  );
}
