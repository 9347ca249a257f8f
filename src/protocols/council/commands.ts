import { distance } from "fastest-levenshtein";
import { z } from "zod";
import type { Command } from "../../engine/forum.ts";
import type { Session } from "../../engine/session.ts";
import type { Change } from "../../engine/step.ts";
import { type Doc, doc } from "../../engine/templates.ts";
import { firstWord } from "../../text/slash.ts";
import type { Protocol, Slash } from "../protocol.ts";
import { DECISION } from "./files.ts";
import { type Question, State } from "./state.ts";

const WORDS = ["decide", "resume", "stop", "help"];

/** "B", "(b)" and "B because…" pick an option. "A queue would do" does not. */
const PICK = /^[\s*`(]*([a-z])[*`]*(?:[.):,]\s|\s[-–—]\s|\sbecause\b|[ *`.)]*(?:\n|$))/i;

const HELP: Slash = { verb: "help", text: "", refusal: doc("answers/help", { typed: "", meant: null }) };

/** Reads what follows `/council` on issue or pull request `number`. Whatever is no command is a question. */
export function read(rest: string, { number }: { number: number }): Slash {
  const { word, text: after } = firstWord(rest);
  const [named = "", id] = new RegExp(`^(${number}-\\d+)(?:\\s+|$)`).exec(after) ?? [];
  const text = after.slice(named.length);
  if (word === "decide") return { verb: word, id, text };
  // "Stop using the cache?" is a question. "Stop, thanks" and "resume please" must not pay for a new council.
  const terse = /^\S+(?:[:,.!]\s|[^\S\n]*[^\s?]*[^\S\n]*(?:\n|$))/.test(rest);
  if ((terse || id) && WORDS.includes(word)) return word === "help" ? HELP : { verb: word, id, text };
  const mistyped = text.length <= 2 && WORDS.some((verb) => word !== "" && distance(word, verb) <= 2);
  const bareAnswer = /^[a-f]\W*$/i.test(rest);
  return mistyped || bareAnswer ? HELP : { verb: "start", text: rest };
}

export function lettersOf(question: Question): string[] {
  switch (question.kind) {
    case "unclear":
      return [];
    case "role":
    case "few":
      return ["A", "B"];
    case "path":
      return ["A", "B", "C"].slice(0, question.options.length);
    case "reopen":
      return ["D", "E", "F"].slice(0, question.options.length);
  }
}

/** An answer with the option that it picked, and all that were offered. */
export const DescribedAnswer = State.shape.answers.element.extend({
  option: z.string().nullable(),
  offered: z.array(z.string()),
});

export function describedAnswers({ answers }: State): z.infer<typeof DescribedAnswer>[] {
  return answers.map((given) => {
    const { question, letter } = given;
    const options = "options" in question ? question.options : [];
    const letters = lettersOf(question);
    return {
      ...given,
      option: options[letters.indexOf(letter ?? "")] ?? null,
      offered: options.map((option, at) => `${letters[at]}: ${option}`),
    };
  });
}

export function obey({ state }: Session<State>, { by, text }: Command): Change<State> | Doc {
  const { question } = state;
  if (!question) return doc("council/answers/no-question", { id: state.id });
  const letters = lettersOf(question);
  const typed = PICK.exec(text)?.[1]?.toUpperCase();
  const letter = typed && letters.includes(typed) ? typed : null;
  const needsLetter = question.kind === "few" || (typed !== undefined && letters.length > 0);
  if (text.trim() === "" || (needsLetter && !letter)) {
    return doc("council/answers/not-an-option", { letters, ownWords: question.kind !== "few" });
  }

  const answered = {
    ...state,
    question: null,
    answers: [...state.answers, { question, answer: text, letter, by }],
  };
  const decides = question.kind === "path" || question.kind === "reopen";
  return {
    subject: `decide: ${by} answers ${letter ?? "in their own words"}`,
    rationale: text,
    files: decides ? { [DECISION]: doc("council/decision", { answers: describedAnswers(answered) }) } : {},
    ...onwards(answered, question, letter),
  };
}

function onwards(
  state: State,
  question: Question,
  letter: string | null,
): Pick<Change<State>, "state" | "outcome"> {
  switch (question.kind) {
    case "unclear":
      return { state, outcome: "clarified" };
    case "role":
      return { state, outcome: "confirmed" };
    case "few":
      return { state, outcome: letter === "A" ? "shortened" : "ended" };
    case "path":
      return { state: { ...state, question: { kind: "reopen", options: state.synthesis?.reopeners ?? [] } } };
    case "reopen":
      return { state, outcome: "decided" };
  }
}

/** A council holds a plan's merge until it ends, and its decision is then an instruction. */
export function decision({ state, run }: Session<State>): ReturnType<NonNullable<Protocol["decision"]>> {
  if (!["decided", "adjourned"].includes(state.phase) && run.halt?.kind !== "stopped") return "pending";
  const decider = state.answers.find(({ question }) => question.kind === "path");
  const data = { id: state.id, frame: state.frame, answers: describedAnswers(state) };
  return decider && { by: decider.by, text: doc("council/instruction", data) };
}
