import type { Question, StepInput } from "../../engine/step.ts";
import { prompt } from "../../engine/templates.ts";

export const CONTEXT = "context.md";
export const FRAME = "01_frame.md";
export const SEATS = "02_seats.md";
export const TENSIONS = "03_tensions.md";
export const POSITIONS = "04_positions.md";
export const SYNTHESIS = "05_synthesis.md";
export const DECISION = "06_decision.md";

export const openingFile = (name: string): string => `opening-${name}.md`;
export const rebuttalFile = (tension: number, name: string): string => `rebuttal-${tension}-${name}.md`;

export const sessionOf = (id: string): string => `council-${id}`;
export const folderOf = (id: string): string => `.plans/${sessionOf(id)}`;

const STAGES = [FRAME, SEATS, "opening-", TENSIONS, "rebuttal-", POSITIONS];

/** The matter before the council, and the debate up to and including one stage. */
export function reading(
  input: StepInput,
  upTo: (typeof STAGES)[number],
): Pick<Question<unknown>, "grounds" | "reading"> {
  const names = [...input.files.keys()].sort();
  const filesOf = (starts: string[]) =>
    starts.flatMap((start) =>
      names.filter((name) => name.startsWith(start)).map((name) => ({ name, text: input.files.get(name) })),
    );
  return {
    grounds: prompt("council/grounds", { files: filesOf(["../", CONTEXT]) }),
    // A block for each stage, so that a phase finds all but the last in the cache.
    reading: STAGES.slice(0, STAGES.indexOf(upTo) + 1).map((stage) =>
      prompt("council/reading", { files: filesOf([stage]) }),
    ),
  };
}
