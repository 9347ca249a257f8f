import { describe, expect, test } from "vitest";
import { until } from "../support/app.ts";
import { appWorld } from "../support/app-world.ts";
import { drafting, NETWORK, Q1, step } from "../support/drafts.ts";
import { panel, REDESIGN } from "../support/replies.ts";
import { world } from "../support/world.ts";

const SCENES = {
  draft: drafting({
    summary: "Add notes.",
    notDoing: ["Search."],
    choices: [Q1],
    steps: [
      step("S-1", "Write the notes", { covers: [] }),
      step("S-3", "Index the notes", { covers: [], dependsOn: ["S-1"] }),
      step("S-2", "Serve the notes", {
        details: "Add `GET /notes`, and tell @alice that it fixes #1.",
        files: [{ path: "src/server.js", action: "change" }],
        traps: [{ fact: "The store is opened once.", path: "src/store.js", quote: "function openStore" }],
        dependsOn: ["S-1", "S-3"],
        permissions: NETWORK,
      }),
    ],
  }),
};

async function merged(options = {}) {
  const w = await world({ respond: panel(SCENES), ...options });
  await w.label();
  await w.deliver("pull_request_review", w.repo.review(2, "", "alice", "APPROVE"));
  return w;
}

const filed = ({ repo }) =>
  repo.issues.slice(1).map(({ number, title, labels, blockedBy }) => ({ number, title, labels, blockedBy }));
const FILED = [
  { number: 3, title: "Write the notes (S-1 of plan 1)", labels: [], blockedBy: [] },
  { number: 4, title: "Index the notes (S-3 of plan 1)", labels: [], blockedBy: [3] },
  { number: 5, title: "Serve the notes (S-2 of plan 1)", labels: [], blockedBy: [3, 4] },
];

describe("/plan issues", () => {
  test("makes a linked sub-issue of each step, which stands alone, and makes none twice", async () => {
    const w = await merged({ settings: { deleteBranchOnMerge: true } });
    const calls = w.model.calls.length;
    await Promise.all([w.say("/plan issues"), w.say("/plan issues", { on: 1 })]);
    w.repo.closeIssue(3);
    await w.say("/plan issues");

    expect(filed(w)).toEqual(FILED);
    expect(w.repo.issues[0]).toMatchObject({ subIssues: [3, 4, 5], state: "open" });
    expect([...w.answers(1), ...w.answers(2)]).toEqual(
      Array(3).fill("Each step of plan 1 has its issue:\n\n- S-1: #3\n- S-3: #4\n- S-2: #5\n"),
    );
    expect(w.model.calls).toHaveLength(calls);
    const { body } = w.repo.issues.at(-1);
    expect(body).toContain(`/blob/${w.pull().headSha}/.plans/session-1/master-plan.md`);
    await expect(
      body.replace(/\(http\S+\/master-plan/, "(master-plan").replace(/`\w{8}`\./, "`00000000`."),
    ).toMatchFileSnapshot("__snapshots__/step-issue.md");
  });

  test("that GitHub cuts short says to send it again, which then makes the rest of what was merged", async () => {
    const w = await merged();
    w.repo.push({ branch: w.branch, files: { [`${w.folder}/plan.json`]: "Pushed after the merge." } });
    const mend = w.github.intercept(({ operation }) =>
      operation === "issues.addBlockedByDependency" ? { status: 502, body: {} } : undefined,
    );
    await expect(w.say("/plan issues")).rejects.toThrow("502");
    expect(w.repo.commentsOn(2).at(-1).body).toContain("comment `/plan issues` again");
    mend();
    w.clock.waits.length = 0;
    await w.say("/plan issues");
    expect(filed(w)).toEqual(FILED);
    expect(w.clock.waits).not.toContain(5_000);
  });

  test("on a server with no such links still makes the issues, and says so", async () => {
    const w = await merged();
    w.github.intercept(({ path }) =>
      /sub_issues|blocked_by/.test(path) ? { status: 404, body: { message: "Not Found" } } : undefined,
    );
    await w.say("/plan issues");
    expect(filed(w)).toEqual(FILED.map((issue) => ({ ...issue, blockedBy: [] })));
    expect(w.answers()).toEqual([expect.stringContaining("GitHub refused some")]);
  });
});

test("the next session says what it supersedes, hears nothing said to the last, and has issues of its own", async () => {
  const w = await world({ settings: { deleteBranchOnMerge: true } });
  await w.label();
  await w.say("/plan issues");
  w.repo.comment(1, "/plan stop");
  w.repo.settings = { requiredStatuses: ["ci"] };
  await w.label();

  expect(w.prompt("strategy-1")).toMatch(/<file name="earlier master-plan.md">\n# Write notes/);
  expect(w.status()).toContain("which supersedes that of session 1");
  expect(w.repo.git("show", "plan/session-1-2:.plans/session-1-2/master-plan.md")).toContain(
    "This plan supersedes [session 1](../session-1/master-plan.md).",
  );
  await w.say("/plan revise too late", { on: 2 });
  expect(w.answers(2).at(-1)).toContain("Session 1-2 is at work on this plan already");

  w.repo.settings = { requiredStatuses: [] };
  await w.say("/plan revise mail them", { on: 1 });
  expect(w.subjects("main").filter((subject) => /^(instruction|stop)/.test(subject))).toHaveLength(1);
  await w.say("/plan issues", { on: 1 });
  expect(filed(w).map(({ title }) => title)).toEqual([
    "Write the notes (S-1 of plan 1)",
    "Write the notes (S-1 of plan 1-2)",
  ]);
});

test("through the App, a plan is revised, merged by hand, and turned into issues", async () => {
  const w = await appWorld({ respond: panel(SCENES), config: "merge: manual" });
  const server = await w.start();
  await server.deliver("issues", w.label());
  await until("the plan is ready", () => w.pull()?.draft === false);
  await server.deliver("issue_comment", w.repo.comment(2, "/plan revise mail them"));
  await until("it is ready again", () =>
    /Waiting for a decision[\s\S]*I-1/.test(w.repo.commentsOn(2)[0].body),
  );
  expect(w.asked().slice(-2)).toEqual(REDESIGN);

  w.repo.mergePull(2);
  await server.deliver("issue_comment", w.repo.comment(1, "/plan issues"));
  await until("the issues are listed", () => w.repo.commentsOn(1).at(-1).body.includes("Each step"));
  expect(filed(w)).toEqual(FILED);
  expect(server.errors()).toEqual([]);
});
