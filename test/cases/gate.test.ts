import { describe, expect, test } from "vitest";
import { cli } from "../support/doors.ts";
import { drafting, Q1, replacing } from "../support/drafts.ts";
import { DEMO_REPO, panel, toolsThen } from "../support/replies.ts";
import { makeRepo } from "../support/repos.ts";
import { workflow } from "../support/workflow.ts";
import { standInModel } from "../support/world.ts";

const CONFIG = ".github/plan-council.yml";
const CHOOSING = { draft: drafting({ choices: [Q1] }) };

/** A session during whose audit, and so just before its merge, something happens. */
async function duringAudit(happen: (w) => void, { before = (_w) => {}, ...options } = {}) {
  const w = await workflow(options);
  before(w);
  w.model.respond = panel({ "audit-1": () => void happen(w) });
  await w.label();
  expect(w.pull().merged).toBe(false);
  return w;
}

describe("the merge is held", () => {
  test("by a maintainer's request for changes, until it is dismissed", async () => {
    const w = await duringAudit(({ repo }) => {
      repo.review(2, "This is the wrong layer.", "alice", "REQUEST_CHANGES");
      repo.review(2, "Also, a typo.");
    });
    expect(w.next()).toContain("`alice` requested changes");
    w.repo.review(2, "No.", "mallory", "REQUEST_CHANGES");
    w.repo.reviewsOn(2).find(({ state }) => state === "CHANGES_REQUESTED").state = "DISMISSED";
    await w.deliver("pull_request_review", w.repo.pullEvent(2, "dismissed"));
    expect(w.pull().merged).toBe(true);
  });

  test("while the pull request goes to another base, and both are named", async () => {
    const w = await duringAudit(({ repo }) => {
      repo.git("branch", "release", "main");
      repo.retarget(2, "release");
    });
    expect(w.next()).toMatch(/`main`.*`release`/);
    expect(w.lights()).toEqual(["failure", "failure"]);
    w.repo.retarget(2, "main");
    await w.say("/plan resume");
    expect(w.pull()).toMatchObject({ merged: true, base: "main" });
  });

  /** Commits a secret and its removal, which leaves the files as they were. */
  const leak = ({ repo }) =>
    [{ "key.txt": "hunter2" }, { "key.txt": null }].map((files) => repo.push({ files }))[0];
  const purge = ({ repo }) => repo.git("branch", "--force", "main", "main~2");

  test("for good once the base is rewritten, and a new label plans afresh without the purged commits", async () => {
    let purged = "";
    const w = await duringAudit(purge, {
      before: (w) => {
        purged = leak(w);
      },
    });
    expect(w.next()).toContain("The history of `main` has been rewritten");
    expect(w.lights()).toEqual(["failure", "failure"]);

    w.model.respond = panel();
    expect((await w.label()).outputs.session).toBe("1-2");
    expect(w.pull()).toMatchObject({ head: "plan/session-1-2", merged: true });
    expect(w.repo.git("rev-list", "main")).not.toContain(purged);
  });

  test("when the branch took in commits from its base that were purged since", async () => {
    const w = await duringAudit((w) => {
      leak(w);
      const who = ["-c", "user.name=alice", "-c", "user.email=alice@example.com"];
      const updated = w.repo.git(
        ...who,
        "commit-tree",
        "-p",
        w.branch,
        "-p",
        "main",
        "-m",
        "Update",
        `${w.branch}^{tree}`,
      );
      w.repo.git("branch", "--force", w.branch, updated);
      purge(w);
    });
    expect(w.next()).toContain("The history of `main` has been rewritten");
  });

  test("by a stop that is the 101st comment of a thread", async () => {
    const w = await duringAudit(({ repo, remark }) => {
      const { id } = remark("First.", "mallory");
      for (let nth = 2; nth <= 100; nth++) repo.reply({ number: 2, to: id, body: "+1", by: "mallory" });
      repo.reply({ number: 2, to: id, body: "/plan stop" });
    });
    expect(w.subjects().at(-1)).toBe("stop: asked by alice");
  });

  test("by a mistyped command, until the next one", async () => {
    const w = await workflow();
    w.model.respond = panel({
      "audit-1": async () => void (await w.say("/plan revize Date the notes.")),
      "architecture-2": { edits: [replacing("Describe the change.", "Date each note.")] },
    });
    await w.label();
    expect(w.answers()).toEqual([expect.stringContaining("Did you mean `/plan revise`?")]);
    expect(w.pull().merged).toBe(false);
    expect(w.next()).toContain("the last command from `alice` could not be followed");
    await w.say("/plan revise Date the notes.");
    expect(w.pull().merged).toBe(true);
    expect(w.file("master-plan.md", "main")).toContain("Date each note.");
  });

  test("by an issue that was closed meanwhile, until it is reopened", async () => {
    const w = await duringAudit(({ repo }) => repo.closeIssue(1));
    expect(w.next()).toContain("the issue has been closed");
    w.repo.reopenIssue(1);
    await w.say("/plan resume");
    expect(w.pull().merged).toBe(true);
  });

  test.each([
    ["merge: manual", "merge this pull request"],
    ["merge: manaul", "the config says who merges and cannot be read"],
  ])("by %j pushed meanwhile", async (config, advice) => {
    const w = await duringAudit(({ repo }) => repo.push({ files: { [CONFIG]: config } }));
    expect(w.next()).toContain(advice);
  });

  test("by an unlisted bot's reformatting, which instructs nobody", async () => {
    const w = await duringAudit(({ repo, branch, folder, file }) =>
      repo.push({
        branch,
        by: "pre-commit-ci[bot]",
        files: { [`${folder}/01_strategy.md`]: file("01_strategy.md").replaceAll("\n- ", "\n* ") },
      }),
    );
    expect(w.subjects().join()).not.toContain("instruction");
    expect(w.lights()).toEqual(["success", "failure"]);
    expect(w.next()).toMatch(/They are no instruction.*`\/plan revise <text>`/);
    await w.say("/plan revise Write it again.");
    expect(w.prompt("architecture-2")).not.toContain("diff --git");
    expect(w.pull().merged).toBe(true);
  });
});

describe("a plan with an open choice", () => {
  async function waiting() {
    const w = await workflow({ respond: panel(CHOOSING) });
    expect((await w.label()).outputs.verdict).toBe("PASS");
    expect(w.pull()).toMatchObject({ merged: false, draft: false });
    w.model.calls.length = 0;
    return w;
  }

  test("merges on a maintainer's approval, and not on an outsider's", async () => {
    const w = await waiting();
    await w.deliver("pull_request_review", w.repo.review(2, "", "mallory", "APPROVE"));
    expect(w.pull().merged).toBe(false);
    await w.deliver("pull_request_review", w.repo.review(2, "", "alice", "APPROVE"));
    expect(w.repo.git("log", "-1", "--format=%b", "main")).toContain(
      "Approved by alice, which takes the plan's answer to Q-1.",
    );
    expect(w.asked()).toEqual([]);
  });

  test("is not merged by an approval that names another option", async () => {
    const w = await waiting();
    await w.deliver("pull_request_review", w.repo.review(2, "Fine, with Q-1: B.", "alice", "APPROVE"));
    expect(w.pull().merged).toBe(false);
    await w.deliver("pull_request_review", w.repo.review(2, "A good plan.", "alice", "APPROVE"));
    expect(w.pull().merged).toBe(true);
  });

  test("is accepted in the CLI with no key, and still verifies", async () => {
    const { dir: cwd } = makeRepo(DEMO_REPO);
    const model = await standInModel(panel(CHOOSING));
    const planned = await cli(["plan", "Write notes", "--id", "a"], { cwd, model });
    expect(planned).toMatchObject({ exitCode: 0, stdout: expect.stringContaining("plan-council accept a") });
    const accepted = await cli(["accept", "a", "--json"], { cwd });
    expect(JSON.parse(accepted.stdout)).toMatchObject({
      verdict: "PASS",
      choices: [],
      hold: { kind: "manual" },
    });
    expect((await cli(["verify", "a"], { cwd })).exitCode).toBe(0);
  });
});

test("a file that is excluded in mid-session is hidden from the next step on", async () => {
  const w = await workflow();
  const read = toolsThen([{ name: "read", input: { path: "src/store.js" } }]);
  w.model.respond = panel({
    strategy: () => void w.repo.push({ files: { [CONFIG]: "exclude: [src/store.js]" } }),
    security: read,
  });
  await w.label();
  const [before, ...after] = w.model.calls.map(({ body }) => JSON.stringify(body));
  expect(before).toContain("function openStore");
  expect(after.join()).not.toContain("function openStore");
  expect(w.pull().merged).toBe(true);
});

test("the CLI does not advise a merge that would bring back what its base has dropped", async () => {
  const repo = makeRepo(DEMO_REPO);
  repo.commit({ "key.txt": "hunter2" });
  const model = await standInModel(panel({ audit: () => void repo.git("reset", "--hard", "HEAD~") }));
  const { stdout } = await cli(["plan", "Write notes"], { cwd: repo.dir, model });
  expect(stdout).toContain("Do not merge this branch");
  expect(stdout).not.toContain("git merge");
});

test("a base whose own config cannot be read starts nothing, and says why", async () => {
  const w = await workflow({ config: "base: develop" });
  w.repo.git("branch", "develop", "main");
  w.repo.push({ branch: "develop", files: { ".github/plan-council.yml": "exclude: [" } });
  await w.label().catch(() => {});
  expect(w.asked()).toEqual([]);
  expect(w.repo.git("branch", "--list", "plan/*")).toBe("");
  expect(w.repo.commentsOn(1).at(-1).body).toContain("plan-council.yml");
});
