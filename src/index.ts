export {
  type CouncilCommand,
  type CouncilOptions,
  council,
  type Options,
  type PlanCommand,
  type PlanOptions,
  plan,
  steerCouncil,
  steerPlan,
} from "./doors/api.ts";
export { Problem, UsageProblem } from "./engine/errors.ts";
export type { Progress } from "./engine/ports.ts";
export type { CouncilReport } from "./protocols/council/report.ts";
export type { Report as PlanReport } from "./protocols/planning/report.ts";
