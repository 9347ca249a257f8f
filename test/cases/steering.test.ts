import { expect, test } from "vitest";
import { action } from "../support/doors.ts";
import { BLOCKED, panel, REDESIGN } from "../support/replies.ts";
import { world } from "../support/world.ts";

test("a revise through the Action gets a reaction, and redoes the design", async () => {
  const w = await world({ config: "merge: manual" });
  await w.label();
  const job = await action(w, "issue_comment", w.repo.comment(2, "Thanks!\n/Plan Revise: mail, not print"));
  expect(job).toMatchObject({ exitCode: 0, outputs: { verdict: "PASS", session: "1" } });
  expect(w.repo.commentsOn(2).at(-1).reactions).toMatchObject([{ content: "eyes" }]);
  expect(w.asked().slice(-2)).toEqual(REDESIGN);
  expect(w.status()).toMatch(/### Ready to merge[\s\S]*\(http\S+\/master-plan\.md\)/);
});

test("a ruling in the objection's own thread wakes the Action", async () => {
  const w = await world({ respond: panel(BLOCKED), config: "max_rounds: 1" });
  await w.label();
  const [{ comments }] = w.repo.threadsOn(2);
  w.repo.reply({ number: 2, to: comments[0].id, body: "/plan overrule O-1 We have backups." });
  const job = await action(w, "pull_request_review_comment", w.repo.pullEvent(2, "created"));
  expect(job).toMatchObject({ exitCode: 0, outputs: { verdict: "PASS" } });
  expect(w.pull().merged).toBe(true);
});
