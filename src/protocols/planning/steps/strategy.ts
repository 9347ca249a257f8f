import { z } from "zod";
import { lineOf } from "../../../context/citation.ts";
import type { Files } from "../../../engine/branch.ts";
import { onceEach, pluck, plural, repeated, Text } from "../../../engine/reply.ts";
import { solo } from "../../../engine/route.ts";
import { LOG_FILE, STATUS_FILE } from "../../../engine/session.ts";
import type { Question } from "../../../engine/step.ts";
import { doc, prompt } from "../../../engine/templates.ts";
import { Headings, translate } from "../../../engine/translate.ts";
import { outlived } from "../choices.ts";
import { EVIDENCE_LINES, evidenceProblems } from "../evidence.ts";
import { AUDIT, CONTEXT, folderOf, MASTER_PLAN, STRATEGY } from "../files.ts";
import { FOLDER_RULES } from "../pages.ts";
import { BUILT_IN_SPECIALISTS, MOST_SEATS, officerBrief, PLANNER, seatNameProblem } from "../personas.ts";
import { findingsOf, reading } from "../reading.ts";
import { researched } from "../research.ts";
import { unseenImages, withScreenshots } from "../screenshots.ts";
import { type State, Strategy, UNPLANNED } from "../state.ts";

const Reply = z.object({
  rationale: Text,
  ...Strategy.shape,
  researchNeeds: z.array(Text),
  rosterWasRequested: z.boolean(),
  inEnglish: z.boolean(),
});
type Reply = z.infer<typeof Reply>;

export const strategy = solo<State, "planned" | "unclear">({
  name: "strategy",
  replies: { strategy: Reply, headings: Headings },
  persona: PLANNER,
  writes: [STRATEGY],
  mayDelete: (file) => file !== CONTEXT,
  number: (state) => state.strategies + 1,
  async run(input, state) {
    const { previous, seating, ledger, instructions } = state;
    const earlierPlan = previous && (await input.repo.read(`${folderOf(previous)}/${MASTER_PLAN}`));
    const fixed = pluck(seating.fixed, "name");
    const brief = {
      earlierPlan: earlierPlan ?? null,
      again: state.strategies > 0,
      findings: findingsOf(state),
      fixed,
      depth: seating.depth,
      lines: EVIDENCE_LINES,
      custom: Object.entries(seating.custom).map(([name, description]) => ({ name, description })),
    };
    const asked = [input.files.get(CONTEXT), ...pluck([...state.amendments, ...instructions], "text")].join(
      "\n",
    );
    const question: Omit<Question<Reply>, "job"> = {
      ...(await reading(input, state, { evidence: false, files: [AUDIT], objections: ledger, instructions })),
      preamble: true,
      persona: officerBrief(PLANNER),
      ids: { roster: fixed },
      reply: Reply,
      must: (draft) => [...rosterProblems(draft, state), ...requirementProblems(draft, asked)],
      should: ({ evidence }) => evidenceProblems(input.repo, evidence),
    };
    const { reply: given, seen } = await withScreenshots(input, state, (images) => {
      const shown = pluck(images, "url");
      const job = prompt("planning/strategy", { ...brief, shown, unseen: unseenImages(state, shown) });
      return researched(input, { ...question, job, images }, (draft) =>
        prompt("planning/research", { ...brief, shown: [], unseen: [], draft }),
      );
    });
    const reply = { ...given, ...panelOf(given, state) };
    const words = reply.inEnglish ? {} : await translate(input, PLANNER, officerBrief(PLANNER), reply.intent);
    const waits = reply.questions.length > 0;
    return (latest) => ({
      subject: waits
        ? `strategy: ${plural(reply.questions.length, "question")} for a maintainer`
        : `strategy: ${reply.depth}; seats ${pluck(reply.roster, "name").join(", ")}`,
      rationale: reply.rationale,
      outcome: waits ? "unclear" : "planned",
      words,
      files: {
        ...downstream(input.files),
        [STRATEGY]: doc("planning/strategy", { ...reply, unseen: unseenImages(state, seen) }),
      },
      state: {
        ...latest,
        ...UNPLANNED,
        strategies: latest.strategies + 1,
        strategy: Strategy.parse(reply),
        ...(state.request.images && { imagesSeen: seen }),
        rounds: { ...latest.rounds, current: 0 },
        audit: latest.audit && { ...latest.audit, superseded: true },
        // They still bind, but what they changed was in the plan that is being cleared.
        instructions: latest.instructions.map((one) => ({ ...outlived(one, latest), change: null })),
      },
    });
  },
});

/** A depth that was asked for stands. Otherwise a named panel or a trust boundary makes it full. */
function panelOf(
  reply: Reply,
  { seating: { fixed, depth: asked } }: State,
): Pick<Strategy, "depth" | "roster"> {
  const needsPanel = fixed.length > 0 || reply.rosterWasRequested || reply.boundary !== null;
  const depth = asked !== "auto" ? asked : needsPanel ? "full" : reply.depth;
  const roster = reply.roster.map((seat) => ({
    ...seat,
    focus: fixed.find(({ name }) => name === seat.name)?.focus ?? seat.focus,
  }));
  return { depth, roster: depth === "quick" ? roster.slice(0, 2) : roster };
}

/** A new strategy clears all that was built on the old one. History keeps it. */
function downstream(files: Files): Record<string, null> {
  const kept = [CONTEXT, STATUS_FILE, LOG_FILE, ...Object.keys(FOLDER_RULES)];
  return Object.fromEntries([...files.keys()].flatMap((name) => (kept.includes(name) ? [] : [[name, null]])));
}

function requirementProblems({ requirements, questions }: Reply, asked: string): string[] {
  return [
    ...repeated("requirements", pluck(requirements, "id")),
    ...(requirements.length + questions.length === 0 ? ["Give at least one requirement."] : []),
    ...requirements
      .filter(({ quote }) => lineOf(asked.toLowerCase(), quote.toLowerCase()) === null)
      .map(
        ({ id, quote }) =>
          `Nobody asked for ${JSON.stringify(quote)}. Copy the request's words, or drop ${id}.`,
      ),
  ];
}

function rosterProblems(reply: Reply, { seating }: State): string[] {
  const names = pluck(reply.roster, "name");
  const problems = names.flatMap((name) => seatNameProblem(name) ?? []);
  if (reply.questions.length > 0) return problems;
  if (seating.fixed.length > 0)
    return [...problems, ...onceEach("roster", names, pluck(seating.fixed, "name"))];

  const fewest = reply.rosterWasRequested ? 1 : 2;
  if (names.length < fewest || names.length > MOST_SEATS)
    problems.push(`The roster has ${plural(names.length, "seat")}; it needs ${fewest} to ${MOST_SEATS}.`);
  const known = [...BUILT_IN_SPECIALISTS, ...Object.keys(seating.custom)];
  const unknown = reply.rosterWasRequested ? [] : names.filter((name) => !known.includes(name));
  return [
    ...problems,
    ...repeated("roster", names),
    ...unknown.map((name) => `There is no specialist "${name}". Choose from: ${known.join(", ")}.`),
  ];
}
