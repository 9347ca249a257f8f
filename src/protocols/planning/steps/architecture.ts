import { z } from "zod";
import { Citation, citationProblems, locate } from "../../../context/citation.ts";
import { onceEach, pluck, plural, Text } from "../../../engine/reply.ts";
import { solo } from "../../../engine/route.ts";
import { doc, prompt } from "../../../engine/templates.ts";
import { withAnswers } from "../choices.ts";
import { ADVICE } from "../deadlock.ts";
import { ARCHITECTURE } from "../files.ts";
import { ARCHITECT, officerBrief } from "../personas.ts";
import { finalPlans, findingsOf, reading } from "../reading.ts";
import { State } from "../state.ts";
import { Fact } from "./draft.ts";

const Reply = z.object({
  rationale: Text,
  design: Text,
  facts: z.array(Fact),
  components: z.array(z.object({ responsibility: Text, guards: z.array(z.string()), name: Text })).min(1),
  decisions: z.array(z.object({ context: Text, decision: Text, consequence: Text, title: Text })),
  instructions: z.array(z.object({ change: Text, id: z.string() })),
  choices: State.shape.decided,
});
type Reply = z.infer<typeof Reply>;

export const architecture = solo<State>({
  name: "architecture",
  persona: ARCHITECT,
  writes: [ARCHITECTURE],
  number: (state) => state.designs + 1,
  round: (state) => state.rounds.current,
  async run(input, state) {
    const again = input.files.has(ARCHITECTURE);
    const owed = state.instructions.filter(({ change }) => change === null).map(({ id }) => id);
    const reply = await input.ask({
      persona: officerBrief(ARCHITECT),
      reading: reading(input, {
        files: [...finalPlans(input, state), ADVICE, ARCHITECTURE],
        objections: state.ledger,
        instructions: state.instructions,
      }),
      job: prompt("planning/architecture", {
        again,
        findings: findingsOf(state),
        owed,
        instructed: state.instructions.length > 0,
        council: state.council,
      }),
      ids: { instructions: owed },
      reply: Reply,
      must: (given) => [
        ...mappingProblems(given, state),
        ...onceEach("instructions", pluck(given.instructions, "id"), owed),
        ...choiceProblems(given, state),
      ],
      should: (given) => citationProblems(input, given.facts),
    });
    const facts = await locate(input, reply.facts);
    return (latest) => ({
      subject: `architecture: ${plural(reply.components.length, "component")}, ${plural(reply.decisions.length, "decision")}`,
      rationale: reply.rationale,
      files: { [ARCHITECTURE]: doc("planning/architecture", { ...reply, facts }) },
      outcome: "done",
      state: {
        ...withAnswers(latest, reply.choices),
        designs: latest.designs + 1,
        instructions: latest.instructions.map((instruction) => ({
          ...instruction,
          change: reply.instructions.find(({ id }) => id === instruction.id)?.change ?? instruction.change,
        })),
        citations: { ...latest.citations, [ARCHITECTURE]: Citation.array().parse(reply.facts) },
      },
    });
  },
});

function mappingProblems({ components }: Reply, { security }: State): string[] {
  const wanted = [...(security?.threats ?? []), ...(security?.constraints ?? [])].map(({ id }) => id);
  const mapped = components.flatMap(({ guards }) => guards);
  return [
    ...wanted.filter((id) => !mapped.includes(id)).map((id) => `No component guards ${id}.`),
    ...mapped
      .filter((id) => !wanted.includes(id))
      .map((id) => `guards names ${id}, which is no threat or constraint.`),
  ];
}

/** A Q-n is a person's to answer. */
function choiceProblems({ choices }: Reply, { strategy, instructions }: State): string[] {
  if (instructions.length === 0) return choices.map(({ id }) => `No maintainer has answered ${id}.`);
  return choices
    .filter(({ id }) => !strategy?.choices.some((choice) => choice.id === id))
    .map(({ id }) => `choices names ${id}, which the strategy does not have.`);
}
