import type { Command } from "../../engine/forum.ts";
import type { Change } from "../../engine/step.ts";
import type { Doc } from "../../engine/templates.ts";
import type { State, Strategy } from "./state.ts";

type Choice = Strategy["choices"][number];

const ID = /\bQ[-‑–]?(\d+)\b/gi;
/** "Q-1: B" picks an option. "Q-1: a table would do" does not. */
const PICK = new RegExp(
  String.raw`${ID.source}[\s:=*\x60(–—-]*([A-C])(?=[*\x60) ]*(?:$|[,.;:]|and\b|because\b|Q))`,
  "gim",
);

/** After `accept`, a sign that something other than the recommendations is wanted. */
export const RESERVATION = /\b([BC]|but|except|not|unless|instead|if)\b/i;

const idsIn = (text: string): string[] => [...text.matchAll(ID)].map(([, number]) => `Q-${number}`);

/** The Q-n for which the plan assumes the recommendation. */
export function openChoices({ strategy, decided }: State): Choice[] {
  return (strategy?.choices ?? []).filter((choice) => !decided.some(({ id }) => id === choice.id));
}

export function decidedChoices({
  strategy,
  decided,
}: State): { id: string; question: string; answer: string }[] {
  return (strategy?.choices ?? []).flatMap(({ id, question }) =>
    decided.filter((choice) => choice.id === id).map(({ answer }) => ({ id, question, answer })),
  );
}

/**
 * The Q-n that wait for a maintainer. A model's word is no answer, so what the Architect read in an
 * instruction that does not name the Q-n is only `assumed`.
 */
export function unanswered(state: State): (Choice & { assumed: string | null })[] {
  const named = state.instructions.flatMap(({ about, text }) => idsIn(`${about} ${text}`));
  return (state.strategy?.choices ?? []).flatMap((choice) => {
    const assumed = state.decided.find(({ id }) => id === choice.id)?.answer ?? null;
    const accepted = state.accepted.some(({ id }) => id === choice.id);
    return accepted || (assumed !== null && named.includes(choice.id)) ? [] : { ...choice, assumed };
  });
}

/** Records each option that an instruction picks by its letter. */
export function withPicks(state: State, text: string): State {
  const picks = [...text.matchAll(PICK)].flatMap(([, number, letter = ""]) => {
    const choice = state.strategy?.choices.find(({ id }) => id === `Q-${number}`);
    const answer = choice?.options["ABC".indexOf(letter.toUpperCase())];
    return choice && answer ? { id: choice.id, answer } : [];
  });
  const kept = state.decided.filter(({ id }) => !picks.some((pick) => pick.id === id));
  return { ...state, decided: [...kept, ...picks] };
}

/** Takes the plan's answer to the Q-n that the command names, or to all. The plan's files stay as they were audited. */
export function accept(state: State, { by, text }: Command): Change<State> | Doc {
  if (RESERVATION.test(text)) return { template: "planning/answers/reservation", data: {} };
  const named = idsIn(text);
  const taken = unanswered(state).filter(({ id }) => named.length === 0 || named.includes(id));
  if (taken.length === 0) return { template: "planning/answers/nothing-to-accept", data: { named } };
  const answers = taken.map(({ id, assumed, options: [recommended = ""] }) => ({
    id,
    answer: assumed ?? recommended,
  }));
  return {
    subject: `accept: ${taken.map(({ id }) => id).join(", ")} by ${by}`,
    rationale: [...answers.map(({ id, answer }) => `${id} is answered: ${answer}`), text].join("\n"),
    keepsHalt: true,
    state: {
      ...state,
      decided: [...state.decided.filter(({ id }) => !answers.some((one) => one.id === id)), ...answers],
      accepted: [...state.accepted, ...taken.map(({ id }) => ({ id, by }))],
    },
  };
}
