import { expect, test } from "vitest";
import { parse } from "yaml";
import { panel } from "../support/replies.ts";
import { workflow } from "../support/workflow.ts";
import { world } from "../support/world.ts";

const choices = [{ id: "Q-1", question: "Who may read them?", options: ["Anyone.", "Members."] }];

test("an approval that names another option takes nothing", async () => {
  const w = await workflow({ respond: panel({ strategy: { choices } }) });
  await w.label();
  await w.deliver("pull_request_review", w.repo.review(2, "Fine, with Q-1: B.", "alice", "APPROVE"));
  expect(w.pull().merged).toBe(false);
  await w.deliver("pull_request_review", w.repo.review(2, "A good plan.", "alice", "APPROVE"));
  expect(w.pull().merged).toBe(true);
});

test("a commit that lands just as an outage begins is counted once", async () => {
  const w = await world();
  let stage = "before";
  w.github.intercept(async ({ operation, body }, proceed) => {
    const subject = operation === "createCommitOnBranch" ? body.variables.input.message.headline : "";
    if (stage === "before" && subject.startsWith("security")) {
      await proceed();
      stage = "outage";
    }
    if (subject.startsWith("failure")) stage = "after";
    return stage === "outage" ? { status: 502, body: { message: "Bad gateway" } } : undefined;
  });
  await w.label();
  const calls = Object.values(parse(w.file("status.yaml")).usage).map((usage) => usage.calls);
  expect([w.asked(), calls]).toEqual([
    ["strategy-1", "security-1"],
    [1, 1],
  ]);
});

test("a base whose own config cannot be read starts nothing, and says why", async () => {
  const w = await workflow({ config: "base: develop" });
  w.repo.git("branch", "develop", "main");
  w.repo.push({ branch: "develop", files: { ".github/plan-council.yml": "exclude: [" } });
  await w.label().catch(() => {});
  expect(w.asked()).toEqual([]);
  expect(w.repo.git("branch", "--list", "plan/*")).toBe("");
  expect(w.repo.commentsOn(1).at(-1).body).toContain("plan-council.yml");
});
