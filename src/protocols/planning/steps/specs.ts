import { z } from "zod";
import { plural, Text } from "../../../engine/reply.ts";
import { solo } from "../../../engine/route.ts";
import type { StepInput } from "../../../engine/step.ts";
import { doc, prompt } from "../../../engine/templates.ts";
import { checkSpecs, MOST_FILES_PER_STEP } from "../../../plan/checks.ts";
import { describedStep, Plan, type PlanStep, Specs } from "../../../plan/schema.ts";
import { MARKS } from "../../../text/index.ts";
import { ARCHITECTURE, PLAN_JSON, SPECS } from "../files.ts";
import { IMPLEMENTATION_ENGINEER, officerBrief } from "../personas.ts";
import { finalPlans, findingsOf, reading } from "../reading.ts";
import { idProblems, withSteps } from "../revision.ts";
import { rosterOf, type State } from "../state.ts";

const Reply = z.object({ rationale: Text, ...Specs.shape });

/** A step is followed to the letter, so only its author may reword one that could not be stored as written. */
function rewritingProblems(step: PlanStep, { scrub }: StepInput): string[] {
  const { id, title, details, doneWhen, files, commands, permissions } = step;
  const rewritten = (text: string): boolean => scrub(text) !== text;
  const unfit = (text: string): boolean => rewritten(text) || MARKS.some((mark) => text.includes(mark));
  const fields = {
    title: rewritten(title),
    details: rewritten(details),
    doneWhen: rewritten(doneWhen),
    files: files.some(({ path }) => rewritten(path)),
    commands: commands.some((argv) => [...argv, argv.join(" ")].some(unfit)),
    permissions: Object.values(permissions).flat().some(rewritten),
  };
  return Object.entries(fields).flatMap(([field, wrong]) =>
    wrong
      ? `In ${id}, \`${field}\` holds a credential or this machine's path to the repository, or the mark for one. Write paths from the repository's root, and name a variable for a credential.`
      : [],
  );
}

export const specs = solo<State>({
  name: "specs",
  persona: IMPLEMENTATION_ENGINEER,
  writes: [SPECS, PLAN_JSON],
  number: (state) => state.designs,
  round: (state) => state.rounds.current,
  async run(input, state) {
    const owners = rosterOf(state).map(({ name }) => name);
    const { rationale, ...specs } = await input.ask({
      persona: officerBrief(IMPLEMENTATION_ENGINEER),
      reading: reading(input, {
        files: [...finalPlans(input, state), ARCHITECTURE, PLAN_JSON],
        instructions: state.instructions,
      }),
      job: prompt("planning/specs", {
        again: input.files.has(SPECS),
        findings: findingsOf(state),
        owners,
        earlier: state.steps,
        firstFree: state.stepsNumbered + 1,
        mostFiles: MOST_FILES_PER_STEP,
      }),
      ids: { owner: owners },
      reply: Reply,
      must: ({ steps }) => [
        ...steps
          .filter(({ owner }) => !owners.includes(owner))
          .map(({ id }) => `The owner of ${id} must be one of: ${owners.join(", ")}.`),
        ...idProblems(steps, state),
        ...steps.flatMap((step) => rewritingProblems(step, input)),
      ],
      // The audit runs these again, and its FAIL lets the Architect mend what a repair turn could not.
      should: async (given) =>
        (await checkSpecs(given, state, input.repo)).flatMap(({ problems }) => problems),
    });
    const plan = Plan.parse({
      format: 1,
      session: state.id,
      title: state.strategy?.title,
      base: state.base.commit,
      requirements: state.strategy?.requirements,
      constraints: state.security?.constraints,
      ...specs,
    });
    const paths = new Set(specs.steps.flatMap(({ files }) => files.map(({ path }) => path)));
    return (latest) => ({
      subject: `specs: ${plural(specs.steps.length, "step")}, ${plural(paths.size, "file")}`,
      rationale,
      files: {
        [SPECS]: doc("planning/specs", { ...specs, steps: specs.steps.map(describedStep) }),
        [PLAN_JSON]: { json: plan },
      },
      outcome: "done",
      state: withSteps(latest, specs.steps),
    });
  },
});
