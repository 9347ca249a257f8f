import type { Git } from "../adapters/git/git.ts";
import { locate } from "../context/citation.ts";
import { modelDoor } from "../context/door.ts";
import { Consultation } from "../engine/consult.ts";
import { Problem, UsageProblem } from "../engine/errors.ts";
import type { Session } from "../engine/session.ts";
import { type Answer, answerQuestion } from "../protocols/planning/answer.ts";
import { ARCHITECT } from "../protocols/planning/personas.ts";
import type { State } from "../protocols/planning/state.ts";
import { refuseIfTooLong } from "../protocols/request.ts";
import { openCodebase } from "./codebase.ts";
import { askingPorts, type Setting } from "./ports.ts";
import { refuseIfWithheld } from "./withheld.ts";

/** Answers a question about a session from its record, and from the code at `commit`. */
export async function answer(
  setting: Setting,
  session: Session<State>,
  { git, commit, question }: { git: Git; commit: string; question: string },
): Promise<Answer> {
  if (question.trim() === "") throw new UsageProblem("The question is empty. Say what you want to know.");
  refuseIfTooLong(question);
  const { id } = session.state;
  const door = modelDoor(setting.config.exclude, setting.runtime.secrets);
  await refuseIfWithheld(setting, git, session.sha, id);
  const codebase = await openCodebase(door, git, { commit, request: question });
  const ports = askingPorts(setting);
  const source = { repo: codebase.repo, scrub: ports.scrub };
  const consultation = new Consultation(ports);
  const said = await consultation.ask(
    { step: "answer", persona: ARCHITECT, codebase },
    await answerQuestion(session, question, source),
  );
  const costUsd = consultation.usd;
  if ("error" in said) throw new Problem(`${said.error} $${costUsd.toFixed(2)} was spent.`);
  const citations = said.reply.citations.map(({ path, quote }) => ({
    path: ports.scrub(path),
    quote: ports.scrub(quote),
  }));
  return {
    session: id,
    answer: ports.scrub(said.reply.answer),
    citations: await locate(source, citations),
    costUsd,
  };
}
