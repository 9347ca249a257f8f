import { distance } from "fastest-levenshtein";
import type { Command } from "../../engine/forum.ts";
import type { Change, Doc } from "../../engine/protocol.ts";
import type { Session } from "../../engine/session.ts";
import { firstWord } from "../../text/slash.ts";
import { DECISION } from "./files.ts";
import { asking, type Question, type State } from "./state.ts";

export const VERBS = ["decide", "resume", "stop", "help"];

/** "B", "(b)" and "B because…" pick an option. "A queue would do" does not. */
const PICK = /^[\s*`(]*([a-z])[*`]*(?:[.):,]\s|\s[-–—]\s|\sbecause\b|[ *`.)]*(?:\n|$))/i;

export interface CouncilCommand {
  verb: "convene" | "decide" | "stop" | "resume" | "help";
  /** The council that it names, if it names one. */
  council: string | undefined;
  text: string;
}

/** Reads what follows `/council` on issue or pull request `number`. Whatever is no command is a question. */
export function councilCommand(rest: string, number: number): CouncilCommand {
  const { word, text: after } = firstWord(rest);
  const [named = "", council] = new RegExp(`^(${number}-\\d+)(?:\\s+|$)`).exec(after) ?? [];
  const text = after.slice(named.length);
  if (word === "decide") return { verb: word, council, text };
  // "Stop using the cache?" is a question. "Stop, thanks" and "resume please" must not pay for a new council.
  const terse = /^\S+(?:[:,.!]\s|[^\S\n]*[^\s?]*[^\S\n]*(?:\n|$))/.test(rest);
  if ((terse || council) && (word === "stop" || word === "resume" || word === "help"))
    return { verb: word, council, text };
  const mistyped = text.length <= 2 && VERBS.some((verb) => word !== "" && distance(word, verb) <= 2);
  const bareAnswer = /^[a-f]\W*$/i.test(rest);
  return { verb: mistyped || bareAnswer ? "help" : "convene", council: undefined, text: rest };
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

/** For templates: each answer with the option that it picked, and all that were offered. */
export function describedAnswers({
  answers,
}: State): (State["answers"][number] & { option: string | null; offered: string[] })[] {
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
  if (!question) return { template: "council/answers/no-question", data: { id: state.id } };
  const letters = lettersOf(question);
  const typed = PICK.exec(text)?.[1]?.toUpperCase();
  const letter = typed && letters.includes(typed) ? typed : null;
  const needsLetter = question.kind === "few" || (typed !== undefined && letters.length > 0);
  if (text.trim() === "" || (needsLetter && !letter)) {
    return {
      template: "council/answers/not-an-option",
      data: { letters, ownWords: question.kind !== "few" },
    };
  }

  const answered = {
    ...state,
    question: null,
    answers: [...state.answers, { question, answer: text, letter, by }],
  };
  const after = onwards(answered, question, letter);
  const decides = question.kind === "path" || question.kind === "reopen";
  return {
    subject: `decide: ${by} answers ${letter ?? "in their own words"}`,
    rationale: text,
    files: decides
      ? { [DECISION]: { template: "council/decision", data: { answers: describedAnswers(after) } } }
      : {},
    state: after,
  };
}

function onwards(state: State, question: Question, letter: string | null): State {
  switch (question.kind) {
    case "unclear":
      return { ...state, phase: "frame" };
    case "role":
      return { ...state, phase: "seat" };
    case "few":
      return { ...state, phase: letter === "A" ? "synthesis" : "adjourned" };
    case "path":
      return asking(state, { kind: "reopen", options: state.synthesis?.reopeners ?? [] });
    case "reopen":
      return { ...state, phase: "decided" };
  }
}
