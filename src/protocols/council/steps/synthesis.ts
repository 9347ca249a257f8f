import { z } from "zod";
import { citationProblems, lineOf } from "../../../context/citation.ts";
import { Text } from "../../../engine/reply.ts";
import { solo } from "../../../engine/route.ts";
import type { StepInput } from "../../../engine/step.ts";
import { doc, prompt } from "../../../engine/templates.ts";
import { FACILITATOR, FACILITATOR_BRIEF } from "../advisors.ts";
import { openingFile, POSITIONS, reading, rebuttalFile, SYNTHESIS } from "../files.ts";
import { isEmbedded, type Located, Point, type State, Synthesis } from "../state.ts";

const Reply = z.object({
  rationale: Text,
  ...Synthesis.shape,
  defects: z.array(Point),
  notes: z.array(Point),
});
type Reply = z.infer<typeof Reply>;

export const synthesis = solo<State, "asks" | "advises">({
  name: "synthesis",
  replies: { synthesis: Reply },
  persona: FACILITATOR,
  writes: [SYNTHESIS],
  round: () => 2,
  async run(input, state) {
    const { excused, matter } = state;
    const { rationale, ...reply } = await input.ask({
      persona: FACILITATOR_BRIEF,
      ...reading(input, POSITIONS),
      job: prompt("council/synthesis", { short: state.shifts.length === 0, kind: matter.kind, excused }),
      reply: Reply,
      must: (given) => dissentProblems(given, state, input),
      should: ({ defects, notes }) => citationProblems(input, [...defects, ...notes]),
    });
    const place = (points: Reply["notes"]): Promise<Located[]> =>
      Promise.all(points.map((point) => located(point, state, input)));
    const synthesis = { ...reply, defects: await place(reply.defects), notes: await place(reply.notes) };
    return (latest) => ({
      subject: `synthesis: dissent by ${synthesis.dissent.advisor}`,
      rationale,
      files: { [SYNTHESIS]: doc("council/synthesis", { synthesis, excused }) },
      outcome: isEmbedded(latest) ? "advises" : "asks",
      state: {
        ...latest,
        synthesis,
        question: isEmbedded(latest) ? null : { kind: "path", options: synthesis.paths },
      },
    });
  },
});

/** The dissent must be one that the named advisor really voiced, not one made up to fill the place. */
function dissentProblems(
  { dissent }: Reply,
  { openings, rebuttals, tensions }: State,
  input: StepInput,
): string[] {
  const { advisor, quote } = dissent;
  const statements = [...openings, ...rebuttals].filter(({ name }) => name === advisor);
  if (statements.length === 0) return [`${advisor} did not speak, so the dissent cannot be theirs.`];
  const files = [openingFile(advisor), ...tensions.map((_, index) => rebuttalFile(index + 1, advisor))];
  const said = [...statements.flatMap(Object.values), ...files.map((file) => input.files.get(file))]
    .flat()
    .join("\n");
  return lineOf(said, quote) === null
    ? [`${advisor} did not say ${JSON.stringify(quote)}. Copy their words exactly.`]
    : [];
}

/** A passage may occur twice in a file, and then the one that the pull request changed is meant. */
async function located(point: z.infer<typeof Point>, { matter }: State, input: StepInput): Promise<Located> {
  const text = input.scrub((await input.repo.read(point.path)) ?? "");
  const quote = input.scrub(point.quote);
  const lines = text.split("\n");
  const hunks = Object.hasOwn(matter.hunks, point.path) ? matter.hunks[point.path] : [];
  for (const [first, last] of hunks ?? []) {
    const within = lineOf(lines.slice(first - 1, last).join("\n"), quote);
    if (within !== null) return { ...point, line: first + within - 1, changed: true };
  }
  return { ...point, line: lineOf(text, quote), changed: false };
}
