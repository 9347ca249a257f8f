import { describe, expect, test } from "vitest";
import { STEP_DEADLINE_MS } from "../../src/engine/lease.ts";
import { before, plan, rested, unplanned } from "../support/memory/index.ts";
import { meanwhile, REFUSAL } from "../support/replies.ts";

const stopped = () => plan((s) => ({ security: meanwhile(() => s.say("/plan stop wrong issue")) }));

describe("stop", () => {
  test("keeps the step that was running, says who and why, and lets go of the lease", async () => {
    const s = await stopped();
    expect(s.subjects().slice(-2)).toEqual([expect.stringMatching(/^security/), "stop: asked by alice"]);
    const halt = { kind: "stopped", reason: "Stopped by alice. wrong issue" };
    expect(s.state()).toMatchObject({ lease: null, halt });
  });

  test("outlasts a second stop, which is answered once, and any wake-up", async () => {
    const s = await stopped();
    await s.say("/plan stop");
    await s.run();
    expect(s.forum.answers).toEqual([expect.stringContaining("stopped already")]);
    expect(s.asked()).toEqual(["strategy-1", "security-1"]);
  });

  test("from a runner that takes the lease does not throw away the step that is paid for", async () => {
    const stop = (s) => {
      s.post("/plan stop");
      return s.run({ takeOver: () => true });
    };
    const s = await plan((s) => ({ security: meanwhile(() => stop(s)) }));
    expect(s.state()).toMatchObject({ phase: "draft", halt: { kind: "stopped" }, lease: null });
    expect(s.recordedUsd()).toBe(s.billedUsd());
  });

  test("that came with the first wake-up costs nothing", async () => {
    const s = unplanned();
    await s.run({ commands: [{ id: "cli", by: "bob", at: "2026-01-01T12:00:00Z", verb: "stop", text: "" }] });
    expect([s.subjects(), s.asked()]).toEqual([["brief: Write notes", "stop: asked by bob"], []]);
  });

  test("is lifted by an instruction, but not by one given in passing", async () => {
    const s = await stopped();
    s.post({ verb: "line", text: "Shorter.", passive: true });
    await s.run({ prompted: true });
    expect(s.state()).toMatchObject({ halt: { kind: "stopped" }, lineComments: [{ text: "Shorter." }] });
    await s.say("/plan revise mail them");
    expect(s.merged()).toBe(true);
  });
});

describe("resume", () => {
  test("goes on from the last finished step", async () => {
    const s = await stopped();
    await s.say("/plan resume");
    expect(s.merged()).toBe(true);
    expect(s.asked()).toEqual((await plan()).asked());
  });

  test("with nothing due is answered, and moves no head", async () => {
    const s = await rested();
    const head = s.branch.head();
    await s.say("/plan resume");
    expect([s.forum.answers, s.branch.head()]).toEqual([[expect.stringContaining("No step is due")], head]);
  });

  test("that was sent before a failure does not lift it", async () => {
    const s = await plan((s) => ({
      security() {
        s.post("/plan resume");
        s.clock.skip(5_000);
        return REFUSAL();
      },
    }));
    expect(s.forum.answers).toEqual([expect.stringContaining("sent before the session came to a halt")]);
    expect(s.asked("security")).toHaveLength(1);
  });

  test("and stop are obeyed in the order in which they were said, not read", async () => {
    const s = await stopped();
    s.post("/plan resume");
    s.post("/plan stop for good");
    s.forum.commands.reverse();
    await s.run();
    expect(s.state().halt.reason).toBe("Stopped by alice. for good");
  });
});

describe("a failure", () => {
  test("of one specialist keeps what its peers finished, and what it cost", async () => {
    const s = await plan({ "draft/backend": REFUSAL });
    expect(s.subjects().slice(-2)).toEqual(["draft(testing): 1 step; Write notes", "failure: draft/backend"]);
    expect(s.state().usage.specialist.calls).toBe(2);
  });

  test("of several is one commit, which gives each reason", async () => {
    const s = await plan({ draft: REFUSAL });
    expect(s.subjects("failure")).toEqual(["failure: draft/backend, draft/testing"]);
    expect(s.commitOf("failure").body).toMatch(/draft\/backend: .*refused[\s\S]*draft\/testing: .*refused/);
  });

  test("is not tried again until a person asks", async () => {
    const s = await plan({ security: REFUSAL });
    await s.run();
    expect(s.asked()).toEqual(["strategy-1", "security-1"]);
  });

  test("comes to a step that outlasts its deadline", async () => {
    const s = await plan((s) => ({ security: meanwhile(() => s.clock.skip(STEP_DEADLINE_MS)) }));
    expect(s.state().halt).toEqual({ kind: "failed", reason: "security-1: It took over 15 minutes." });
  });

  test("of the forum before any step lets go of the lease, and asks no model", async () => {
    const s = unplanned();
    before(s.forum, "open", () => Promise.reject(new Error("No pull requests here.")));
    await expect(s.run()).rejects.toThrow("No pull requests here.");
    expect(s.state()).toMatchObject({ lease: null, halt: { reason: "No pull requests here." } });
    expect(s.asked()).toEqual([]);
  });

  test("to publish progress is only a warning", async () => {
    const s = unplanned();
    before(s.forum, "publish", () => Promise.reject(new Error("Down.")));
    await s.run();
    expect(s.progress).toContainEqual({ kind: "warning", message: "Could not publish progress: Down." });
    expect(s.merged()).toBe(true);
  });

  test.each(["deleted", "rewritten"])(
    "comes of a base that is %s, and nothing more is spent",
    async (fate) => {
      const lostBase = { kind: `base-${fate}`, branch: "main" };
      const s = await plan((s) => ({
        security: meanwhile(() => Object.assign(s.forum.facts, { lostBase })),
      }));
      await s.say("/plan resume");
      expect(s.state().halt.reason).toBe(`The branch main, which this session is for, has been ${fate}.`);
      expect(s.asked()).toEqual(["strategy-1", "security-1"]);
    },
  );
});

describe("a runner that is shut down", () => {
  test("in mid-step records the cost and lets go, and the next needs no resume", async () => {
    const s = await plan((s) => ({ architecture: meanwhile(s.shutDown) }));
    expect(s.subjects().at(-1)).toBe("pause: architecture-1");
    expect(s.state()).toMatchObject({ lease: null, halt: null });
    expect(s.recordedUsd()).toBe(s.billedUsd());
    s.play();
    await s.run();
    expect(s.merged()).toBe(true);
  });

  test("between steps starts no other", async () => {
    const s = unplanned();
    before(s.branch, "commit", s.shutDown, ({ subject }) => subject.startsWith("strategy"));
    await s.run();
    expect([s.subjects().at(-1), s.asked()]).toEqual(["pause: the runner is shutting down", ["strategy-1"]]);
  });
});
