import { type ZodType, z } from "zod";
import { onceEach, pluck, Text } from "../../../engine/reply.ts";
import type { StepKind } from "../../../engine/route.ts";
import type { Change, Step } from "../../../engine/step.ts";
import { doc, prompt } from "../../../engine/templates.ts";
import type { Plan } from "../../../plan/schema.ts";
import { shownPlan } from "../../../plan/shown.ts";
import { refinedFile } from "../files.ts";
import { ledgerBefore, standing, withPosts } from "../ledger.ts";
import { atWork, begin, contendersOf, finish } from "../panel.ts";
import { SPECIALIST, specialist, specialistBrief } from "../personas.ts";
import { reading } from "../reading.ts";
import { askForPlan, EDITS, limitsOf, type Rework, WHOLE } from "../rework.ts";
import type { Seat, State } from "../state.ts";

const Move = z.enum(["adopted", "declined"]);

const Answers = z.object({
  rationale: Text,
  yieldTo: z.string().nullable(),
  answers: z.array(z.object({ text: Text, move: Move, id: z.string() })),
});
type Answers = z.infer<typeof Answers>;
const Edited = Answers.extend(EDITS);

export const refine: StepKind<State, "done"> = {
  name: "refine",
  replies: { refine: Edited },
  roles: [SPECIALIST],
  writes: ({ who, number }) => [refinedFile(who, number)],
  conversations: (authors) => authors,
  enter: (state) => begin(state, "refine"),
  due: (state) => atWork(state, "refine").map((seat) => refineStep(state, seat)),
};

function refineStep(state: State, seat: Seat): Step<State, "done"> {
  const round = state.rounds.current;
  const { name } = seat;
  const ledger = ledgerBefore(state.ledger, round, "refine");
  const unanswered = standing(ledger, "unanswered");
  const owed = unanswered.flatMap(({ id, author }) => (author === name ? id : []));
  const rivals = contendersOf(state).filter((other) => other !== name);
  const own = state.plans[name];
  return {
    id: `refine-${round}/${name}`,
    persona: specialist(name),
    round,
    async run(input) {
      if (own && owed.length === 0)
        return (latest) => refined(latest, name, own, { rationale: "", yieldTo: null, answers: [] });
      const Reply: ZodType<Answers & Rework> = own ? Edited : Answers.extend(WHOLE);
      const { reply, plan } = await askForPlan(input, state, {
        ...(await reading(input, state, {
          plans: { of: contendersOf(state), round: round - 1 },
          objections: unanswered,
          closed: ledger.filter((objection) => !unanswered.includes(objection)),
          instructions: state.instructions,
        })),
        persona: specialistBrief(seat, state.seating.custom),
        job: prompt("planning/refine", { name, owed, rivals, whole: !own, ...limitsOf(state) }),
        ids: { answers: owed, yieldTo: rivals },
        reply: Reply,
        before: () => own,
        unchecked: ({ yieldTo }) => yieldTo !== null,
        must: ({ yieldTo, answers, ...rework }) => {
          if (yieldTo !== null)
            return rivals.includes(yieldTo)
              ? []
              : [`yieldTo may be only: ${[...rivals, "null"].join(", ")}.`];
          const idle = "edits" in rework && rework.edits.length === 0;
          const adopted = answers.filter(({ move }) => idle && move === "adopted");
          return [
            ...onceEach("answers", pluck(answers, "id"), owed),
            ...adopted.map(({ id }) => `${id} is adopted, but nothing is edited.`),
          ];
        },
      });
      return (latest) =>
        reply.yieldTo === null
          ? refined(latest, name, plan, reply)
          : yielded(latest, name, reply.yieldTo, reply);
    },
  };
}

function refined(
  state: State,
  name: string,
  plan: Plan,
  { rationale, answers }: Answers,
): Change<State, "done"> {
  const round = state.rounds.current;
  const posts = answers.map((answer) => ({ ...answer, round, by: name }));
  const tally = Move.options.flatMap((move) => {
    const ids = answers.flatMap((answer) => (answer.move === move ? answer.id : []));
    return ids.length > 0 ? `${move} ${ids.join(", ")}` : [];
  });
  const after = {
    ...state,
    refined: { ...state.refined, [name]: plan },
    ledger: withPosts(state.ledger, posts),
  };
  return {
    subject: `refine(${name}): ${tally.join("; ") || "nothing to answer"}`,
    rationale,
    files: {
      [refinedFile(name, round)]: doc("planning/refined", { name, round, answers, plan: shownPlan(plan) }),
    },
    ...finish(after, name, "refine"),
  };
}

/** The objections to a plan close with it. Two may yield to each other at once, and then the second is asked again. */
function yielded(state: State, name: string, to: string, { rationale }: Answers): Change<State, "done"> {
  if (!contendersOf(state).includes(to))
    return { subject: `refine(${name}): ${to} yielded first`, rationale, state };
  const round = state.rounds.current;
  const posts = standing(state.ledger, "unanswered", "disputed")
    .filter(({ author }) => author === name)
    .map(({ id }) => ({ id, round, by: name, move: "yielded" as const, text: rationale }));
  const after = { ...state, yields: { ...state.yields, [name]: to }, ledger: withPosts(state.ledger, posts) };
  return {
    subject: `refine(${name}): yields to ${to}`,
    rationale,
    files: { [refinedFile(name, round)]: doc("planning/yielded", { name, round, to, rationale }) },
    ...finish(after, name, "refine"),
  };
}
