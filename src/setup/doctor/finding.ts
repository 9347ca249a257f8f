import { Problem } from "../../engine/errors.ts";

export const CHECKS = [
  "git",
  "config",
  "workflow",
  "model",
  "github",
  "token",
  "actions",
  "label",
  "handoff",
  "rules",
] as const;
export type Check = (typeof CHECKS)[number];

export interface Finding {
  check: Check;
  /** A problem stops a session. With a warning it runs, but may need a person where none was expected. */
  state: "ok" | "problem" | "warning" | "unchecked";
  /** Unless all is well, it ends with the fix, or with the way to check. */
  text: string;
}

const found =
  (state: Finding["state"]) =>
  (check: Check, text: string): Finding => ({ check, state, text });

export const ok = found("ok");
export const problem = found("problem");
export const warning = found("warning");
export const unchecked = found("unchecked");

/** What has been found so far. One check that fails does not end the others. */
export class Findings {
  readonly all: Finding[] = [];

  add(...findings: Finding[]): void {
    this.all.push(...findings);
  }

  /** Undefined, and a problem on record, if the job meets what a session would also stop at. */
  async attempt<T>(check: Check, job: () => T | Promise<T>): Promise<T | undefined> {
    try {
      return await job();
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      this.add(problem(check, error.message));
      return undefined;
    }
  }

  async check(check: Check, job: () => Promise<Finding[]>): Promise<void> {
    this.add(...((await this.attempt(check, job)) ?? []));
  }

  skip(checks: readonly Check[], why: string): void {
    this.add(...checks.map((check) => unchecked(check, why)));
  }
}
