import { z } from "zod";
import { Citation } from "../../context/citation.ts";
import { Coverage } from "../../context/diff.ts";
import { Text } from "../../engine/reply.ts";
import { Advisor } from "./advisors.ts";

export const Frame = z.object({ dilemma: Text, constraints: z.array(Text).min(2).max(4), owner: Text });
export type Frame = z.infer<typeof Frame>;

export const Opening = z.object({
  paragraphs: z.array(Text).min(2).max(3),
  keyPoint: Text,
  /** Kept so that even a unanimous council has a real dissent to name. */
  reservation: Text,
});
export type Opening = z.infer<typeof Opening>;

const Side = z.object({ position: Text, advisors: z.array(Advisor).min(1) });
export const Tension = z.object({ stakes: Text, one: Side, other: Side, title: Text });
export type Tension = z.infer<typeof Tension>;

export const Rebuttal = z.object({
  bestCase: Text,
  rebuttal: Text,
  because: Text,
  stance: z.enum(["concede", "partly concede", "hold"]),
});

export const Shift = z.object({
  first: Text,
  final: Text,
  movedBy: z.string(),
  kind: z.enum(["unchanged", "real update", "accommodation"]),
  advisor: Advisor,
});

export const Point = z.object({ text: Text, ...Citation.shape });

export const Synthesis = z.object({
  agreed: z.array(Text),
  unresolved: z.array(Text),
  recommendation: Text,
  dissent: z.object({ argument: Text, quote: Text, advisor: Advisor }),
  mitigations: z.array(Text).min(1),
  /** The options of the two closing questions, the recommended first. */
  paths: z.array(Text).min(2).max(3),
  reopeners: z.array(Text).min(2).max(3),
});

const Located = z.object({ ...Point.shape, line: z.int().nullable(), changed: z.boolean() });
export type Located = z.infer<typeof Located>;

export const Question = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("unclear"), text: z.string() }),
  z.object({ kind: z.literal("role"), roles: z.array(z.object({ asked: Text, nearest: Advisor })) }),
  z.object({ kind: z.literal("few"), tensions: z.int() }),
  z.object({ kind: z.literal("path"), options: z.array(z.string()) }),
  z.object({ kind: z.literal("reopen"), options: z.array(z.string()) }),
]);
export type Question = z.infer<typeof Question>;

export const Matter = z.object({
  kind: z.enum(["pull", "issue", "question", "deadlock"]),
  title: z.string(),
  by: z.string(),
  /** The code that the council reads. */
  commit: z.string(),
  /** Files at that commit which are hidden though `exclude` does not name them, such as a hidden file's new name. */
  hidden: z.array(z.string()).optional(),
  ...Coverage.shape,
});
export type Matter = z.infer<typeof Matter>;

export const State = z.object({
  id: z.string(),
  phase: z.string(),
  matter: Matter,
  question: Question.nullable(),
  /** `answer` is verbatim, and `letter` is set when it picked an option. */
  answers: z.array(
    z.object({ question: Question, answer: z.string(), letter: z.string().nullable(), by: z.string() }),
  ),
  frame: Frame.nullable(),
  seats: z.array(z.object({ reason: Text, name: Advisor })),
  /** Whether the devil's advocate was seated because agreement came too fast. */
  lateSeat: z.boolean(),
  excused: z.array(z.object({ name: Advisor, reason: z.string() })),
  openings: z.array(z.object({ name: Advisor, ...Opening.shape })),
  tensions: z.array(Tension),
  note: z.string(),
  /** The rebuttals that are still owed. Tensions count from 1. */
  owed: z.array(z.object({ tension: z.int(), name: Advisor })),
  rebuttals: z.array(z.object({ tension: z.int(), name: Advisor, ...Rebuttal.shape })),
  shifts: z.array(Shift),
  synthesis: z.object({ ...Synthesis.shape, defects: z.array(Located), notes: z.array(Located) }).nullable(),
});
export type State = z.infer<typeof State>;

/** An embedded council asks nobody anything. */
export function isEmbedded(state: State): boolean {
  return state.matter.kind === "deadlock";
}

/** The advisors who have not been excused. */
export function present(state: State): Advisor[] {
  return state.seats
    .map(({ name }) => name)
    .filter((name) => !state.excused.some((gone) => gone.name === name));
}
