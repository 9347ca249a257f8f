import { setImmediate } from "node:timers/promises";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { Budget, BudgetSpent, NO_USAGE, Postponed, sumUsage } from "../../src/engine/budget.ts";

const TOKENS = 32_000;
const costing = (usd: number, stop = "done") => ({ stop, usage: { ...NO_USAGE, calls: 1, usd } });
const atMost = (usd: number) => ({ ceiling: () => usd });
/** A chat whose worst case is all output: $1 for the usual room. */
const byOutput = { ceiling: (tokens: number) => tokens / TOKENS };

test("a call whose worst case does not fit is never made, and the message gives both sums", async () => {
  const share = new Budget(1).share();
  await share.spend(atMost(1), TOKENS, async () => costing(0.75));
  const call = vi.fn();
  await expect(share.spend(atMost(0.5), TOKENS, call)).rejects.toThrow("could cost $0.50, and $0.25 is left");
  expect(call).not.toHaveBeenCalled();
});

test("a step that the budget cannot carry beside an earlier one is put off before it spends", async () => {
  const budget = new Budget(1);
  const [first, second] = [budget.share(), budget.share()];
  await first.spend(atMost(0.4), TOKENS, async () => costing(0.01));
  await expect(second.spend(atMost(0.4), TOKENS, vi.fn())).rejects.toBeInstanceOf(Postponed);
});

test("a step that has begun waits for an earlier one to finish, and then has what is left", async () => {
  const budget = new Budget(3);
  const [first, second] = [budget.share(), budget.share()];
  await second.spend(atMost(1), TOKENS, async () => costing(0.25));
  await first.spend(atMost(1), TOKENS, async () => costing(0.25));
  const call = vi.fn(async () => costing(0.25));
  const waiting = second.spend(atMost(1), TOKENS, call);
  await setImmediate();
  expect(call).not.toHaveBeenCalled();
  first.close();
  await waiting;
  expect(call).toHaveBeenCalledOnce();
});

test("a step that is paid for gets what room the last of the money buys, and a new one gets none", async () => {
  const budget = new Budget(1);
  const share = budget.share();
  await share.spend(byOutput, TOKENS, async () => costing(0.7));
  const call = vi.fn(async () => costing(0));
  await share.spend(byOutput, TOKENS, call);
  expect(call).toHaveBeenCalledWith(8_000);
  await expect(share.spend(byOutput, TOKENS, async () => costing(0, "cut"))).rejects.toBeInstanceOf(
    BudgetSpent,
  );
  share.close();
  await expect(budget.share().spend(byOutput, TOKENS, call)).rejects.toBeInstanceOf(BudgetSpent);
});

test("parallel steps never overshoot together and never wait for ever, in whatever order their calls end", async () => {
  const step = fc.array(fc.record({ ceiling: fc.nat(4), unused: fc.nat(4) }));
  await fc.assert(
    fc.asyncProperty(fc.scheduler(), fc.array(step), async (scheduler, steps) => {
      const budget = new Budget(20);
      let spent = 0;
      const running = steps.map(async (calls) => {
        const share = budget.share();
        try {
          for (const { ceiling, unused } of calls) {
            const turn = costing(Math.max(0, ceiling - unused));
            await share.spend(atMost(ceiling), TOKENS, () => scheduler.schedule(Promise.resolve(turn)));
            spent += turn.usage.usd;
          }
        } catch (error) {
          if (!(error instanceof BudgetSpent || error instanceof Postponed)) throw error;
        } finally {
          share.close();
        }
      });
      await scheduler.waitFor(Promise.all(running));
      expect(spent).toBeLessThanOrEqual(20);
    }),
    { seed: 1 },
  );
});

test("sums of dollars carry no floating-point noise", () => {
  expect(sumUsage([costing(0.1).usage, costing(0.2).usage])).toMatchObject({ calls: 2, usd: 0.3 });
});
