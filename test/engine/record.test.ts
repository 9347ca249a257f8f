import { describe, expect, test } from "vitest";
import { route } from "../../src/protocols/planning/route.ts";
import { before, plan, titled, unplanned } from "../support/memory/index.ts";
import { BLOCKED, FAILING, meanwhile } from "../support/replies.ts";

describe("a step's commit", () => {
  test("gives its rationale, and trailers that say who wrote it", async () => {
    const s = await plan({}, { config: "models: { specialist: claude-haiku-5-5 }" });
    expect(s.commitOf("review-1/testing").body.split("\n")).toEqual([
      ...["The rationale of review-1/testing.", "", "[skip ci]", ""],
      ...["Plan-Session: 1", "Plan-Step: review-1/testing", "Plan-Persona: testing", "Plan-Round: 1"],
      "Plan-Model: claude-haiku-5-5",
    ]);
  });

  test("skips CI, unless the session rests on it", async () => {
    const s = await plan();
    const checked = s.branch.history.filter(({ body }) => !body.includes("[skip ci]"));
    expect(checked.map(({ step }) => step)).toEqual(["audit-1"]);
  });

  test("has a subject of at most 72 characters, cut between whole ones", async () => {
    const s = await plan({}, { request: { title: "🚀".repeat(100) } });
    expect(s.subjects()[0]).toBe(`brief: ${"🚀".repeat(64)}…`);
  });

  test("only ever adds to the reasoning log", async () => {
    const logs = (await plan()).branch.history.map(({ files }) => files.get("reasoning.log"));
    for (const [index, log] of logs.slice(1).entries()) {
      expect(log.startsWith(logs[index])).toBe(true);
      expect(log.slice(logs[index].length).match(/^\[Persona-/gm)).toHaveLength(1);
    }
  });

  test("holds no secret and no path of this machine, whatever the model wrote", async () => {
    const [secret, root] = ["hunter2-is-the-password", "/home/alice/notes"];
    const leak = `Use ${secret} in ${root}/a.js.`;
    const s = await plan(
      { strategy: { rationale: leak, intent: leak } },
      { secrets: [secret], roots: [root] },
    );
    const everything = JSON.stringify(s.branch.history.map(({ files, body }) => [...files, body]));
    expect(everything).not.toMatch(/hunter2|\/home\/alice/);
    expect(s.state().strategy.intent).toContain("<PROJECT_ROOT>/a.js");
  });

  test("touches only the files that the route gives its step, through a deadlock and a REPLAN", async () => {
    const scenes = { ...BLOCKED, "audit-1": { ...FAILING, verdict: "REPLAN" } };
    const s = await plan(scenes, { config: "max_rounds: 2" });
    expect(s.asked()).toEqual(expect.arrayContaining(["council-synthesis", "strategy-2"]));
    for (const { step, changed, files } of s.branch.history.slice(1)) {
      const own = ["reasoning.log", "status.yaml", ...route.filesOf(step)];
      const allowed = (name: string) => (files.has(name) ? own.includes(name) : route.mayDelete(step, name));
      expect(
        changed.filter((name) => !allowed(name)),
        step,
      ).toEqual([]);
    }
  });

  test("comes in the panel's order, whoever finished first", async () => {
    const s = await plan({ "draft/backend": meanwhile(() => new Promise(setImmediate)) });
    expect(s.subjects()).toEqual((await plan()).subjects());
  });
});

describe("when a person has moved the branch", () => {
  test("a finished step goes on top of their commit, and is not asked for again", async () => {
    const s = unplanned();
    before(s.branch, "commit", () => s.branch.push({ "notes.md": "Mine.\n" }), titled("security"));
    await s.run();
    expect(s.commitOf("security-1").files.get("notes.md")).toBe("Mine.\n");
    expect(s.asked("security")).toHaveLength(1);
  });

  test("their edit outlasts the steps that land on it, and is taken up once", async () => {
    const s = await plan((s) => ({
      "draft/backend": meanwhile(() => s.branch.push({ "notes.md": "Mine." })),
    }));
    expect(s.state()).toMatchObject({ edits: [], instructions: [{ source: "edit", by: "alice" }] });
    expect(s.prompt("architecture-1")).toContain("+Mine.");
  });

  test.each([
    ["damaged", (text) => text.replace("phase: security", "phase: [oops"), /status\.yaml.*damaged/],
    ["of the wrong shape", (text) => text.replace("phase: security", "phase: done"), /damaged: state\.phase/],
    ["of a newer format", (text) => text.replace("format: 2", "format: 3"), /format 3.*Upgrade/],
    ["full of aliases", (text) => `${text}a: &a [1]\nb: *a\n`, /damaged.*[aA]lias/],
    ["gone", () => null, /damaged: it is missing/],
  ])("a status.yaml that is %s is refused by name and never overwritten", async (_, spoil, message) => {
    const s = unplanned();
    let head = "";
    s.play({
      security: meanwhile(() => (head = s.branch.push({ "status.yaml": spoil(s.file("status.yaml")) }))),
    });
    await expect(s.run()).rejects.toThrow(message);
    await expect(s.run()).rejects.toThrow(message);
    expect(s.branch.head()).toBe(head);
  });

  test("a branch that they deleted is not made again by the step that was running", async () => {
    const s = unplanned();
    s.play({ security: meanwhile(() => s.branch.history.splice(0)) });
    await expect(s.run()).rejects.toThrow("has no branch any more");
    expect(s.branch.history).toEqual([]);
  });
});

describe("when the commit of a finished step is refused", () => {
  test("for a while, it is sent again, and nothing is paid for twice", async () => {
    const s = unplanned();
    let refusals = 3;
    s.branch.refuses = ({ subject }) => subject.startsWith("draft") && refusals-- > 0;
    await s.run();
    expect(s.merged()).toBe(true);
    expect(s.clock.waits).toEqual([1_000, 3_000, 9_000]);
    expect(s.asked()).toEqual([...new Set(s.asked())]);
  });

  test("and only that one, its cost and its peer's work are recorded", async () => {
    const s = unplanned();
    s.branch.refuses = titled("draft(backend)");
    await s.run();
    expect(s.subjects().slice(-2)).toEqual(["draft(testing): 1 step; Write notes", "failure: draft/backend"]);
    expect(s.recordedUsd()).toBe(s.billedUsd());
  });

  test("and every other, the forum keeps the cost, and a resume need not wait for the lease", async () => {
    const s = unplanned();
    s.branch.refuses = () => s.asked("draft").length > 0;
    await expect(s.run()).rejects.toThrow("The commit was refused.");
    expect(s.comment()).toMatch(/^### Failed[\s\S]*\$0\.04 of \$10\.00/);

    s.branch.refuses = () => false;
    await s.say("/plan resume");
    expect(s.merged()).toBe(true);
    expect([s.recordedUsd(), s.forum.unrecorded]).toEqual([s.billedUsd(), []]);
  });

  test("and the forum fails too, the error says how much was lost", async () => {
    const s = unplanned();
    s.branch.refuses = () => s.asked().length > 0;
    s.forum.publish = () => Promise.reject(new Error("Down."));
    await expect(s.run()).rejects.toThrow("$0.01 was spent, and could be recorded nowhere.");
  });
});
