import type { ZodType } from "zod";
import type { Progress } from "../engine/ports.ts";
import type { Drift, Prompts, Ref, Status } from "../hosts/local/contract.ts";
import { Life } from "../hosts/local/life.ts";
import { Service } from "../hosts/local/service.ts";
import type { Runtime } from "../hosts/ports.ts";
import { CouncilReport } from "../protocols/council/report.ts";
import type { Answer } from "../protocols/planning/answer.ts";
import type { Check } from "../protocols/planning/check.ts";
import { Report } from "../protocols/planning/report.ts";
import { type Environment, runtimeFrom } from "./environment.ts";

export interface Options {
  /** The git repository. By default, the one that the process is in. */
  repo?: string;
  /** Credentials, addresses and caps, named as for the CLI. By default, `process.env`. */
  env?: Environment;
  /** Aborting pauses the session, which can be resumed. */
  signal?: AbortSignal;
  onProgress?(progress: Progress): void;
}

export interface CouncilOptions extends Options {
  /** The commit to read. By default `base` in the config, or `HEAD`. */
  base?: string;
  /** By default, the date and a counter. */
  id?: string;
}

export interface PlanOptions extends CouncilOptions {
  /** Fixes the panel's seats. */
  specialists?: readonly string[];
  /** By default `depth` in the config, or `full` where `specialists` are given. */
  depth?: "auto" | "quick" | "full";
}

interface Command<V> {
  verb: V | "stop" | "resume";
  text?: string;
  /** Takes the session from a process that is running it. Otherwise the command waits for that to rest. */
  takeOver?: boolean;
}
export type PlanCommand = Command<"revise" | "refresh" | "replan" | "accept" | "overrule" | "uphold">;
export type CouncilCommand = Command<"decide">;

/** Plans a change on a new local branch, until the session rests. The report's `situation` says why it does. */
export async function plan(brief: string, options: PlanOptions = {}): Promise<Report> {
  return rested(Report, options, (service) => service.start({ ...options, kind: "plan", text: brief }));
}

/** Debates a question on a new local branch, up to its synthesis or to a question for you. */
export async function council(question: string, options: CouncilOptions = {}): Promise<CouncilReport> {
  const start = { kind: "council", text: question, base: options.base, id: options.id };
  return rested(CouncilReport, options, (service) => service.start(start));
}

/** Gives a plan a command, and runs whatever that makes due. */
export async function steerPlan(id: string, command: PlanCommand, options: Options = {}): Promise<Report> {
  return rested(Report, options, (service) => service.steer({ ...command, kind: "plan", id }));
}

/** Gives a council a command, and runs whatever that makes due. */
export async function steerCouncil(
  id: string,
  command: CouncilCommand,
  options: Options = {},
): Promise<CouncilReport> {
  return rested(CouncilReport, options, (service) => service.steer({ ...command, kind: "council", id }));
}

export interface BaseOptions extends Options {
  /** The branch to hold the plan against. By default, the one that it was made for. */
  base?: string;
}

export interface CheckOptions extends BaseOptions {
  /** The work to check. By default, `HEAD`. */
  head?: string;
  /** Checks the work tree as it is, with its untracked files. */
  uncommitted?: boolean;
  /** By default those in its trailers, or else all that are not done. */
  steps?: readonly string[];
  /** Asks no model, and only compares the files that it touches with the plan's. */
  filesOnly?: boolean;
}

/** Which of a plan's steps are done, in progress, ready, blocked or stale. */
export async function planStatus(id: string, options: BaseOptions = {}): Promise<Status> {
  return lifeOf(options).status({ ...options, id });
}

export interface PromptOptions extends BaseOptions {
  /** By default, every step that is ready. */
  step?: string;
}

/** The text from which a coding agent builds a step. One that is blocked, stale or done is in `held` instead. */
export async function stepPrompts(id: string, options: PromptOptions = {}): Promise<Prompts> {
  return lifeOf(options).prompts({ ...options, id });
}

/** Whether a plan still fits the code. It asks no model. */
export async function planDrift(id: string, options: BaseOptions = {}): Promise<Drift> {
  return lifeOf(options).drift({ ...options, id });
}

/** Holds a branch against the steps that it builds. */
export async function checkWork(id: string, options: CheckOptions = {}): Promise<Check> {
  return lifeOf(options).check({ ...options, id });
}

/** Answers a question from a plan, its record and the code, and changes nothing. */
export async function askPlan(id: string, question: string, options: Options = {}): Promise<Answer> {
  return lifeOf(options).ask({ id, question });
}

const NO_KEY = "Set ANTHROPIC_API_KEY, in the environment or in the env option.";

function runtimeOf({
  env = process.env,
  signal = new AbortController().signal,
  onProgress,
}: Options): Runtime {
  return runtimeFrom(env, NO_KEY, { signal, report: (one) => onProgress?.(one) });
}

const lifeOf = (options: Options): Life => new Life(options.repo ?? ".", runtimeOf(options));

async function rested<R>(
  schema: ZodType<R>,
  options: Options,
  begin: (service: Service) => Promise<Ref>,
): Promise<R> {
  const service = new Service(options.repo ?? ".", runtimeOf(options));
  const { report } = await service.wait(await begin(service));
  // Parsing alone would put the keys in another order than `--json` does.
  return { ...report, ...schema.parse(report) };
}
