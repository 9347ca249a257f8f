import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { NO_USAGE } from "../../src/engine/budget.ts";
import { refuseIfDaySpent, type StatusCopy } from "../../src/engine/daily-budget.ts";
import { newRun, writeStatus } from "../../src/engine/session.ts";

const NOW = "2026-03-02T12:00:00Z";

function status(session: string, at: string, usd: number, state = {}): StatusCopy {
  const half = { ...NO_USAGE, usd: usd / 2 };
  const run = { ...newRun({ id: "label-1", at }, 10), usage: { planner: half, auditor: half } };
  return { session, text: writeStatus("plan", state, run) };
}

const check = (statuses: StatusCopy[], { now = NOW, usd = 50, capped = false } = {}) =>
  refuseIfDaySpent({ usd, capped }, new Date(now), async () => statuses);

test("a start is refused until the first minute at which enough of the spend is a day old", async () => {
  const day = [
    status("3", "2026-03-02T09:00:00Z", 30),
    status("1", "2026-03-01T13:00:00Z", 5),
    status("2", "2026-03-01T17:30:20Z", 20),
  ];
  await expect(check(day)).rejects.toThrow(
    "The sessions and councils of the last 24 hours have spent $55.00, and the daily budget is $50.00. Wait until 2026-03-02 17:31 UTC, or raise daily_budget_usd in the config.",
  );
  await expect(check(day, { now: "2026-03-02T17:30:00Z" })).rejects.toThrow("$50.00, and");
  await expect(check(day, { now: "2026-03-02T17:31:00Z" })).resolves.toBeUndefined();
});

test("under an operator's cap, the refusal does not send people to the config", async () => {
  await expect(check([status("1", NOW, 50)], { capped: true })).rejects.toThrow(
    /or ask the operator to raise PLAN_COUNCIL_MAX_DAILY_BUDGET_USD\.$/,
  );
});

test("the copies of a session count once, at their highest, and an id that was used again counts twice", async () => {
  const copies = [status("1", NOW, 10), status("1", NOW, 40), status("1", NOW, 20)];
  await expect(check(copies)).resolves.toBeUndefined();
  await expect(check([...copies, status("1", "2026-03-02T08:00:00Z", 12)])).rejects.toThrow("$52.00");
});

test("neither a damaged status nor a plan's own text changes the sum", async () => {
  const day = [
    status("1", NOW, 60, { title: "a\nrun:\n  usage: {}" }),
    status("2", NOW, -40),
    ...["", "run: [", "- 1", "run: { since: soon }"].map((text) => ({ session: "3", text })),
  ];
  await expect(check(day)).rejects.toThrow("$60.00");
});

test.each(["format-1", "format-2"])("a session of %s counts", async (format) => {
  const text = readFileSync(`test/fixtures/${format}/finished/status.yaml`, "utf8");
  const now = /^ *since: (.*)/m.exec(text)?.[1];
  await expect(check([{ session: "1", text }], { now, usd: 0.0001 })).rejects.toThrow("daily budget");
});
