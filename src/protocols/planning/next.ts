import type { Step } from "../../engine/protocol.ts";
import { councilSteps } from "./deadlock.ts";
import { atWork } from "./panel.ts";
import type { State } from "./state.ts";
import { architectureStep } from "./steps/architecture.ts";
import { auditStep } from "./steps/audit.ts";
import { consensusStep } from "./steps/consensus.ts";
import { draftStep } from "./steps/draft.ts";
import { masterStep } from "./steps/master.ts";
import { refineStep } from "./steps/refine.ts";
import { reviewStep } from "./steps/review.ts";
import { securityStep } from "./steps/security.ts";
import { specsStep } from "./steps/specs.ts";
import { strategyStep } from "./steps/strategy.ts";

/** The steps that are due. */
export function next(state: State): Step<State>[] {
  switch (state.phase) {
    case "strategy":
      return [strategyStep(state)];
    case "security":
      return [securityStep(state)];
    case "draft":
      return atWork(state, "draft").map((seat) => draftStep(state, seat));
    case "review":
      return atWork(state, "review").map((seat) => reviewStep(state, seat));
    case "refine":
      return atWork(state, "refine").map((seat) => refineStep(state, seat));
    case "consensus":
      return [consensusStep(state)];
    case "council":
      return councilSteps(state);
    case "architecture":
      return [architectureStep(state)];
    case "specs":
      return [specsStep(state)];
    case "master":
      return [masterStep(state)];
    case "audit":
      return [auditStep(state)];
    case "questions":
    case "passed":
    case "failed":
      return [];
  }
}
