import { splitName } from "../adapters/models/names.ts";
import { listPrice } from "../adapters/models/prices.ts";
import type { Config } from "../config/config.ts";
import { DEFAULT_MODEL, type Prices, priceIn } from "../config/models.ts";
import type { DailyBudget } from "../engine/daily-budget.ts";
import { UsageProblem } from "../engine/errors.ts";
import type { Model, Price } from "../engine/model.ts";
import type { Settings } from "../engine/ports.ts";

/** What whoever pays for the models allows a repository to choose. */
export interface Caps {
  /** The most that one session or council may spend, however often it is resumed. */
  mostUsd: number | undefined;
  /** The most that a repository's daily budget may be. */
  mostDailyUsd?: number | undefined;
  /** Empty: any. The first is the default. */
  models: readonly string[];
  prices: Prices;
}

const NO_CAPS: Caps = { mostUsd: undefined, models: [], prices: {} };

/** The caps travel with the credentials, so that no door can hand over the one without the other. */
export interface Models extends Model {
  caps?: Caps;
  /** Throws a UsageProblem if the model's provider has no credentials. */
  require?(name: string): void;
}

export interface Choice {
  settings: Pick<Settings, "model" | "models" | "fallbackModel" | "budgetUsd" | "mostUsd">;
  daily: DailyBudget;
  /** Every model that may be asked. */
  names: string[];
  /** Undefined: not known. */
  priceOf(name: string): Price | undefined;
  /** Where the config does not get what it might expect. */
  warnings: string[];
}

/** What a repository's config comes to under the caps. Throws if it asks for a model that they rule out. */
export function choose(config: Config, caps: Caps = NO_CAPS): Choice {
  const { mostUsd, mostDailyUsd } = caps;
  const { models, fallback_model: fallbackModel, model = caps.models[0] ?? DEFAULT_MODEL } = config;
  const names = [...new Set([model, ...Object.values(models), fallbackModel].flatMap((name) => name ?? []))];
  const capped = mostUsd !== undefined || mostDailyUsd !== undefined;
  // Under a cap, a repository that set its own prices could call any model free.
  const priceOf = (name: string): Price | undefined =>
    priceIn(caps.prices, name) ?? (capped ? undefined : priceIn(config.prices, name)) ?? listPrice(name);

  const warnings: string[] = [];
  for (const name of names) {
    if (caps.models.length > 0 && !caps.models.includes(name)) {
      throw new UsageProblem(
        `The operator does not allow ${name} (PLAN_COUNCIL_MODELS). Choose from: ${caps.models.join(", ")}.`,
      );
    }
    if (priceOf(name)) continue;
    if (capped) {
      throw new UsageProblem(
        `${name} has no known price, so the operator's cap on spending could not hold. Choose another model, or ask the operator to price it in PLAN_COUNCIL_PRICES.`,
      );
    }
    warnings.push(
      `${name} has no known price, so it counts as the dearest Claude. Set one under prices in the config.`,
    );
  }
  if (capped && Object.keys(config.prices).length > 0) {
    warnings.push("The config's prices are not used, because the operator caps spending.");
  }
  if (config.research && splitName(models.planner ?? model).provider !== "anthropic") {
    throw new UsageProblem(
      `research needs Anthropic's web search, which ${models.planner ?? model} does not have. Set models.planner to a model from anthropic, or turn research off.`,
    );
  }
  const budgetUsd = Math.min(config.budget_usd, mostUsd ?? Number.POSITIVE_INFINITY);
  const dailyUsd = Math.min(config.daily_budget_usd, mostDailyUsd ?? Number.POSITIVE_INFINITY);
  const daily = { usd: dailyUsd, capped: dailyUsd === mostDailyUsd };
  return { settings: { model, models, fallbackModel, budgetUsd, mostUsd }, daily, names, priceOf, warnings };
}

/** The models as one repository uses them. Whatever is wrong with its choice is found here, before any call. */
export function modelsFor(models: Models, config: Config): Choice & { model: Model } {
  const choice = choose(config, models.caps);
  for (const name of choice.names) models.require?.(name);
  return {
    ...choice,
    model: { open: (setup) => models.open({ ...setup, price: choice.priceOf(setup.model) }) },
  };
}
