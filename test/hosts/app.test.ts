import { expect, test } from "vitest";
import { runForApp } from "../../src/hosts/github/app.ts";
import { appEventsOf } from "../../src/hosts/github/app-events.ts";
import { world } from "../support/world.ts";

async function appOn(options = {}) {
  const w = await world(options);
  async function hear(name: string, payload: object) {
    const errands = appEventsOf(name, payload);
    for (const errand of errands) await runForApp(errand, w.runtime());
    return errands.map(({ kind }) => kind);
  }
  const lightsAt = (ref: string) => Object.values(w.repo.statusesOf(ref)).map(({ state }) => state);
  return { ...w, hear, lightsAt };
}

test("a held merge finishes when the last thing that it waits for arrives, with no model call", async () => {
  const settings = { requiredApprovals: 1, requiredStatuses: ["ci"] };
  const { label, hear, repo, pull, branch, model } = await appOn({ settings });
  await label();
  const { number, headSha: sha } = pull();
  const calls = model.calls.length;

  repo.setStatus(sha, "ci", "success");
  await hear(
    "status",
    repo.event({ state: "success", context: "ci", sha, branches: [{ name: branch, commit: { sha } }] }),
  );
  expect(pull().merged).toBe(false);

  repo.approve(number);
  await hear("pull_request_review", repo.pullEvent(number, "submitted"));
  expect(pull()).toMatchObject({ merged: true, headSha: sha });
  expect(model.calls).toHaveLength(calls);
});

test("a held merge finishes when its check run does", async () => {
  const { label, hear, repo, pull, branch } = await appOn({ settings: { requiredStatuses: ["ci"] } });
  await label();
  repo.setStatus(branch, "ci", "success");
  const check_run = { conclusion: "success", check_suite: { head_branch: branch } };
  await hear("check_run", repo.event({ action: "completed", check_run }));
  expect(pull().merged).toBe(true);
});

test("a person's push to a passed plan turns its audit red, and runs no model", async () => {
  const { label, hear, repo, pull, branch, folder, lights, model } = await appOn({ config: "merge: manual" });
  await label();
  const calls = model.calls.length;
  repo.push({ branch, files: { [`${folder}/master-plan.md`]: "Something else.\n" } });
  expect(lights()).toEqual([]);

  await hear("pull_request", repo.pullEvent(pull().number, "synchronize"));
  expect(repo.statusesOf(branch)["plan-council/audit"].state).toBe("failure");
  expect(model.calls).toHaveLength(calls);
});

test("closing the pull request stops the session, and reopening it does not resume it", async () => {
  const { label, hear, repo, pull, subjects } = await appOn({ config: "merge: manual" });
  await label();
  const { number } = pull();
  repo.closePull(number);
  await hear("pull_request", repo.pullEvent(number, "closed"));
  repo.reopenPull(number);
  await hear("pull_request", repo.pullEvent(number, "reopened"));
  expect(subjects().at(-1)).toBe("stop: asked by alice");
});

test("report_on_all_prs is off unless it is asked for", async () => {
  const { hear, repo, lightsAt } = await appOn();
  const { number, headSha } = repo.openPull({ title: "Mend", files: { "a.txt": "a" } });
  await hear("pull_request", repo.pullEvent(number, "opened"));
  await hear("merge_group", repo.event({ action: "checks_requested", merge_group: { head_sha: headSha } }));
  expect(lightsAt(headSha)).toEqual([]);
});

test("report_on_all_prs passes merge groups and pull requests that leave .plans alone, once", async () => {
  const { hear, repo, lightsAt, github } = await appOn({ config: "report_on_all_prs: yes" });
  const many = Object.fromEntries(Array.from({ length: 3_100 }, (_, n) => [`many/${n}`, "x"]));
  const big = repo.openPull({ title: "Vendor", files: many });
  const fork = repo.openPull({
    title: "Mend",
    files: { "a.txt": "a" },
    fork: true,
    branch: "plan/session-1",
    by: "mallory",
  });
  // Plans that were merged since a pull request began are none of its changes.
  const group = repo.push({ files: { ".plans/session-9/master-plan.md": "Merged meanwhile.\n" } });

  for (const { number } of [big, fork, fork]) await hear("pull_request", repo.pullEvent(number, "opened"));
  await hear("merge_group", repo.event({ action: "checks_requested", merge_group: { head_sha: group } }));
  expect([big.headSha, fork.headSha, group].flatMap(lightsAt)).toEqual(Array(6).fill("success"));
  expect(github.requests.filter(({ write }) => write)).toHaveLength(6);
});

test("report_on_all_prs fails a pull request that changes .plans, even by moving a file out", async () => {
  const { hear, repo, lightsAt } = await appOn({ config: "report_on_all_prs: true" });
  const path = ".plans/session-9/master-plan.md";
  repo.push({ files: { [path]: "A plan.\n" } });
  const { number, headSha } = repo.openPull({
    title: "Move",
    files: { [path]: null, "plan.md": "A plan.\n" },
  });
  await hear("pull_request", repo.pullEvent(number, "opened"));
  expect(lightsAt(headSha)).toEqual(["failure", "failure"]);
});

test("report_on_all_prs neither passes what is built on a session, nor overwrites a session's verdict", async () => {
  const { label, hear, repo, branch, lights, lightsAt } = await appOn({
    config: "report_on_all_prs: true\nmerge: manual",
  });
  await label();
  const stacked = repo.openPull({
    title: "On top",
    base: branch,
    files: { "a.txt": "a" },
    fork: true,
    by: "mallory",
  });
  const copy = repo.openPull({ title: "Copy", branch: "copy", files: { "b.txt": "b" } });
  repo.git("update-ref", "refs/heads/copy", branch);
  for (const { number } of [stacked, copy]) await hear("pull_request", repo.pullEvent(number, "opened"));
  expect(lightsAt(stacked.headSha)).toEqual([]);
  expect(lights()).toEqual(["success", "success"]);
});
