import { expect, test } from "vitest";
import { STEP_DEADLINE_MS } from "../../src/engine/lease.ts";
import { action } from "../support/doors.ts";
import { world } from "../support/world.ts";

test("after SIGKILL the lease keeps others out until it expires, and then the session finishes", async () => {
  const w = await world();
  let commits = 0;
  w.github.intercept(async ({ operation }, proceed) => {
    if (operation !== "createCommitOnBranch" || ++commits !== 4) return undefined;
    await proceed();
    job.kill("SIGKILL");
    return "drop";
  });
  const job = action(w, "issues", w.repo.label(1, "needs-plan"));
  await job;
  expect(w.subjects().at(-1)).toMatch(/^draft\(backend\)/);
  expect(w.status()).toMatch(/\d\d:\d\d UTC/);
  w.model.calls.length = 0;

  expect(await w.label()).toMatchObject({ busy: true });
  expect(w.model.calls).toEqual([]);

  w.clock.skip(STEP_DEADLINE_MS + 61_000);
  await w.label();
  expect(w.pull().merged).toBe(true);
  expect(w.asked()[0]).toBe("draft/testing");
  expect(w.asked()).not.toContain("draft/backend");
});
