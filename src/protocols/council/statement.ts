import { z } from "zod";
import { BadReply, Problem } from "../../engine/errors.ts";
import { Text } from "../../engine/reply.ts";
import type { Change, Question, StepInput } from "../../engine/step.ts";
import { prompt } from "../../engine/templates.ts";
import { type Advisor, advisorBrief, FACILITATOR, FACILITATOR_BRIEF } from "./advisors.ts";
import { present, type State } from "./state.ts";

export const Judgement = z.object({ rationale: Text, reminder: z.string(), inCharacter: z.boolean() });

/** A debate needs two voices. With fewer it is deserted, and there is no synthesis. */
export type Outcome = "done" | "deserted";

interface Turn<R> extends Pick<Question<R>, "grounds" | "reading" | "job" | "reply"> {
  stage: string;
  record(latest: State, statement: R): Change<State, never>;
  /** Who has still to speak in this round. */
  waiting(state: State): readonly unknown[];
}

/** An advisor's statement. One that breaks the protocol or its character goes back once; then the advisor is out. */
export async function hear<R extends object>(
  input: StepInput,
  state: State,
  name: Advisor,
  { stage, record, waiting, ...question }: Turn<R>,
): Promise<(latest: State) => Change<State, Outcome>> {
  const must = (statement: R): Promise<string[]> => characterProblems(input, state, name, statement);
  const heard = await input.ask({ ...question, persona: advisorBrief(name), repairs: 1, must }).catch(
    // An outage is no fault of the advisor's: the council waits, and can be resumed whole.
    (error: unknown) => (error instanceof BadReply ? error : Promise.reject(error)),
  );
  return (latest) => {
    const change =
      heard instanceof BadReply ? excusing(latest, name, stage, heard.message) : record(latest, heard);
    if (waiting(change.state).length > 0) return change;
    return { ...change, outcome: present(change.state).length < 2 ? "deserted" : "done" };
  };
}

async function characterProblems(
  input: StepInput,
  state: State,
  name: Advisor,
  statement: object,
): Promise<string[]> {
  const { inCharacter, reminder, rationale } = await input
    .ask({
      aside: { name: "character", persona: FACILITATOR },
      persona: FACILITATOR_BRIEF,
      job: prompt("council/character", {
        name,
        dilemma: state.frame?.dilemma ?? state.matter.title,
        statement: JSON.stringify(statement, null, 2),
      }),
      reply: Judgement,
    })
    .catch((error: unknown) => {
      throw error instanceof BadReply
        ? new Problem(`The facilitator could not judge it: ${error.message}`)
        : error;
    });
  return inCharacter ? [] : [`Out of character: ${reminder || rationale}`];
}

function excusing(state: State, name: Advisor, stage: string, reason: string): Change<State, never> {
  const excused = state.excused.some((gone) => gone.name === name)
    ? state.excused
    : [...state.excused, { name, reason }];
  return { subject: `${stage}(${name}): excused`, rationale: reason, state: { ...state, excused } };
}
