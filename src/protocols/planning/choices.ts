import type { Command } from "../../engine/forum.ts";
import type { Change } from "../../engine/step.ts";
import { type Doc, doc } from "../../engine/templates.ts";
import type { Choice } from "../../plan/schema.ts";
import type { Instruction, State } from "./state.ts";

const ID = /\bQ[-‑–]?(\d+)\b/gi;
/** "Q-1: B" picks an option. "Q-1: a table would do" does not. */
const PICK = new RegExp(
  String.raw`${ID.source}[\s:=*\x60(–—-]*([A-C])(?=[*\x60) ]*(?:$|[,.;:]|and\b|because\b|Q[-‑–]?\d))`,
  "gim",
);

/** All that may follow `accept` besides ids. Anything else may be a wish for something other than the plan. */
const ASSENT =
  /^(all|both|and|as|is|it|the|recommend\w*|defaults?|yes|ok|okay|fine|looks|good|lgtm|please|thanks?|you)$/i;

export function isPlainAssent(text: string): boolean {
  return (text.replace(ID, "").match(/[\p{L}\p{N}]+/gu) ?? []).every((word) => ASSENT.test(word));
}

const idsIn = (text: string): string[] => [...text.matchAll(ID)].map(([, number]) => `Q-${number}`);

const namedIn = ({ about, text }: Instruction): string[] => idsIn(`${about} ${text}`);

/** A new plan numbers its choices afresh, so an instruction keeps those that it meant. */
export function outlived(instruction: Instruction, { plan }: State): Instruction {
  const named = namedIn(instruction);
  if (instruction.earlier || named.length === 0) return instruction;
  return { ...instruction, earlier: plan?.choices.filter(({ id }) => named.includes(id)) ?? [] };
}

/** The Q-n for which the plan assumes the recommendation. */
export function openChoices({ plan, decided }: State): Choice[] {
  return (plan?.choices ?? []).filter((choice) => !decided.some(({ id }) => id === choice.id));
}

export function decidedChoices({ plan, decided }: State): { id: string; question: string; answer: string }[] {
  return (plan?.choices ?? []).flatMap(({ id, question }) =>
    decided.filter((choice) => choice.id === id).map(({ answer }) => ({ id, question, answer })),
  );
}

/** Every Q-n with its answer first, since the first option is the one that the steps assume. */
export function choicesAsAssumed({ plan, decided }: State): Choice[] {
  return (plan?.choices ?? []).map((choice) => {
    const answers = decided.flatMap(({ id, answer }) => (id === choice.id ? answer : []));
    const options = [...answers, ...choice.options.filter((option) => !answers.includes(option))];
    return options.length < 2 ? choice : { ...choice, options: options.slice(0, 3) };
  });
}

/**
 * The Q-n that wait for a maintainer. A model's word is no answer, so what the Architect read in an
 * instruction that does not name the Q-n is only `assumed`.
 */
export function unanswered(state: State): (Choice & { assumed: string | null })[] {
  const named = state.instructions.filter(({ earlier }) => !earlier).flatMap(namedIn);
  return (state.plan?.choices ?? []).flatMap((choice) => {
    const assumed = state.decided.find(({ id }) => id === choice.id)?.answer ?? null;
    const accepted = state.accepted.some(({ id }) => id === choice.id);
    return accepted || (assumed !== null && named.includes(choice.id)) ? [] : { ...choice, assumed };
  });
}

/** Records each option that an instruction picks by its letter. A Q-n that it only names is open to the Architect. */
export function withPicks(state: State, { by, text }: Pick<Command, "by" | "text">): State {
  const picks = [...text.matchAll(PICK)].flatMap(([, number, letter = ""]) => {
    const choice = state.plan?.choices.find(({ id }) => id === `Q-${number}`);
    const answer = choice?.options["ABC".indexOf(letter.toUpperCase())];
    return choice && answer ? { id: choice.id, answer } : [];
  });
  const accepted = state.accepted.filter(({ id }) => !idsIn(text).includes(id));
  return withAnswers({ ...state, accepted }, picks, by);
}

/** With no `by` they are the Architect's reading, which never replaces what a maintainer has picked or accepted. */
export function withAnswers(state: State, given: State["decided"], by?: string): State {
  const answers = given.filter(({ id }) => !state.accepted.some((one) => one.id === id));
  return {
    ...state,
    decided: [...state.decided.filter(({ id }) => !answers.some((one) => one.id === id)), ...answers],
    accepted: [...state.accepted, ...answers.flatMap(({ id }) => (by === undefined ? [] : { id, by }))],
  };
}

/** Takes the plan's answer to the Q-n that the command names, or to all. The plan's files stay as they were audited. */
export function accept(state: State, { by, text }: Command): Change<State> | Doc {
  if (!isPlainAssent(text)) return doc("planning/answers/reservation");
  const named = idsIn(text);
  const taken = unanswered(state).filter(({ id }) => named.length === 0 || named.includes(id));
  if (taken.length === 0) return doc("planning/answers/nothing-to-accept", { named });
  const answers = taken.map(({ id, assumed, options: [recommended = ""] }) => ({
    id,
    answer: assumed ?? recommended,
  }));
  return {
    subject: `accept: ${taken.map(({ id }) => id).join(", ")} by ${by}`,
    rationale: [...answers.map(({ id, answer }) => `${id} is answered: ${answer}`), text].join("\n"),
    keepsHalt: true,
    state: withAnswers(state, answers, by),
  };
}
