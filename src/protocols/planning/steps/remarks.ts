import { z } from "zod";
import { Citation, citationProblems, locate } from "../../../context/citation.ts";
import { onceEach, pluck, plural, Text } from "../../../engine/reply.ts";
import { solo } from "../../../engine/route.ts";
import { prompt } from "../../../engine/templates.ts";
import { withPicks } from "../choices.ts";
import { instruct, redesign } from "../instructions.ts";
import { authorsOf, onThePlan } from "../panel.ts";
import { ARCHITECT, officerBrief } from "../personas.ts";
import { reading } from "../reading.ts";
import { LineComment, type State } from "../state.ts";

const Reply = z.object({
  rationale: Text,
  comments: z.array(
    z.object({
      answer: z.string(),
      citations: z.array(Citation),
      kind: LineComment.shape.kind.unwrap(),
      id: z.string(),
    }),
  ),
});

export const unread = (state: State): LineComment[] => state.lineComments.filter(({ kind }) => kind === null);

/** Reads maintainers' line comments, so that only one which asks for a change costs a revision. */
export const remarks = solo<State, string>({
  name: "remarks",
  persona: ARCHITECT,
  writes: [],
  number: (state) => state.lineComments.length - unread(state).length + 1,
  round: (state) => state.rounds.current,
  async run(input, state) {
    const comments = unread(state);
    const ids = pluck(comments, "id");
    const reply = await input.ask({
      ...(await reading(input, state, {
        plans: { of: state.plan ? [] : authorsOf(state), round: state.rounds.current },
        objections: onThePlan(state),
      })),
      persona: officerBrief(ARCHITECT),
      job: prompt("planning/remarks", { comments }),
      ids: { comments: ids },
      reply: Reply,
      must: (given) => [
        ...onceEach("comments", pluck(given.comments, "id"), ids),
        ...given.comments.flatMap(({ id, kind, answer }) =>
          kind === "question" && answer.trim() === "" ? `${id} is a question, so answer it.` : [],
        ),
      ],
      should: (given) => citationProblems(input, pluck(given.comments, "citations").flat()),
    });
    const read = await Promise.all(
      reply.comments.map(async (one) => ({ ...one, citations: await locate(input, one.citations) })),
    );
    return (latest) => {
      const lineComments = latest.lineComments.map((one) => ({
        ...one,
        ...read.find(({ id }) => id === one.id),
      }));
      const requests = lineComments.filter(({ id, kind }) => ids.includes(id) && kind === "request");
      const after = requests.reduce<State>(
        (so, { command, by, about, text }) =>
          withPicks(instruct(so, { id: command, by }, { source: "line", about, text }), { by, text }),
        { ...latest, lineComments },
      );
      return {
        subject: `remarks: ${plural(requests.length, "request")} in ${plural(ids.length, "line comment")}`,
        rationale: [reply.rationale, ...read.map(({ id, kind }) => `${id}: ${kind}`)].join("\n"),
        ...(requests.length > 0 ? redesign(after, after.audits.grant) : { state: after }),
      };
    };
  },
});
