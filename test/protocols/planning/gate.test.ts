import { expect, test } from "vitest";
import { plan, unplanned } from "../../support/memory/index.ts";
import { meanwhile } from "../../support/replies.ts";

const [GREEN, RED] = [
  ["success", "success"],
  ["failure", "failure"],
];

test.each([
  [
    "a deleted base",
    { lostBase: { kind: "base-deleted", branch: "main" } },
    RED,
    "`main`, which this plan is for, has been deleted",
  ],
  [
    "a rewritten base",
    { lostBase: { kind: "base-rewritten", branch: "main" } },
    RED,
    "The history of `main` has been rewritten",
  ],
  [
    "another base",
    { retargetedTo: "release" },
    RED,
    "for `main`, but this pull request now goes to `release`",
  ],
  [
    "a change outside the folder",
    { outside: ["src/evil.js"] },
    ["success", "failure"],
    "this branch changes `src/evil.js`",
  ],
  ["an undecided council", { undecided: ["2-1"] }, GREEN, "waits for council 2-1"],
  [
    "a request for changes, whoever approves",
    { changesRequestedBy: ["bob"], approvedBy: ["eve"] },
    GREEN,
    "`bob` requested changes",
  ],
  ["a closed issue", { issueClosed: true }, GREEN, "the issue has been closed"],
  ["being made a draft again", { redrafted: true }, GREEN, "made the pull request a draft"],
  [
    "a config that cannot be read",
    { merge: { problem: "Line 1 is wrong." } },
    GREEN,
    "the config says who merges and cannot be read",
  ],
])(
  "a passed plan is held by %s, says so, and merges unchanged when that is over",
  async (_, facts, lights, advice) => {
    const s = await plan((s) => ({ audit: meanwhile(() => Object.assign(s.forum.facts, facts)) }));
    expect([s.merged(), s.forum.ready, s.lights()]).toEqual([false, false, lights]);
    expect(s.next()).toContain(advice);
    s.forum.facts = {};
    await s.say("/plan resume");
    expect([s.merged(), s.subjects().at(-1)]).toEqual([true, "audit: PASS"]);
  },
);

test.each([
  ["was mistyped", "/plan revize Date the notes."],
  ["could not be followed", "/plan uphold O-9"],
])("a command that %s holds the merge until the next one", async (_, comment) => {
  const s = await plan((s) => ({ audit: meanwhile(() => s.post(comment)) }));
  expect(s.next()).toContain("the last command from `alice` could not be followed");
  expect(s.merged()).toBe(false);
  await s.say("/plan resume");
  expect(s.merged()).toBe(true);
});

test("an accept with nothing to accept holds nothing", async () => {
  const s = await plan((s) => ({ audit: meanwhile(() => s.post("/plan accept")) }));
  expect([s.forum.answers, s.merged()]).toEqual([[expect.stringContaining("no choice is waiting")], true]);
});

test("with `merge: manual` the plan is marked ready, and left to a person", async () => {
  const s = await plan({}, { config: "merge: manual" });
  expect([s.merged(), s.forum.ready, s.lights()]).toEqual([false, true, GREEN]);
  expect(s.next()).toContain("merge this pull request");
});

test("the merge's message gives the verdict, the consensus and the plan, and does not close the issue", async () => {
  expect((await plan()).forum.mergeMessage).toEqual({
    subject: "Plan: Write notes",
    body: [
      "PASS on audit 1.\nConsensus is full after 1 round, with no open blocker.\nThe plan is .plans/session-1/master-plan.md.",
      "Refs #1",
      "Plan-Session: 1",
    ].join("\n\n"),
  });
});

test("the report gives no verdict on a plan that has changed since its audit", async () => {
  const s = unplanned({ config: "merge: manual" });
  expect((await s.run()).report).toMatchObject({
    verdict: "PASS",
    planPath: ".plans/session-1/master-plan.md",
  });
  s.branch.push({ "master-plan.md": "Mine.\n" });
  expect((await s.run()).report).toMatchObject({ verdict: null, situation: { kind: "edited" } });
});
