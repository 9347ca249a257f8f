import { expect, test, vi } from "vitest";
import { rewritten } from "../../src/adapters/github/markers.ts";
import { panel } from "../support/replies.ts";
import { world } from "../support/world.ts";

test("at rest, the pull request and the issue give the plan, and what a person added stays", async () => {
  const w = await world({ config: "merge: manual" });
  const shown = () => [w.pull().body, w.repo.commentsOn(w.issue)[0].body];
  await w.label();
  for (const text of shown())
    expect(text).toMatch(/passed its audit, and is not merged yet[\s\S]*\*\*S-1\.\*\*/);

  const writes = () =>
    w.github.requests.filter(({ operation }) => /^(pulls.update|issues.updateComment)$/.test(operation));
  const before = writes().length;
  w.repo.editIssue(w.pull().number, {
    body: `${w.pull().body}\n\nFor the spring release.`.replaceAll("\n", "\r\n"),
  });
  await w.redeliver();
  expect(writes()).toHaveLength(before);

  let meanwhile = "";
  w.model.respond = panel({
    audit: async () => {
      meanwhile = await vi.waitUntil(() => shown()[1].includes("is planning this") && shown()[0], {
        timeout: 60_000,
      });
    },
  });
  await w.say("/plan revise Keep it shorter.");
  expect(meanwhile).toContain("is writing a plan");
  w.repo.mergePull(w.pull().number);
  await w.redeliver();
  for (const text of shown()) expect(text).toContain("passed its audit, and is merged");
  expect(w.pull().body).toMatch(/Refs #1\n\n<!-- plan-council-end -->\s+For the spring release\.$/);
});

const OURS = "<!-- plan-council:pull:1 -->\nNew.\n\n<!-- plan-council-end -->";

test.each([
  ["<!-- plan-council:pull:1 -->\nPlan Council is writing a plan.\n\nRefs #1\n", `${OURS}\n`],
  [
    "Mine.\n<!-- plan-council:pull:1 -->\nPlan Council is writing a plan.\n\nMine too.",
    `Mine.\n${OURS}\n\nMine too.`,
  ],
  ["<!-- plan-council:pull:1 -->\nI rewrote all of it.", undefined],
  ["A person opened this one.", undefined],
])("of the body %j, only our own words are replaced", (body, expected) => {
  expect(rewritten(body, "pull:1", "New.\n")).toBe(expected);
});
