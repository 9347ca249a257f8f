import { parseDocument } from "yaml";
import { type ZodType, z } from "zod";
import { toList } from "../../config/config.ts";
import { ModelName, Prices } from "../../config/models.ts";
import { UsageProblem } from "../../engine/errors.ts";
import type { Caps } from "../../hosts/models.ts";
import { type Environment, valueIn } from "../variables.ts";

const DOLLARS = "must be a number of dollars above 0, such as 25";
const Dollars = z.number(DOLLARS).positive(DOLLARS);
const dollarsIn = (text: string): number => Number(text.replace(/^\$/, ""));

/** A cap that cannot be read is an error, never the absence of a cap. */
export function capsFrom(env: Environment): Caps {
  const read = <T>(name: string, schema: ZodType<T>, parse: (text: string) => unknown): T | undefined => {
    const text = valueIn(env, name);
    if (text === undefined) return undefined;
    const { data, error } = schema.safeParse(parse(text));
    const [issue] = error?.issues ?? [];
    if (!issue) return data;
    const at = issue.path.filter((key) => typeof key === "string").join(".");
    throw new UsageProblem(`${name}${at && `: ${at}`} ${issue.message}.`);
  };
  return {
    mostUsd: read("PLAN_COUNCIL_MAX_BUDGET_USD", Dollars, dollarsIn),
    mostDailyUsd: read("PLAN_COUNCIL_MAX_DAILY_BUDGET_USD", Dollars, dollarsIn),
    models: read("PLAN_COUNCIL_MODELS", z.array(ModelName).min(1, "must name a model"), toList) ?? [],
    prices: read("PLAN_COUNCIL_PRICES", Prices, yamlIn) ?? {},
  };
}

function yamlIn(text: string): unknown {
  const document = parseDocument(text);
  return document.errors.length > 0 ? undefined : document.toJS();
}
