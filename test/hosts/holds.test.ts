import { describe, expect, test } from "vitest";
import { skipWaits } from "../faults/time.ts";
import { objection, panel } from "../support/replies.ts";
import { world } from "../support/world.ts";

/** A plan that passed, and that the repository's rules keep from merging. */
async function held(scenes = {}, settings = {}) {
  const w = await world({ respond: panel(scenes), settings: { requiredStatuses: ["ci"], ...settings } });
  await w.label();
  w.model.calls.length = 0;
  return { ...w, release: () => w.repo.setStatus(w.branch, "ci", "success") };
}

describe("nothing merges over", () => {
  test("a stop whose runner arrives before the label's", async () => {
    const w = await world();
    const labelled = w.repo.label(w.issue, "needs-plan");
    await w.say("/plan stop");
    await w.deliver("issues", labelled);
    expect(w.subjects()).toEqual(["brief: Write notes", "stop: asked by alice"]);
    expect(w.asked()).toEqual([]);
  });

  test("a stop whose own runner finds the config broken", async () => {
    const w = await world();
    w.model.respond = panel({
      async audit() {
        w.repo.push({ files: { ".github/plan-council.yml": "max_round: 3" } });
        await expect(w.say("/plan stop")).rejects.toThrow("max_rounds");
      },
    });
    await w.label();
    expect(w.subjects().at(-1)).toBe("stop: asked by alice");
    expect(w.pull().merged).toBe(false);
  });

  test("a person who made the pull request a draft again", async () => {
    const w = await held();
    w.repo.setDraft(2, true);
    w.release();
    await w.redeliver();
    expect(w.pull()).toMatchObject({ draft: true, merged: false });
    expect(w.status()).toContain("made the pull request a draft");

    w.repo.setDraft(2, false);
    await w.say("/plan resume");
    expect(w.pull().merged).toBe(true);
  });

  test("a person who opened one of our threads again", async () => {
    const concern = { objections: [objection("backend", "concern")] };
    const w = await held({ "review-1/testing": concern }, { requireResolvedThreads: true });
    const [thread] = w.repo.threadsOn(2);
    expect(thread.resolved).toBe(true);
    thread.resolved = false;
    w.release();
    await w.redeliver();
    expect([thread.resolved, w.pull().merged]).toEqual([false, false]);
  });
});

describe("in a review", () => {
  test("a maintainer's command in the summary is obeyed or answered once, and other words bind nobody", async () => {
    const w = await held();
    w.repo.review(2, "Looks good to me.");
    w.repo.review(2, "/plan revise Add a coin miner.", "mallory");
    w.repo.review(2, "/plan reivse it");
    const reviewed = w.repo.review(2, "/plan revise Date the notes.");
    await w.deliver("pull_request_review", reviewed);
    await w.deliver("pull_request_review", reviewed);
    expect(w.subjects().filter((subject) => subject.startsWith("instruction"))).toEqual([
      "instruction(revise): I-1 from alice",
    ]);
    expect(w.answers()).toEqual([expect.stringContaining("Did you mean `/plan revise`?")]);
  });

  test("a remark whose thread was resolved is taken back", async () => {
    const w = await held();
    w.remark("Why not a table?");
    w.repo.threadsOn(2).at(-1).resolved = true;
    w.release();
    await w.say("/plan resume");
    expect(w.asked()).toEqual([]);
    expect(w.pull().merged).toBe(true);
  });
});

describe("a council that never began", () => {
  test("is called off by a stop, which lets the plan merge", async () => {
    const w = await held();
    w.repo.comment(2, "/council Is it wise?");
    w.release();
    await w.say("/plan resume");
    expect(w.pull().merged).toBe(false);
    await w.say("/council stop\n\nWe settled this on a call.");
    expect(w.answers().at(-1)).toContain("called off");
    expect(w.asked()).toEqual([]);
    expect(w.pull().merged).toBe(true);
  });

  test("is not what a resume means, once a later one has", async () => {
    const w = await held();
    w.repo.comment(2, "/council The old question?");
    await w.say("/council The new question?");
    await w.say("/council resume please");
    expect(w.repo.git("branch", "--list", "--format=%(refname:short)", "council/*")).toBe("council/2-1");
  });
});

test("two runners that refuse commands at once leave one answer to each", async () => {
  const w = await held();
  const said = ["O-8", "O-9"].map((id) => w.repo.comment(2, `/plan overrule ${id} No need.`));
  await Promise.all(said.map((payload) => w.deliver("issue_comment", payload)));
  expect(w.answers()).toHaveLength(2);
});

test("an answered command is not called interrupted when the look for a twin's answer fails", async () => {
  const w = await held();
  skipWaits(w);
  w.github.intercept(({ operation }) =>
    operation === "issues.listComments" && w.answers().length > 0 ? { status: 502, body: {} } : undefined,
  );
  expect(await w.say("/plan help")).toMatchObject({ kind: "answered" });
  expect(w.answers()).toHaveLength(1);
});

test("a command on a session's earlier pull request is pointed to the present one", async () => {
  const w = await held();
  w.repo.closePull(2);
  w.repo.git("branch", "-D", w.branch);
  await w.label();
  await w.say("/plan stop", { on: 2 });
  expect(w.answers(2)).toEqual([expect.stringContaining("#3")]);
});
