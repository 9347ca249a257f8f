import { AGREEABLE, type Argument, PAIR, STUBBORN } from "./script.ts";

export interface Scenario {
  title: string;
  /** How much faster than life its clocks run: no faster than it takes to end within 100 seconds. */
  scale: number;
  argument: Argument;
  depth?: "quick";
  council?: boolean;
  /** One model call at a time, and no cache. */
  naive?: boolean;
}

export const SCENARIOS = {
  standard: { title: "Standard", scale: 3.25, argument: AGREEABLE },
  quick: { title: "Quick", scale: 2, argument: PAIR, depth: "quick" },
  baseline: { title: "Baseline", scale: 6, argument: AGREEABLE, naive: true },
  council: { title: "Council", scale: 4, argument: AGREEABLE, council: true },
  large: { title: "Seven seats, five rounds", scale: 8, argument: STUBBORN },
} satisfies Record<string, Scenario>;
