export {
  askPlan,
  type BaseOptions,
  type CheckOptions,
  type CouncilCommand,
  type CouncilOptions,
  checkWork,
  council,
  type Options,
  type PlanCommand,
  type PlanOptions,
  type PromptOptions,
  plan,
  planDrift,
  planStatus,
  steerCouncil,
  steerPlan,
  stepPrompts,
} from "./doors/api.ts";
export { Problem, UsageProblem } from "./engine/errors.ts";
export type { Progress } from "./engine/ports.ts";
export type {
  Drift as DriftReport,
  Prompts as PromptReport,
  Status as StatusReport,
} from "./hosts/local/contract.ts";
export type { CouncilReport } from "./protocols/council/report.ts";
export type { Answer } from "./protocols/planning/answer.ts";
export type { Check as CheckReport } from "./protocols/planning/check.ts";
export type { Report as PlanReport } from "./protocols/planning/report.ts";
