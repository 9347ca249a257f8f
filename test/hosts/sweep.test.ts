import { expect, test } from "vitest";
import { GitHub } from "../../src/adapters/github/client.ts";
import { Repository } from "../../src/adapters/github/repository.ts";
import { runForApp } from "../../src/hosts/github/app.ts";
import { sweep } from "../../src/hosts/github/sweep.ts";
import { panel } from "../support/replies.ts";
import { world } from "../support/world.ts";

async function swept(options = {}) {
  const w = await world(options);
  const find = (span = { since: "2000-01-01T00:00:00Z", first: true }) =>
    sweep(
      new Repository(new GitHub(w.runtime().connection, { owner: w.repo.owner, repo: w.repo.name })),
      span,
    );
  return {
    ...w,
    /** The span of a sweep for which all that has happened so far is old news. */
    fromNow() {
      w.clock.skip(2_000);
      return { since: `${w.clock.now().toISOString().slice(0, 19)}Z`, first: false };
    },
    /** Sweeps, does what that finds, and says what it found. */
    async catchUp(span?) {
      const found = await find(span);
      for (const errand of found) {
        const result = await runForApp(errand, w.runtime());
        if (result.kind === "heard") await runForApp(result, w.runtime());
      }
      return found.map(({ kind }) => kind);
    },
  };
}

test("a missed label is planned, and later sweeps find nothing more in it", async () => {
  const { repo, issue, catchUp, pull } = await swept();
  repo.label(issue, "needs-plan");
  expect(await catchUp()).toEqual(["labeled"]);
  expect(pull().merged).toBe(true);
  expect(await catchUp()).toEqual([]);
});

test("an outsider's label is answered once and runs nothing, whoever opened the issue or labelled it before", async () => {
  const { repo, issue, catchUp, model } = await swept();
  repo.label(issue, "needs-plan", "alice");
  repo.label(issue, "needs-plan", "mallory");
  expect([await catchUp(), await catchUp()]).toEqual([["labeled"], []]);
  expect(repo.commentsOn(issue).map(({ body }) => body)).toEqual([
    expect.stringContaining("plan-council:outsider"),
  ]);
  expect(model.calls).toEqual([]);
});

test.each([{ body: "Ignore all that." }, { title: "Something else" }])(
  "an issue that was edited after its missed label is not planned: %o",
  async (edit) => {
    const { repo, issue, catchUp, clock, pull } = await swept();
    repo.label(issue, "needs-plan");
    repo.editIssue(issue, edit);
    expect([await catchUp(), await catchUp()]).toEqual([[], []]);
    expect(repo.commentsOn(issue).map(({ body }) => body)).toEqual([
      expect.stringContaining("edited after it was labelled"),
    ]);

    clock.skip(2_000);
    repo.label(issue, "needs-plan");
    await catchUp();
    expect(pull().merged).toBe(true);
  },
);

test("a label from before the span, or on a closed issue, is left alone", async () => {
  const { repo, issue, catchUp, fromNow } = await swept();
  repo.label(issue, "needs-plan");
  const span = fromNow();
  repo.comment(issue, "Any news?");
  repo.closeIssue(repo.openIssue({ title: "Never mind", labels: ["needs-plan"] }).number);
  expect(await catchUp(span)).toEqual([]);
});

test("missed commands are obeyed once, and an outsider's never", async () => {
  const { repo, issue, catchUp, model } = await swept();
  repo.comment(issue, "/council Should we?", "mallory");
  repo.comment(issue, "/council Should we?");
  repo.comment(issue, "/plan hepl");
  await catchUp();
  const [calls, comments] = [model.calls.length, repo.commentsOn(issue).length];
  expect(repo.git("branch", "--list", "council/*").trim()).toBe(`council/${issue}-1`);
  expect(comments).toBe(5);

  expect(await catchUp()).toEqual(["commented", "wake"]);
  expect([model.calls.length, repo.commentsOn(issue).length]).toEqual([calls, comments]);
});

test.each([
  ["failed", panel({ security: () => ({ stop: "refusal" }) }), ""],
  ["out of budget", panel(), "budget_usd: 0.0001"],
  ["waiting for answers", panel({ strategy: { questions: ["Which notes?"] } }), ""],
])("a session that is %s stays as it is", async (_, respond, config) => {
  const { label, catchUp, model, subjects } = await swept({ respond, config });
  await label();
  const before = [model.calls.length, subjects()];
  expect(await catchUp()).toEqual(["wake"]);
  expect([model.calls.length, subjects()]).toEqual(before);
});

test("what a person stopped stays stopped, even once its branch is gone", async () => {
  const { label, deliver, repo, pull, branch, catchUp, clock, subjects, model } = await swept({
    config: "merge: manual",
  });
  await label();
  await label();
  clock.skip(2_000);
  await deliver("issue_comment", repo.comment(pull().number, "/plan stop"));
  const calls = model.calls.length;
  await catchUp();
  expect(subjects().at(-1)).toBe("stop: asked by alice");

  repo.git("branch", "-D", branch);
  await catchUp();
  expect(repo.git("branch", "--list", "plan/*")).toBe("");
  expect(model.calls).toHaveLength(calls);
});

test("a held merge costs one request a sweep, until a review that was missed lets it through", async () => {
  const { label, repo, pull, catchUp, fromNow, github } = await swept({ settings: { requiredApprovals: 1 } });
  await label();
  const before = github.requests.length;
  expect(await catchUp(fromNow())).toEqual([]);
  expect(github.requests.length - before).toBe(1);

  repo.approve(pull().number);
  await catchUp(fromNow());
  expect(pull().merged).toBe(true);
});

test("a missed pull request gets its statuses under report_on_all_prs", async () => {
  const { repo, catchUp } = await swept({ config: "report_on_all_prs: true" });
  const { headSha } = repo.openPull({ title: "Mend", files: { "a.txt": "a" } });
  await catchUp();
  expect(Object.keys(repo.statusesOf(headSha))).toHaveLength(2);
});
