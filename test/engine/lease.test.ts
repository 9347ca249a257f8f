import { describe, expect, test } from "vitest";
import { STEP_DEADLINE_MS } from "../../src/engine/lease.ts";
import { before, plan, rested, titled, unplanned } from "../support/memory/index.ts";
import { meanwhile, REDESIGN, REFUSAL } from "../support/replies.ts";

const LEASE_MS = STEP_DEADLINE_MS + 60_000;
const once = (list: string[]) => expect(list).toEqual([...new Set(list)]);

test("a runner holds the lease for as long as steps are due, and lets go with the last", async () => {
  const s = await plan();
  const held = s.branch.history.map(({ files }) => files.get("status.yaml").includes("runner: runner-1"));
  expect(held).toEqual([...Array(held.length - 1).fill(true), false]);
});

test("a second runner finds the session busy, and neither asks nor commits", async () => {
  let rival: unknown;
  const s = unplanned();
  before(s.branch, "commit", async () => (rival = await s.run()), titled("security"));
  await s.run();
  expect(rival).toMatchObject({ kind: "busy", acted: false });
  once(s.asked());
  expect(s.subjects()).toEqual((await plan()).subjects());
});

test("runners that open a session at once write one brief, and run each step once", async () => {
  const s = unplanned();
  const outcomes = await Promise.all([s.run(), s.run(), s.run()]);
  expect(outcomes.map(({ kind }) => kind).sort()).toEqual(["busy", "busy", "rest"]);
  expect(s.subjects("brief")).toHaveLength(1);
  once(s.asked());
});

test("runners that hear the same commands at once obey each once", async () => {
  const s = await rested();
  s.post("/plan revise mail them");
  s.post("/plan revise sign them");
  await Promise.all([s.run(), s.run(), s.run()]);
  expect(s.subjects("instruction")).toHaveLength(2);
  expect(s.asked()).toEqual(REDESIGN);
});

test("an exclusive opening leaves alone a session that another cause began", async () => {
  const s = await rested();
  s.post("/plan revise mail them");
  const opening = { ...s.opening, cause: { id: "another", at: "" }, exclusive: true };
  expect(await s.run({ opening })).toMatchObject({ kind: "taken" });
  expect(s.subjects("instruction")).toEqual([]);
});

test("a command whose runner finds the lease taken is obeyed by its holder, even one that halts", async () => {
  const s = unplanned();
  s.play({ "audit-1": REFUSAL });
  let rival: unknown;
  const speak = async () => {
    rival = await s.say("/plan revise mail them");
    s.play();
  };
  before(s.branch, "commit", speak, titled("failure"));
  await s.run();
  expect(rival).toMatchObject({ kind: "busy" });
  expect(s.file("master-plan.md")).toContain("S-1 now follows I-1.");
  expect(s.merged()).toBe(true);
});

test("after a fetch that takes minutes, the lease still covers the whole step", async () => {
  const s = unplanned();
  before(s, "codebase", () => s.clock.skip(8 * 60_000));
  let leftMs = 0;
  s.play({ strategy: meanwhile(() => (leftMs = Date.parse(s.state().lease.expires) - s.clock.now())) });
  await s.run();
  expect(s.subjects()[1]).toBe("resume: renew the lease");
  expect(leftMs).toBeGreaterThan(STEP_DEADLINE_MS);
});

describe("a dead runner's lease", () => {
  async function orphan() {
    const s = unplanned();
    await s.dieAt("architecture");
    s.model.calls.length = 0;
    return s;
  }

  test("keeps others out to its last second", async () => {
    const s = await orphan();
    s.clock.skip(LEASE_MS - 1_000);
    expect(await s.run()).toMatchObject({ kind: "busy" });
    expect(s.asked()).toEqual([]);
  });

  test("is taken over once it has expired, from the step that was lost", async () => {
    const s = await orphan();
    s.clock.skip(LEASE_MS);
    await s.run();
    expect(s.subjects("resume")).toEqual(["resume: take over an unfinished session"]);
    expect(s.asked()).toEqual(["architecture-1", "audit-1"]);
  });

  test("is taken over at once by a runner that knows its holder to be dead", async () => {
    const s = await orphan();
    expect(await s.run({ takeOver: ({ runner }) => runner === "another" })).toMatchObject({ kind: "busy" });
    await s.run({ takeOver: ({ runner }) => runner === "runner-1" });
    expect(s.merged()).toBe(true);
  });

  test("is not taken over by a wake-up that nobody with write access asked for", async () => {
    const s = await orphan();
    s.clock.skip(LEASE_MS);
    expect(await s.run({ publishOnly: true })).toMatchObject({ kind: "rest", acted: false });
    expect([s.asked(), s.subjects("resume")]).toEqual([[], []]);
  });
});

describe("a runner that is overtaken", () => {
  const overtaken = (rival, options = {}) =>
    plan(
      (s) => ({
        security: meanwhile(() => {
          s.play();
          return rival(s);
        }),
      }),
      options,
    );

  test("after its lease ran out commits no step more", async () => {
    const s = await overtaken((s) => {
      s.clock.skip(2 * STEP_DEADLINE_MS);
      return s.run();
    });
    expect(s.merged()).toBe(true);
    expect([s.subjects("security").length, s.subjects("failure").length]).toEqual([1, 0]);
  });

  test("records what its lost step cost, and nothing else", async () => {
    const s = await overtaken((s) => s.run({ takeOver: () => true }), { config: "merge: manual" });
    expect(s.subjects().slice(-2)).toEqual(["audit: PASS", "spend: work that was overtaken"]);
    expect(s.commitOf("spend").changed).toEqual(["reasoning.log", "status.yaml"]);
    expect(s.recordedUsd()).toBe(s.billedUsd());
  });

  test("by one that is still at work gives way, though it may take over itself", async () => {
    const s = unplanned();
    const rival = () =>
      new Promise((working) => {
        s.play({ draft: () => new Promise(working) });
        void s.run({ takeOver: () => true });
      });
    s.play({ security: meanwhile(rival) });
    expect(await s.run({ takeOver: () => true })).toMatchObject({ kind: "busy" });
    expect(s.state().lease.runner).toBe("runner-2");
  });
});
