import type { Files } from "../../engine/branch.ts";

export const CONTEXT = "context.md";
export const STRATEGY = "01_strategy.md";
export const CONSTRAINTS = "02_security_constraints.md";
export const ARCHITECTURE = "03_architecture.md";
export const SPECS = "04_implementation_specs.md";
export const PLAN_JSON = "plan.json";
export const MASTER_PLAN = "master-plan.md";
export const AUDIT = "05_final_audit.md";

/** What a revision of a merged plan takes over: all that its steps read, and that its plan links to. */
export const INHERITED = /^(context|0[123]_\w+|consensus-round\d+|master-plan)\.md$/;

export const branchOf = (id: string): string => `plan/session-${id}`;
export const folderOf = (id: string): string => `.plans/session-${id}`;

export const draftFile = (name: string): string => `draft-${name}.md`;
export const refinedFile = (name: string, round: number): string => `refined-${name}-round${round}.md`;
export const consensusFile = (round: number): string => `consensus-round${round}.md`;
export const reviewFile = (name: string, round: number): string =>
  round === 1 ? `review-${name}.md` : `review-${name}-round${round}.md`;

/** The newest of a specialist's files up to a round. Not everyone takes part in every round. */
function latest(files: Files, fileOf: (round: number) => string, round: number): string | undefined {
  return Array.from({ length: round }, (_, back) => fileOf(round - back)).find((name) => files.has(name));
}

/** A specialist's plan as it stood after a round; after round 0, the draft. */
export function planAfter(files: Files, name: string, round: number): string {
  return latest(files, (earlier) => refinedFile(name, earlier), round) ?? draftFile(name);
}
