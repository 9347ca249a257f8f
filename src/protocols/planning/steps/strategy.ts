import { z } from "zod";
import type { Files } from "../../../engine/branch.ts";
import { onceEach, pluck, plural, repeated, Text } from "../../../engine/reply.ts";
import { solo } from "../../../engine/route.ts";
import { LOG_FILE, STATUS_FILE } from "../../../engine/session.ts";
import type { Question } from "../../../engine/step.ts";
import { doc, prompt } from "../../../engine/templates.ts";
import { translate } from "../../../engine/translate.ts";
import { outlived } from "../choices.ts";
import { AUDIT, CONTEXT, folderOf, MASTER_PLAN, STRATEGY } from "../files.ts";
import { BUILT_IN_SPECIALISTS, MOST_SEATS, officerBrief, PLANNER, seatNameProblem } from "../personas.ts";
import { findingsOf, reading } from "../reading.ts";
import { researched } from "../research.ts";
import { type Seat, type State, Strategy } from "../state.ts";

const { title, intent, requirements, outOfScope, choices, questions, roster } = Strategy.shape;

const Reply = z.object({
  rationale: Text,
  title,
  intent,
  requirements,
  outOfScope,
  assumptions: z.array(Text),
  researchNeeds: z.array(Text),
  choices,
  questions,
  roster,
  rosterWasRequested: z.boolean(),
  inEnglish: z.boolean(),
});
type Reply = z.infer<typeof Reply>;

export const strategy = solo<State, "planned" | "unclear">({
  name: "strategy",
  persona: PLANNER,
  writes: [STRATEGY],
  mayDelete: (file) => file !== CONTEXT,
  number: (state) => state.strategies + 1,
  async run(input, state) {
    const earlierPlan =
      state.previous && (await input.repo.read(`${folderOf(state.previous)}/${MASTER_PLAN}`));
    const fixed = state.seating.fixed.map(({ name }) => name);
    const brief = {
      request: input.files.get(CONTEXT) ?? "",
      earlierPlan: earlierPlan ?? null,
      again: state.strategies > 0,
      findings: findingsOf(state),
      amendments: state.amendments,
      fixed,
      custom: Object.entries(state.seating.custom).map(([name, description]) => ({ name, description })),
    };
    const question: Question<Reply> = {
      persona: officerBrief(PLANNER),
      reading: reading(input, {
        files: [AUDIT],
        objections: state.ledger,
        instructions: state.instructions,
      }),
      job: prompt("planning/strategy", brief),
      ids: { roster: fixed },
      reply: Reply,
      must: (draft) => problemsOf(draft, state),
    };
    const given = await researched(input, question, (draft) =>
      prompt("planning/research", { ...brief, draft }),
    );
    const reply = { ...given, roster: given.roster.map((seat) => asAsked(seat, state)) };
    const words = reply.inEnglish ? {} : await translate(input, PLANNER, officerBrief(PLANNER), reply.intent);
    const waits = reply.questions.length > 0;
    const seats = reply.roster.map(({ name }) => name).join(", ");
    return (latest) => ({
      subject: waits
        ? `strategy: ${plural(reply.questions.length, "question")} for a maintainer`
        : `strategy: ${plural(reply.requirements.length, "requirement")}; seats ${seats}`,
      rationale: `${reply.rationale}\n\nCore intent: ${reply.intent}`,
      outcome: waits ? "unclear" : "planned",
      words,
      files: { ...downstream(input.files), [STRATEGY]: doc("planning/strategy", reply) },
      state: {
        ...latest,
        strategies: latest.strategies + 1,
        strategy: Strategy.parse(reply),
        rounds: { ...latest.rounds, current: 0 },
        status: {},
        reviews: [],
        agreements: {},
        ledger: [],
        consensus: [],
        council: null,
        decided: [],
        accepted: [],
        // They still bind, but what they changed was in the plan that is being cleared.
        instructions: latest.instructions.map((instruction) => ({
          ...outlived(instruction, latest),
          change: null,
        })),
        citations: {},
      },
    });
  },
});

function asAsked(seat: Seat, { seating }: State): Seat {
  return { ...seat, focus: seating.fixed.find(({ name }) => name === seat.name)?.focus ?? seat.focus };
}

/** A new strategy clears all that was built on the old one. History keeps it. */
function downstream(files: Files): Record<string, null> {
  const kept = [CONTEXT, STATUS_FILE, LOG_FILE];
  return Object.fromEntries(
    [...files.keys()].filter((name) => !kept.includes(name)).map((name) => [name, null]),
  );
}

function problemsOf(reply: Reply, { seating }: State): string[] {
  const names = reply.roster.map(({ name }) => name);
  const problems = [
    ...repeated("requirements", pluck(reply.requirements, "id")),
    ...repeated("choices", pluck(reply.choices, "id")),
    ...names.flatMap((name) => seatNameProblem(name) ?? []),
  ];
  if (reply.questions.length > 0) return problems;
  if (reply.requirements.length === 0) problems.push("Give at least one requirement.");
  if (seating.fixed.length > 0)
    return [...problems, ...onceEach("roster", names, pluck(seating.fixed, "name"))];

  const fewest = reply.rosterWasRequested ? 1 : 2;
  if (names.length < fewest || names.length > MOST_SEATS) {
    problems.push(`The roster has ${plural(names.length, "seat")}; it needs ${fewest} to ${MOST_SEATS}.`);
  }
  const known = [...BUILT_IN_SPECIALISTS, ...Object.keys(seating.custom)];
  const unknown = reply.rosterWasRequested ? [] : names.filter((name) => !known.includes(name));
  return [
    ...problems,
    ...repeated("roster", names),
    ...unknown.map((name) => `There is no specialist "${name}". Choose from: ${known.join(", ")}.`),
  ];
}
