import { closest, distance } from "fastest-levenshtein";
import { type Document, isMap, LineCounter, parseDocument } from "yaml";
import { type ZodType, z } from "zod";
import { UsageProblem } from "../engine/errors.ts";
import { Effort } from "../engine/model.ts";
import { PROTOCOLS } from "../protocols/index.ts";
import {
  BUILT_IN_SPECIALISTS,
  MOST_SEATS,
  seatName,
  seatNameProblem,
} from "../protocols/planning/personas.ts";
import { AskedDepth } from "../protocols/planning/state.ts";
import { patternsIn } from "./exclude.ts";
import { ModelName, Prices, RATE_KEYS } from "./models.ts";
import { offsetOf, snakeCase, tidyKeys, tidyLines, valuesOf } from "./yaml.ts";

export const CONFIG_PATHS = [".github/plan-council.yml", ".github/plan-council.yaml"];
const MOST_CHARACTERS = 100_000;
/** Enough of a file to tell whether it is over the limit. */
export const CONFIG_BYTES_TO_READ = MOST_CHARACTERS * 4;
export const DEFAULT_LABEL = "needs-plan";

const ROLES = [...new Set(PROTOCOLS.flatMap(({ route }) => route.roles))];

/** Tidies a value as people type it before `schema` sees it. */
function typed<T extends ZodType>(tidy: (text: string) => unknown, schema: T): z.ZodPreprocess<T> {
  return z.preprocess((value) => (typeof value === "string" ? tidy(unquoted(value)) : value), schema);
}

/** Some editors curl quotes as they are typed, and YAML then takes them for part of the value. */
const unquoted = (text: string): string => text.trim().replace(/^[“‘]([^“”‘’]*)[”’]$/, "$1");
const toNumber = (text: string): unknown =>
  /^\$?\d+(\.\d+)?$/.test(text) ? Number(text.replace("$", "")) : text;
const toLowerCase = (text: string): string => text.toLowerCase();
export const toList = (text: string): string[] =>
  text
    .split(/[,，、\n]/)
    .map(unquoted)
    .filter(Boolean);

const Word = typed(String, z.string("must be text").min(1, "must not be blank"));
const ModelId = typed(String, ModelName);
const List = typed(toList, z.array(Word, "must be a list"));

const Patterns = List.transform((all) => all.map((one) => one.replace(/^(!?)\.\//, "$1/")));

function count(most: number): ZodType<number> {
  const range = `must be a whole number from 1 to ${most}`;
  return typed(toNumber, z.int(range).min(1, range).max(most, range)).default(most);
}

function oneOf<T extends string>(options: readonly T[]): ZodType<T> {
  return typed(toLowerCase, z.enum(options, `must be one of: ${options.join(", ")}`));
}

const DOLLARS = "must be a number of dollars above 0, such as 10 or 2.50";

const Switch = typed(
  (text) => z.stringbool().safeParse(text).data ?? text,
  z.boolean("must be true or false"),
).default(false);

const Handoff = z.strictObject(
  {
    label: Word.optional().describe("The label that starts your coding agent."),
    assignee: typed((text) => text.replace(/^@/, ""), Word)
      .optional()
      .describe("Who is assigned: copilot, or a login."),
    next: Switch.describe(
      "Hands over each later step when the pull requests of those before it have merged.",
    ),
  },
  "must give a label or an assignee",
);

/** The descriptions are what an editor shows, from schemas/config.schema.json. */
export const Config = z.strictObject({
  label: Word.default(DEFAULT_LABEL).describe("The label that starts a session."),
  base: Word.optional().describe("The branch that plans are made for. Unset: the default branch."),
  model: ModelId.optional().describe("The model of every role that `models` does not name, as provider:id."),
  models: z
    .strictObject(
      Object.fromEntries(ROLES.map((role) => [role, ModelId.optional()])),
      "must give a model for each role",
    )
    .default({})
    .describe("A model for each role."),
  fallback_model: ModelId.optional().describe("Asked when a model refuses to answer."),
  prices: Prices.default({}).describe("By model, in dollars per million tokens."),
  research: Switch.describe("Lets the Planner search the web."),
  effort: oneOf(Effort.options).optional().describe("How hard models think. Unset: each model's default."),
  depth: oneOf(AskedDepth.options)
    .default("auto")
    .describe(
      "One author and a reviewer (quick), or competing plans (full). With auto, the Planner chooses.",
    ),
  specialists: List.default([]).describe("Fixes the panel's seats. Empty: the Planner chooses."),
  custom_specialists: z
    .record(z.string(), Word, "must give a description for each name")
    .default({})
    .describe("Your own specialists: a description for each name."),
  max_rounds: count(5).describe("The most rounds of review and refinement."),
  max_audits: count(3).describe("The most audits before a session waits for a person."),
  budget_usd: typed(toNumber, z.number(DOLLARS).positive(DOLLARS))
    .default(10)
    .describe("The most that one session or council may spend, in dollars."),
  daily_budget_usd: typed(toNumber, z.number(DOLLARS).positive(DOLLARS))
    .default(50)
    .describe(
      "Nothing new starts once the sessions and councils of the last 24 hours have spent this many dollars.",
    ),
  merge: oneOf(["auto", "manual"]).default("auto").describe("Whether a plan that passes merges by itself."),
  signoff: Switch.describe("Ends each commit with Signed-off-by, for a DCO check."),
  check: oneOf(["off", "files", "full"])
    .default("files")
    .describe(
      "What runs by itself on a pull request that builds a step: nothing, a free list of files, or a model too.",
    ),
  handoff: Handoff.default({ next: false }).describe("What /plan start does to a step's issue."),
  language: Word.optional().describe("The language to write in. Unset: that of the request."),
  instructions: Word.optional().describe("Standing guidance for every role."),
  exclude: Patterns.default([]).describe("More files that no model may see, in .gitignore syntax."),
  allowed_bots: List.default([]).describe("Bots whose labels and commands are obeyed."),
  report_on_all_prs: Switch.describe(
    "App only: reports both statuses on other pull requests too, so that they can be required.",
  ),
});
export type Config = z.infer<typeof Config>;

export class ConfigProblem extends UsageProblem {
  /** The best guess at the trigger label, so that a broken file is reported only to those who meant us. */
  readonly label: string;

  constructor(message: string, label: string) {
    super(message);
    this.label = label;
  }
}

/** Undefined: there is no such file. One that is there but cannot be read is a `UsageProblem`. */
export type ReadFile = (path: string) => Promise<string | undefined>;

/** Reads the config file from wherever `read` looks. With no file, every key has its default. */
export async function loadConfig(read: ReadFile): Promise<Config> {
  return (await findConfig(read)) ?? Config.parse({});
}

/** `at` names the commit or branch that `read` looks at, for an error. */
export async function findConfig(read: ReadFile, at?: string): Promise<Config | undefined> {
  const file = await configFile(read, at);
  return file && parseConfig(file.name, file.text);
}

/** Only `exclude`, so that a fault in another key, which may have been mended since, stops nothing. */
export async function loadExclude(read: ReadFile, at: string): Promise<string[]> {
  const file = await configFile(read, at);
  return file ? parseConfig(file.name, file.text, "exclude").exclude : [];
}

async function configFile(read: ReadFile, at?: string): Promise<{ name: string; text: string } | undefined> {
  const files: { name: string; text: string }[] = [];
  for (const path of CONFIG_PATHS) {
    const text = await read(path).catch((error: unknown) => {
      throw error instanceof UsageProblem ? new ConfigProblem(error.message, DEFAULT_LABEL) : error;
    });
    if (text !== undefined) files.push({ name: at ? `${path} at ${at}` : path, text });
  }
  if (files.length < 2) return files[0];
  const label = files.map(({ text }) => labelIn(parseDocument(text))).find((one) => one !== DEFAULT_LABEL);
  throw new ConfigProblem(
    `There are two configs, ${files.map(({ name }) => name).join(" and ")}. Keep one, with the settings of both.`,
    label ?? DEFAULT_LABEL,
  );
}

function labelIn(document: Document): string {
  return Word.catch(DEFAULT_LABEL).parse(isMap(document.contents) ? document.get("label") : undefined);
}

export function parseConfig(path: string, text: string, only?: keyof Config): Config {
  if (text.length > MOST_CHARACTERS) {
    throw new ConfigProblem(`${path} is over ${MOST_CHARACTERS} characters. Shorten it.`, DEFAULT_LABEL);
  }
  if (/[\0\uFFFD]/.test(text))
    throw new ConfigProblem(`${path} is not UTF-8. Save it as UTF-8.`, DEFAULT_LABEL);

  const source = tidyLines(text);
  const lineCounter = new LineCounter();
  // In the failsafe schema every value is the text that was typed, so `base: 1.10` stays a branch's name.
  const document = parseDocument(source, { lineCounter, prettyErrors: false, schema: "failsafe" });
  const label = labelIn(document);
  const refuse = (offset: number, why: string): ConfigProblem =>
    new ConfigProblem(`${path}, line ${lineCounter.linePos(offset).line}: ${why}`, label);
  const [error] = document.errors;
  const fence = source.search(/^```/m);
  if (error && fence >= 0) throw refuse(fence, "a line of ``` is Markdown, not YAML. Delete each such line.");
  if (error) throw refuse(error.pos[0], `${error.message}. Mend the YAML.`);
  const tag = document.warnings.find(({ code }) => code === "TAG_RESOLVE_FAILED");
  if (tag) throw refuse(tag.pos[0], 'a value starts with "!", which YAML reads as a tag. Put it in quotes.');

  tidyKeys(document.contents, (key) => snakeCase(key), refuse);
  if (isMap(document.contents)) {
    const map = document.contents;
    // A misspelling of the key stays, to be refused.
    if (only) map.items = map.items.filter(({ key }) => distance(String(key), only) <= 2);
    const swallowed = source.search(/^ +exclude *:/m);
    if (map.has("exclude")) {
      const at = offsetOf(document, ["exclude"]);
      document.set("exclude", patternsIn(document.get("exclude", true), source, at, refuse));
    } else if (swallowed > (map.range?.[0] ?? 0)) {
      throw refuse(
        swallowed,
        "exclude is indented, and so part of the key above it. Start its line with it.",
      );
    }
  }
  for (const key of ["models", "custom_specialists"]) {
    if (isMap(document.contents)) tidyKeys(document.get(key), seatName, refuse);
  }
  if (isMap(document.contents)) tidyKeys(document.get("handoff"), snakeCase, refuse);
  const prices = isMap(document.contents) && document.get("prices");
  if (isMap(prices)) for (const { value } of prices.items) tidyKeys(value, snakeCase, refuse);
  const result = Config.safeParse(valuesOf(document, refuse));
  if (!result.success) {
    const { at, why } = explain(result.error.issues[0]);
    throw refuse(offsetOf(document, at), why);
  }

  const config = { ...result.data, specialists: [...new Set(result.data.specialists.map(seatName))] };
  for (const name of Object.keys(config.custom_specialists)) {
    const problem = seatNameProblem(name);
    if (problem) throw refuse(offsetOf(document, ["custom_specialists", name]), problem);
  }
  const problem = rosterProblem(config.specialists, config);
  if (problem) throw refuse(offsetOf(document, ["specialists"]), problem);
  const unfit = handoffProblem(config);
  if (unfit) throw refuse(offsetOf(document, ["handoff", "label"]), unfit);
  return config;
}

function handoffProblem({ label, handoff }: Config): string | undefined {
  if (handoff.label?.toLowerCase() === label.toLowerCase())
    return "handoff.label is the label that starts a session, so each step would be planned again. Choose another.";
  return handoff.next && !(handoff.label ?? handoff.assignee)
    ? "handoff.next has nobody to hand steps to. Add a label or an assignee."
    : undefined;
}

export function rosterProblem(names: readonly string[], config: Config): string | undefined {
  const known = [...BUILT_IN_SPECIALISTS, ...Object.keys(config.custom_specialists)];
  const unknown = names.find((name) => !known.includes(name));
  if (unknown !== undefined) {
    return `there is no specialist "${unknown}". Did you mean ${closest(unknown, known)}? Add your own under custom_specialists.`;
  }
  return names.length > MOST_SEATS
    ? `a panel has at most ${MOST_SEATS} seats. Name fewer specialists.`
    : undefined;
}

function explain(issue: z.core.$ZodIssue | undefined): { at: PropertyKey[]; why: string } {
  const at = issue?.path ?? [];
  if (issue?.code === "unrecognized_keys") {
    const [key = ""] = issue.keys;
    const nested = at[0] === "prices" ? RATE_KEYS : at[0] === "handoff" ? Object.keys(Handoff.shape) : ROLES;
    const known = at.length === 0 ? Object.keys(Config.shape) : nested;
    return { at: [...at, key], why: `there is no key "${key}". Did you mean ${closest(key, known)}?` };
  }
  if (at.length === 0)
    return { at, why: "expected lines such as `max_rounds: 3`, with a space after the colon." };
  return { at, why: `${at.join(".")} ${issue?.message}.` };
}
