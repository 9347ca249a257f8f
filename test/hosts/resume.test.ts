import { expect, test } from "vitest";
import { STEP_DEADLINE_MS } from "../../src/engine/lease.ts";
import { panel } from "../support/replies.ts";
import { world } from "../support/world.ts";

test("a token that expires in mid-session leaves it resumable", async () => {
  const w = await world();
  const token = w.github.tokenFor("other-app[bot]");
  w.model.respond = panel({ architecture: () => void w.github.revoke(token) });
  await expect(w.label("alice", { token })).rejects.toThrow("has expired");

  w.clock.skip(STEP_DEADLINE_MS + 61_000);
  await w.label();
  expect(w.pull().merged).toBe(true);
});

test("a resume whose runner died after answering it still merges when its event comes again", async () => {
  const w = await world({ settings: { requiredStatuses: ["ci"] } });
  await w.label();
  w.repo.setStatus(w.pull().headSha, "ci", "success");
  const revive = w.github.intercept(() =>
    w.answers().length > 0 ? { status: 401, body: { message: "Dead" } } : undefined,
  );
  const payload = w.repo.comment(2, "/plan resume");
  await expect(w.deliver("issue_comment", payload)).rejects.toThrow(/401/);
  revive();
  await w.deliver("issue_comment", payload);
  expect(w.pull().merged).toBe(true);
  expect(w.answers()).toHaveLength(1);
});
