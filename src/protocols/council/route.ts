import { END, rest, routeOf, run } from "../../engine/route.ts";
import { frame } from "./steps/frame.ts";
import { opening } from "./steps/opening.ts";
import { positions } from "./steps/positions.ts";
import { rebuttal } from "./steps/rebuttal.ts";
import { seat } from "./steps/seat.ts";
import { synthesis } from "./steps/synthesis.ts";
import { tensions } from "./steps/tensions.ts";

export const route = routeOf({
  frame: run(frame, { framed: "seat", unclear: "asking" }),
  seat: run(seat, { seated: "openings", unsure: "asking" }),
  openings: run(opening, { done: "tensions", deserted: "adjourned" }),
  tensions: run(tensions, { found: "rebuttals", untested: "openings", few: "asking", none: "synthesis" }),
  rebuttals: run(rebuttal, { done: "positions", deserted: "adjourned" }),
  positions: run(positions, { done: "synthesis" }),
  synthesis: run(synthesis, { asks: "asking", advises: "decided" }),
  asking: rest({
    clarified: "frame",
    confirmed: "seat",
    shortened: "synthesis",
    ended: "adjourned",
    decided: "decided",
  }),
  decided: END,
  adjourned: END,
});
