import { EventEmitter, once } from "node:events";
import { Problem } from "./errors.ts";
import type { Chat, Turn, Usage } from "./model.ts";

export function sumUsage(usages: readonly Usage[]): Usage {
  const sum = (key: keyof Usage): number => usages.reduce((total, usage) => total + usage[key], 0);
  // Whole millionths of a dollar keep floating-point noise out of status.yaml.
  const dollars = (key: keyof Usage): number => Math.round(sum(key) * 1e6) / 1e6;
  return {
    calls: sum("calls"),
    input: sum("input"),
    cacheWrite: sum("cacheWrite"),
    cacheRead: sum("cacheRead"),
    output: sum("output"),
    usd: dollars("usd"),
    uncachedUsd: dollars("uncachedUsd"),
  };
}

export const NO_USAGE = sumUsage([]);

export class BudgetSpent extends Problem {
  override name = "BudgetSpent";
}

/** The budget cannot carry this step beside those ahead of it. It has spent nothing, and stays due. */
export class Postponed extends Error {}

/** How many more calls like its last one a step is taken to need. */
const CALLS_AHEAD = 6;
/** No reply of ours fits in less. */
const LEAST_OUTPUT_TOKENS = 4_000;

/** One step's way to the budget. Its calls come one after another. */
export interface Share {
  /** `call` is given the output tokens that it may use: fewer than `wanted` only if the money ends otherwise. */
  spend(chat: Pick<Chat, "ceiling">, wanted: number, call: (tokens: number) => Promise<Turn>): Promise<Turn>;
  close(): void;
}

interface Claim {
  /** Kept from the steps behind it, so that it can finish. Undefined until it first asks. */
  keptUsd?: number;
  runningUsd: number;
  /** Undefined until it has paid for a call. */
  lastUsd?: number;
}

/**
 * Sets each call's worst case aside before it starts, so that parallel calls cannot overshoot together.
 * Earlier steps come first: money that would take every step halfway takes some of them to the end.
 */
export class Budget {
  #leftUsd: number;
  readonly #capped: boolean;
  readonly #claims: Claim[] = [];
  readonly #changes = new EventEmitter().setMaxListeners(0);

  /** `capped`: the operator allows no more than this. */
  constructor(leftUsd: number, capped = false) {
    this.#leftUsd = leftUsd;
    this.#capped = capped;
  }

  share(): Share {
    const claim: Claim = { runningUsd: 0 };
    this.#claims.push(claim);
    return {
      spend: (chat, wanted, call) => this.#spend(claim, chat, wanted, call),
      close: () => {
        this.#claims.splice(this.#claims.indexOf(claim), 1);
        this.#changes.emit("change");
      },
    };
  }

  async #spend(claim: Claim, ...[chat, wanted, call]: Parameters<Share["spend"]>): Promise<Turn> {
    const ceilingUsd = chat.ceiling(wanted);
    const keptUsd = ceilingUsd + Math.max(ceilingUsd, CALLS_AHEAD * (claim.lastUsd ?? 0));
    const paid = claim.lastUsd !== undefined;
    claim.keptUsd = keptUsd;
    for (;;) {
      const place = this.#claims.indexOf(claim);
      const takenUsd = this.#claims.reduce(
        (sum, other, at) => sum + (at < place ? (other.keptUsd ?? keptUsd) : other.runningUsd),
        0,
      );
      if (ceilingUsd <= this.#leftUsd - takenUsd || (place === 0 && takenUsd === 0)) break;
      if (place > 0 && !paid) throw new Postponed();
      await once(this.#changes, "change");
    }
    // Replies are far shorter than their ceiling, so the last of the money may well finish what is paid for.
    let tokens = wanted;
    while (chat.ceiling(tokens) > this.#leftUsd) {
      tokens /= 2;
      if (!paid || tokens < LEAST_OUTPUT_TOKENS) throw this.#spent(ceilingUsd);
    }

    claim.runningUsd = chat.ceiling(tokens);
    try {
      const turn = await call(tokens);
      claim.lastUsd = turn.usage.usd;
      this.#leftUsd -= turn.usage.usd;
      if (turn.stop === "cut" && tokens < wanted) throw this.#spent(ceilingUsd);
      return turn;
    } finally {
      claim.runningUsd = 0;
      this.#changes.emit("change");
    }
  }

  #spent(ceilingUsd: number): BudgetSpent {
    const left = Math.max(0, this.#leftUsd).toFixed(2);
    const cap = this.#capped
      ? " To get more, the operator must first raise PLAN_COUNCIL_MAX_BUDGET_USD."
      : "";
    return new BudgetSpent(`The next call could cost $${ceilingUsd.toFixed(2)}, and $${left} is left.${cap}`);
  }
}
