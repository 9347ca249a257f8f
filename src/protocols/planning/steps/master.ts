import { z } from "zod";
import { Citation, citationProblems, type Located, locate } from "../../../context/citation.ts";
import { Problem } from "../../../engine/errors.ts";
import { onceEach, pluck, plural, Text } from "../../../engine/reply.ts";
import { solo } from "../../../engine/route.ts";
import { type Doc, doc, prompt } from "../../../engine/templates.ts";
import { describedStep, type Plan, readPlan } from "../../../plan/schema.ts";
import { decidedChoices, openChoices } from "../choices.ts";
import { ARCHITECTURE, latest as latestFile, MASTER_PLAN, PLAN_JSON, reviewFile, SPECS } from "../files.ts";
import { described, dissent, openBlockers, standing } from "../ledger.ts";
import { MASTER_PLANNER, officerBrief } from "../personas.ts";
import { finalPlans, findingsOf, reading } from "../reading.ts";
import { rosterOf, State } from "../state.ts";
import { Fact } from "./draft.ts";

const Reply = z.object({
  rationale: Text,
  summary: Text,
  traps: z.array(Fact),
  decisions: z.array(Text),
  openItems: z.array(Text),
  risks: z.array(Text),
  contributions: z.array(z.object({ text: Text, name: z.string() })),
});

export const master = solo<State>({
  name: "master",
  persona: MASTER_PLANNER,
  writes: [MASTER_PLAN],
  number: (state) => state.designs,
  round: (state) => state.rounds.current,
  async run(input, state) {
    const round = state.rounds.current;
    const plan = readPlan(input.files.get(PLAN_JSON));
    if ("problem" in plan) throw new Problem(`${plan.problem}. Revert the edit to it, then resume.`);
    const names = rosterOf(state).map(({ name }) => name);
    const reviews = names.map((name) => latestFile(input.files, (when) => reviewFile(name, when), round));
    const reply = await input.ask({
      persona: officerBrief(MASTER_PLANNER),
      reading: reading(input, {
        files: [...finalPlans(input, state), ...reviews, ARCHITECTURE, SPECS, MASTER_PLAN],
        closed: state.ledger,
        instructions: state.instructions,
      }),
      job: prompt("planning/master", {
        again: input.files.has(MASTER_PLAN),
        findings: findingsOf(state),
        names,
      }),
      ids: { contributions: names },
      reply: Reply,
      must: ({ contributions }) => onceEach("contributions", pluck(contributions, "name"), names),
      should: ({ traps }) => citationProblems(input, traps),
    });
    const traps = await locate(input, reply.traps);
    return (latest) => ({
      subject: `master: ${plural(traps.length, "trap")}, ${plural(dissent(latest.ledger).length, "divergent view")}`,
      rationale: reply.rationale,
      files: { [MASTER_PLAN]: masterPlan(latest, plan, { ...reply, traps }) },
      outcome: "done",
      state: {
        ...latest,
        overview: State.shape.overview.parse({ summary: reply.summary, traps }),
        citations: { ...latest.citations, [MASTER_PLAN]: Citation.array().parse(reply.traps) },
      },
    });
  },
});

type Written = Omit<z.infer<typeof Reply>, "traps"> & { traps: Located<Fact>[] };

/** Most sections come straight from the record, so that no model can drop or soften them. */
function masterPlan(state: State, plan: Plan, written: Written): Doc {
  const { ledger } = state;
  const open = openBlockers(ledger);
  return doc("planning/master-plan", {
    ...written,
    ...plan,
    base: plan.base.slice(0, 8),
    strategy: state.strategy,
    choices: openChoices(state),
    decided: decidedChoices(state),
    instructions: state.instructions,
    council: state.council,
    previous: state.previous,
    steps: plan.steps.map(describedStep),
    fileCount: new Set(plan.steps.flatMap(({ files }) => files.map(({ path }) => path))).size,
    consensus: state.consensus.at(-1),
    open: open.map(described),
    changed: standing(ledger, "adopted")
      .filter(({ severity }) => severity === "blocker")
      .map(described),
    dissent: dissent(ledger)
      .filter((objection) => !open.includes(objection))
      .map(described),
    resolved: standing(ledger, "adopted", "withdrawn", "upheld").map(described),
  });
}
