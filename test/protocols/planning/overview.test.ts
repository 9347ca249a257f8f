import { expect, test } from "vitest";
import { drafting } from "../../support/drafts.ts";
import { plan } from "../../support/memory/index.ts";
import { BLOCKED, FAILING } from "../../support/replies.ts";

const choices = [{ id: "Q-1", question: "Who reads notes?", options: ["Anyone.", "Members."] }];

test("the overview gives the summary, the steps and the choices, and there is none before the session rests", async () => {
  const s = await plan({ draft: drafting({ choices }) });
  await expect(`${s.shown().overview}\n`).toMatchFileSnapshot("__snapshots__/overview.md");
  expect(s.forum.published.slice(0, -1).filter(({ overview }) => overview)).toEqual([]);
});

test.each([
  [
    "questions",
    { strategy: { questions: ["Which notes?"] } },
    /without a plan[\s\S]*Yours to decide[\s\S]*Which notes\?/,
  ],
  ["a deadlock", BLOCKED, /not merged yet[\s\S]*Yours to decide[\s\S]*O-1\.\*\* This loses data/],
  ["a failed audit", { audit: FAILING }, /has not passed an audit/],
])("after %s, the overview says so", async (_, scenes, says) => {
  expect((await plan(scenes)).shown().overview).toMatch(says);
});
