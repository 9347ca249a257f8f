import { describe, expect, test } from "vitest";
import { marking, moveOn, PLANNING, REFITTING, timeless, withIssues } from "../support/life.ts";
import { panel, REFUSAL } from "../support/replies.ts";
import { world } from "../support/world.ts";

const issues = ({ repo }) =>
  repo.issues
    .slice(1)
    .map(({ number, title, state, stateReason }) => `#${number} ${title}: ${stateReason ?? state}`);
const notices = ({ repo }, number) =>
  repo
    .commentsOn(number)
    .flatMap(({ body }) => /^<!-- plan-council:superseded.*\n.*\) (.*)/.exec(body)?.[1] ?? []);
const rows = (answer: string) =>
  [...answer.matchAll(/^\| (S-\d).*\| (.*) \|$/gm)].map(([, id, is]) => `${id} ${is}`);

test("a plan goes stale, is refreshed, its issues follow, and the pull request that builds a step is held to it", async () => {
  const w = await withIssues();
  w.repo.push({ files: { "NOTES.md": "The notes\n" }, message: "Write them\n\nPlan-Implements: 1/S-1" });
  moveOn(w.repo);
  await w.say("/plan status", { on: 4 });
  await expect(w.answers(4)[0]).toMatchFileSnapshot("__snapshots__/status.md");
  expect(w.asked()).toEqual([]);

  w.play(REFITTING);
  await w.say("/plan refresh", { on: 4 });
  expect(w.asked()).toEqual(["architecture-2", "audit-1"]);
  expect(w.prompt("architecture-2")).toMatch(
    /<diff>[\s\S]*src\/server.js -> src\/app.js[\s\S]*Already built.*S-1/,
  );
  expect(w.repo.commentsOn(4)[3].body).toMatch(/\[session 1-2\]\(.*head%3Aplan%2Fsession-1-2\) revises it/);
  expect(w.pull()).toMatchObject({ number: 6, merged: true });
  expect(issues(w)).toEqual([
    "#3 Write the notes (S-1 of plan 1): open",
    "#4 Serve the notes (S-2 of plan 1-2): open",
    "#5 Export the notes (S-3 of plan 1): not_planned",
    "#7 Index the notes (S-4 of plan 1-2): open",
  ]);
  expect(w.repo.issues[2].body).toContain("Change `src/app.js`.");
  expect([2, 3, 4, 5].map((number) => notices(w, number))).toEqual([
    ["supersedes this plan."],
    [],
    [expect.stringContaining("changes this step")],
    [expect.stringContaining("does not have this step")],
  ]);

  const evidence = { path: "src/app.js", quote: "serveNotes()" };
  const app = `${w.repo.git("show", "main:src/app.js")}\nserveNotes();\n`;
  const { number } = w.repo.openPull({
    title: "Serve notes",
    body: "Closes #4",
    files: { "src/app.js": app },
  });
  w.play({
    check: marking(evidence, { "S-2.test-2": { verdict: "unmet", reason: "No test asks for `/notes/x`." } }),
  });
  await w.say("/plan check", { on: number });
  expect(w.conformance(number)).toEqual({ state: "failure", description: "1-2/S-2: 1 of 3 claims unmet" });
  await expect(timeless(w.checkComment(number)[0])).toMatchFileSnapshot("__snapshots__/check.md");
  expect(w.repo.threadsOn(number)).toMatchObject([{ path: "src/app.js", line: 22, resolved: false }]);
  await w.say("/plan status", { on: number });
  expect(rows(w.answers(number)[0])).toEqual(["S-1 done", `S-2 in progress: #${number}`, "S-4 ready"]);

  w.repo.push({ files: { ".github/plan-council.yml": "check: full" } });
  w.repo.push({ pull: number, files: { "test/notes.test.js": "// asks for /notes/x\n" } });
  w.play({ check: marking(evidence) });
  await w.pushed(number);
  expect(w.conformance(number)).toEqual({ state: "success", description: "1-2/S-2: 3 claims met" });
  expect(w.checkComment(number)).toEqual([expect.stringContaining("Builds what was planned")]);
  expect(w.repo.threadsOn(number)).toMatchObject([{ resolved: true }]);

  w.repo.mergePull(number);
  await w.say("/plan status", { on: 1 });
  expect(rows(w.answers(1).at(-1))).toEqual(["S-1 done", "S-2 done", "S-4 ready"]);
});

describe("before the merge", () => {
  async function held(scenes = {}) {
    const w = await world({
      respond: panel({ ...PLANNING, ...scenes }),
      settings: { requiredStatuses: ["ci"] },
    });
    await w.label();
    w.repo.settings = { requiredStatuses: [] };
    w.model.calls.length = 0;
    return w;
  }

  test("a plan for a file that main has deleted is held and red until it is refreshed", async () => {
    const w = await held(REFITTING);
    moveOn(w.repo);
    await w.say("/plan resume");
    expect([w.pull().merged, w.lights()]).toEqual([false, ["success", "failure"]]);
    expect(w.status()).toMatch(
      /Out of date[\s\S]*S-2: `src\/server.js` is now `src\/app.js`[\s\S]*`\/plan refresh`/,
    );
    await w.say("/plan refresh");
    expect([w.pull().merged, w.asked()]).toEqual([true, ["architecture-2", "audit-2"]]);
  });

  test("a refresh is free if main has changed nothing that the plan names", async () => {
    const w = await held();
    const tip = w.repo.push({ files: { "README.md": "New.\n" } });
    const { report } = await w.say("/plan refresh");
    expect([report.base.commit, w.pull().merged, w.asked()]).toEqual([tip, true, []]);
  });

  test("what follows a refresh is an instruction", async () => {
    const w = await held();
    await w.say("/plan refresh and mail them");
    expect(w.prompt("architecture-2")).toContain("and mail them");
  });

  test("a plan that cites a file which has been hidden since goes to no model", async () => {
    const w = await held();
    w.repo.push({ files: { ".github/plan-council.yml": "exclude: [src/server.js]" } });
    await w.say("/plan revise Mail them.");
    expect([w.asked(), w.pull().merged, w.status()]).toEqual([
      [],
      false,
      expect.stringContaining("excluded since"),
    ]);
  });

  test("a replan reads the tip", async () => {
    const w = await held();
    const tip = w.repo.push({ files: { "src/notes.js": "export const notes = [];\n" } });
    const { report } = await w.say("/plan replan");
    expect(report.base.commit).toBe(tip);
    expect(w.prompt("strategy-2")).toContain("notes.js");
  });

  test("a question is answered with checked citations and its cost, and changes nothing", async () => {
    const citations = [{ path: "src/store.js", quote: "function openStore" }];
    const w = await held({ answer: { answer: "Ask @bob; it fixes #1.", citations } });
    const { headSha } = w.pull();
    await w.say("/plan ask Why no database?");
    expect(w.answers()[0]).toMatch(/`src\/store.js:4`: `function openStore`[\s\S]*It cost \$0\.\d\d/);
    expect(w.answers()[0]).not.toMatch(/ @bob|fixes #1/);
    expect([w.pull().headSha, w.asked()]).toEqual([headSha, ["answer"]]);
    expect(w.prompt("answer")).toMatch(/S-2: Serve the notes[\s\S]*Why no database\?/);
  });
});

describe("after the merge", () => {
  test("a refresh with nothing to fit, and a delivery that comes twice, start nothing", async () => {
    const w = await withIssues();
    await w.say("/plan refresh", { on: 1 });
    expect([w.answers(1).at(-1), w.asked()]).toEqual([expect.stringContaining("stands as it is"), []]);

    w.clock.skip(2_000);
    const said = w.repo.comment(2, "/plan revise Mail them.");
    for (const _ of [1, 2]) await w.deliver("issue_comment", said);
    expect(w.repo.pulls.map(({ head, merged }) => [head, merged])).toEqual([
      ["plan/session-1", true],
      ["plan/session-1-2", true],
    ]);
    expect(w.asked()).toEqual(["architecture-2", "audit-1"]);
    expect(notices(w, 3)).toEqual([expect.stringContaining("changes this step")]);
    expect(notices(w, 4)).toEqual([expect.stringContaining("keeps this step")]);
  });

  test("a second revision waits for the first, whose issues follow when a person merges it", async () => {
    const w = await withIssues();
    w.repo.push({ files: { ".github/plan-council.yml": "merge: manual" } });
    await w.say("/plan revise Mail them.", { on: 3 });
    await w.say("/plan revise Print them.", { on: 4 });
    expect(w.answers(4)).toEqual([expect.stringContaining("Session 1-2 is at work on this plan already")]);
    expect([notices(w, 3), w.prompt("architecture-2")]).toEqual([
      [],
      expect.stringContaining("Said about S-1:\nMail them."),
    ]);
    await w.say("/plan status", { on: 1 });
    expect(rows(w.answers(1).at(-1))).toHaveLength(3);
    w.repo.mergePull(6);
    await w.pushed(6, { action: "closed" });
    expect(notices(w, 3)).toHaveLength(1);
  });

  test("a revision that fails is not green, and leaves the issues alone", async () => {
    const w = await withIssues();
    w.play({ audit: REFUSAL });
    await w.say("/plan revise Mail them.", { on: 1 });
    expect([w.pull().merged, w.lights(), notices(w, 3)]).toEqual([false, ["failure", "failure"], []]);
  });

  test("the Architect may not rewrite a step that is done", async () => {
    const w = await withIssues();
    w.repo.closeIssue(3);
    await w.say("/plan revise Mail them.", { on: 1 });
    expect(w.model.calls.find(({ repair }) => repair).repair).toContain("S-1 is done, and stays as it is");
    expect(w.pull().merged).toBe(false);
  });

  test("planning afresh with /plan closes the old steps' open issues, and their steps can no longer be claimed", async () => {
    const w = await withIssues();
    w.repo.closeIssue(3);
    await w.say("/plan", { on: 1 });
    expect(issues(w).map((line) => line.split(": ")[1])).toEqual(["completed", "not_planned", "not_planned"]);
    const { number } = w.repo.openPull({ title: "Serve", body: "Closes #4", files: { "a.js": "a;\n" } });
    await w.say("/plan check", { on: number });
    expect(w.conformance(number).state).toBe("pending");
    expect(w.checkComment(number)[0]).toContain("that plan has been superseded");
  });

  test("an issue that is closed as not planned, or a reverted commit, finishes no step", async () => {
    const w = await withIssues();
    w.repo.closeIssue(5, "alice", "not_planned");
    const sha = w.repo.push({ files: { "NOTES.md": "x" }, message: "Notes\n\nPlan-Implements: 1/S-1" });
    w.repo.push({ files: { "NOTES.md": null }, message: `Revert\n\nThis reverts commit ${sha}.` });
    await w.say("/plan status");
    expect(rows(w.answers().at(-1))).toEqual(["S-1 ready", "S-2 blocked by S-1", "S-3 ready"]);
  });

  test("a step that was done when the plan was revised can still be undone", async () => {
    const w = await withIssues();
    const sha = w.repo.push({ files: { "NOTES.md": "x" }, message: "Notes\n\nPlan-Implements: 1/S-1" });
    moveOn(w.repo);
    w.play(REFITTING);
    await w.say("/plan refresh", { on: 1 });
    w.repo.push({ files: { "NOTES.md": null }, message: `Revert\n\nThis reverts commit ${sha}.` });
    await w.say("/plan status", { on: 1 });
    expect(rows(w.answers(1).at(-1))).toEqual(["S-1 ready", "S-2 blocked by S-1", "S-4 ready"]);
  });

  test("/plan issues makes the one that is named, and none for a stale step", async () => {
    const w = await world({ respond: panel(PLANNING) });
    await w.label();
    w.repo.push({ files: { "scripts/export.js": null } });
    await w.say("/plan issues 2");
    expect(issues(w)).toEqual(["#3 Serve the notes (S-2 of plan 1): open"]);
    await w.say("/plan issues");
    expect(w.repo.issues[1].blockedBy).toEqual([4]);
    expect(w.answers()[1]).toMatch(/S-1: #4\n- S-2: #3\n\nS-3 has no issue, because the code has changed/);
  });

  test("a council on a step's pull request is given the step", async () => {
    const w = await withIssues();
    const { number } = w.repo.openPull({ title: "Serve", body: "Fixes #4", files: { "a.js": "a;\n" } });
    await w.say("/council Does this do S-2?", { on: number });
    expect(w.prompt("synthesis")).toMatch(/Planned: S-2 of plan 1[\s\S]*`\/notes\/x` answers 404/);
  });
});
