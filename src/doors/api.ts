import { z } from "zod";
import { systemClock } from "../adapters/clock.ts";
import { UsageProblem } from "../engine/errors.ts";
import type { Progress } from "../engine/ports.ts";
import { lookUp } from "../hosts/local/archive.ts";
import { openLocal } from "../hosts/local/host.ts";
import { addressLocally, conveneLocally } from "../hosts/local/local-council.ts";
import { commandLocally, planLocally } from "../hosts/local/local-plan.ts";
import type { Runtime } from "../hosts/ports.ts";
import type { CouncilReport } from "../protocols/council/report.ts";
import type { Report } from "../protocols/planning/report.ts";
import { MOST_REQUEST_CHARACTERS } from "../protocols/request.ts";
import { visible } from "../text/index.ts";
import { type Environment, modelFrom, modelOnDemand, secretsIn } from "./environment.ts";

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
}

const NO_KEY = "Set ANTHROPIC_API_KEY, in the environment or in the env option.";

const Request = z
  .string("Give it as a string.")
  .max(MOST_REQUEST_CHARACTERS, {
    error: `It is over ${MOST_REQUEST_CHARACTERS} characters. Commit the long part, and name its path.`,
    abort: true,
  })
  .transform(visible)
  .refine((text) => text.trim() !== "", "It is empty. Say what you want.");

const PlanCommand = z.object({
  verb: z.enum(["revise", "replan", "accept", "overrule", "uphold", "stop", "resume"]),
  text: z.string().default(""),
});
const CouncilCommand = PlanCommand.extend({ verb: z.enum(["decide", "stop", "resume"]) });
export type PlanCommand = z.input<typeof PlanCommand>;
export type CouncilCommand = z.input<typeof CouncilCommand>;

/** Plans a change on a new local branch, until the session rests. The report's `situation` says why it does. */
export async function plan(brief: string, options: PlanOptions = {}): Promise<Report> {
  const { repo = ".", base, id, specialists } = options;
  const request = { brief: checked("brief", Request, brief), base, id, specialists };
  return planLocally(await openLocal(repo), request, runtimeOf(options));
}

/** Debates a question on a new local branch, up to its synthesis or to a question for you. */
export async function council(question: string, options: CouncilOptions = {}): Promise<CouncilReport> {
  const { repo = ".", base, id } = options;
  const request = { question: checked("question", Request, question), base, id };
  return conveneLocally(await openLocal(repo), request, runtimeOf(options));
}

/** Gives a plan a command, and runs whatever that makes due. */
export async function steerPlan(id: string, command: PlanCommand, options: Options = {}): Promise<Report> {
  const order = checked("command", PlanCommand, command);
  const local = await openLocal(options.repo ?? ".");
  const found = await lookUp(local.git, id, "plan");
  return commandLocally(local, found.id, order, runtimeOf(options, order.verb));
}

/** Gives a council a command, and runs whatever that makes due. */
export async function steerCouncil(
  id: string,
  command: CouncilCommand,
  options: Options = {},
): Promise<CouncilReport> {
  const order = checked("command", CouncilCommand, command);
  const local = await openLocal(options.repo ?? ".");
  const found = await lookUp(local.git, id, "council");
  return addressLocally(local, found.id, order, runtimeOf(options, order.verb));
}

/** Types do not bind a caller in JavaScript, and a wrong value would be committed. */
function checked<T>(name: string, schema: z.ZodType<T>, value: unknown): T {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  throw new UsageProblem(`The ${name} cannot be used. ${result.error.issues[0]?.message}`);
}

function runtimeOf({ env = process.env, signal, onProgress }: Options, verb = ""): Runtime {
  return {
    model: () => (["stop", "accept", "decide"].includes(verb) ? modelOnDemand : modelFrom)(env, NO_KEY),
    clock: systemClock,
    report: (progress) => onProgress?.(progress),
    signal: signal ?? new AbortController().signal,
    secrets: secretsIn(env),
    roots: [],
  };
}
