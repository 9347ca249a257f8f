import type { Step } from "../../engine/protocol.ts";
import type { State } from "./state.ts";
import { frameStep } from "./steps/frame.ts";
import { openingStep, yetToOpen } from "./steps/opening.ts";
import { positionsStep } from "./steps/positions.ts";
import { rebuttalStep } from "./steps/rebuttal.ts";
import { seatStep } from "./steps/seat.ts";
import { synthesisStep } from "./steps/synthesis.ts";
import { tensionsStep } from "./steps/tensions.ts";

/** The steps that are due. */
export function next(state: State): Step<State>[] {
  switch (state.phase) {
    case "frame":
      return [frameStep(state)];
    case "seat":
      return [seatStep(state)];
    case "openings":
      return yetToOpen(state).map((name) => openingStep(state, name));
    case "tensions":
      return [tensionsStep(state)];
    case "rebuttals":
      return state.owed.map((turn) => rebuttalStep(state, turn));
    case "positions":
      return [positionsStep(state)];
    case "synthesis":
      return [synthesisStep(state)];
    case "asking":
    case "decided":
    case "adjourned":
      return [];
  }
}
