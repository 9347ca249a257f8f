import { describe, expect, test } from "vitest";
import { before, plan, rested, titled, unplanned } from "../support/memory/index.ts";
import { meanwhile } from "../support/replies.ts";

const green = ({ statuses }) => statuses.every(({ state }) => state === "success");

describe.each([
  ["while the Auditor reads", (s, speak) => s.play({ "audit-1": meanwhile(speak) })],
  ["as the lease is let go", (s, speak) => before(s.branch, "commit", speak, titled("audit: PASS"))],
  ["while the PASS is published", (s, speak) => before(s.forum, "publish", speak, green)],
])("%s", (_, when) => {
  // The comment's own runner is left out: it may be a minute in starting, or find the lease taken.
  async function arriving(comment: string) {
    const s = unplanned();
    when(s, () => s.post(comment));
    await s.run();
    return s;
  }

  test("a revise holds the merge until it is in the plan", async () => {
    const s = await arriving("/plan revise mail them");
    expect(s.file("master-plan.md")).toContain("S-1 now follows I-1.");
    expect([s.asked().at(-1), s.forum.merged.sha]).toEqual(["audit-2", s.branch.head()]);
  });

  test("a stop holds the merge until a resume, which audits nothing again", async () => {
    const s = await arriving("/plan stop");
    expect([s.merged(), s.lights()]).toEqual([false, ["failure", "failure"]]);
    await s.say("/plan resume");
    expect(s.merged()).toBe(true);
    expect(s.asked()).toEqual([...new Set(s.asked())]);
  });
});

test("a request for changes that comes while the PASS is published holds the merge", async () => {
  const s = unplanned();
  before(s.forum, "publish", () => Object.assign(s.forum.facts, { changesRequestedBy: ["bob"] }), green);
  await s.run();
  expect([s.merged(), s.forum.ready]).toEqual([false, false]);
});

test("no status is green before the commit that passed", async () => {
  const s = await plan();
  const earlier = s.forum.published.filter(({ sha }) => sha !== s.branch.head());
  expect(new Set(earlier.flatMap(({ statuses }) => statuses.map(({ state }) => state)))).toEqual(
    new Set(["pending"]),
  );
});

test("a merge that the repository holds is tried again by any wake-up, with no new commit", async () => {
  const s = unplanned();
  s.forum.landing = { kind: "held", reason: "The check ci is expected." };
  await s.run();
  expect(s.next()).toContain("rules hold the merge: The check ci is expected.");
  const head = s.branch.head();
  s.forum.landing = undefined;
  await s.run({ publishOnly: true });
  expect(s.forum.merged.sha).toBe(head);
});

test("a merge that stays unsettled is tried for a minute, and then held in GitHub's words", async () => {
  const s = unplanned();
  const tries: number[] = [];
  s.forum.merge = async () => {
    tries.push(s.clock.now().getTime());
    return { kind: "unsettled", reason: "It is not mergeable." };
  };
  await s.run();
  expect(tries.at(-1) - tries[0]).toBe(60_000);
  expect(s.next()).toContain("It is not mergeable.");
});

test("a stop that comes between two tries at a merge holds it", async () => {
  const s = unplanned();
  const { merge } = s.forum;
  s.forum.merge = async () => {
    s.forum.merge = merge;
    s.post("/plan stop");
    return { kind: "unsettled", reason: "The base was modified." };
  };
  await s.run();
  expect([s.merged(), s.state().halt.kind]).toEqual([false, "stopped"]);
});

test("a pull request that lags its branch is reported, and not tried for ever", async () => {
  const s = unplanned();
  s.forum.merge = async () => "moved";
  await s.run();
  expect(s.next()).toContain("The pull request lags its branch.");
});

test.each([
  ["a command", (s) => s.post("/plan stop")],
  ["a hold", (s) => Object.assign(s.forum.facts, { issueClosed: true })],
])("%s takes a plan out of the merge queue", async (_, happen) => {
  const s = unplanned();
  s.forum.landing = { kind: "queued" };
  await s.run();
  expect(s.forum.queued).toBe(true);
  happen(s);
  await s.run();
  expect(s.forum.queued).toBe(false);
});

test("a merged session runs nothing more, and is reported as it was merged", async () => {
  const s = await rested();
  before(s.branch, "commit", () => s.forum.merge(s.branch.head()), titled("instruction"));
  await s.say("/plan revise mail them");
  expect(s.asked()).toEqual([]);
  expect(s.comment()).toMatch(/^### Merged[\s\S]*Audit: PASS/);
  expect(s.comment()).not.toContain("I-1");
});
