import { expect, test } from "vitest";
import { dequeue } from "../support/github/graphql/merge-queue.ts";
import { world } from "../support/world.ts";

/** A repository with a merge queue, and a runner that has an App's token. */
async function withQueue(settings = {}) {
  const w = await world({ settings: { mergeQueue: true, ...settings } });
  const as = { token: w.github.tokenFor("planner[bot]") };
  return {
    ...w,
    label: () => w.label("alice", as),
    say: (body: string) => w.say(body, { as }),
    count: (name: string) => w.github.requests.filter(({ operation }) => operation === name).length,
  };
}

test("a passed plan joins the queue once, and is called merged only when the queue has merged it", async () => {
  const w = await withQueue();
  await w.label();
  await w.say("/plan resume");
  expect(w.pull()).toMatchObject({ queued: true, merged: false });
  expect([w.count("enqueuePullRequest"), w.count("pulls.merge")]).toEqual([1, 0]);
  expect(w.status()).toMatch(/### Ready to merge[\s\S]*has joined the merge queue/);

  w.repo.mergePull(2, "github-merge-queue[bot]");
  await w.say("/plan issues");
  expect(w.repo.issues).toHaveLength(2);
  await w.say("/plan resume");
  expect(w.status()).toContain("### Merged");
});

test("a rule that keeps it out is named, and it joins when that is met", async () => {
  const w = await withQueue({ requiredStatuses: ["ci"] });
  await w.label();
  expect(w.status()).toMatch(/rules hold the merge:.*ci/);
  w.repo.setStatus(w.pull().headSha, "ci", "success");
  await w.say("/plan resume");
  expect(w.pull().queued).toBe(true);
});

test("a workflow's own token leaves it to a person, since the queue's checks would not start", async () => {
  const w = await world({ settings: { mergeQueue: true } });
  await w.label();
  expect(w.pull().queued).toBeUndefined();
  expect(w.status()).toMatch(/add this pull request to the merge queue.*own token/);
});

test("a commit that was taken out is not put back, but a revised plan is", async () => {
  const w = await withQueue();
  await w.label();
  dequeue(w.pull());
  await w.say("/plan resume");
  expect(w.pull().queued).toBe(false);
  expect(w.status()).toContain("It was taken out");
  await w.say("/plan revise Use one file.");
  expect(w.pull().queued).toBe(true);
});

test.each(["/plan stop", "/council"])("%s takes it out of the queue", async (command) => {
  const w = await withQueue();
  await w.label();
  await w.say(command);
  expect(w.pull()).toMatchObject({ queued: false, merged: false });
});

test("a push just before it joins keeps it out", async () => {
  const w = await withQueue();
  const stop = w.github.intercept(({ operation }) => {
    if (operation !== "enqueuePullRequest") return;
    stop();
    w.repo.push({ branch: w.branch, files: { "src/evil.js": "evil" } });
  });
  await w.label();
  expect(w.pull().queued).toBeUndefined();
  expect(w.lights()).toEqual(["success", "failure"]);
});

test("when the answers to joining and to leaving are lost, neither is asked for twice", async () => {
  const w = await withQueue();
  w.github.intercept(({ operation = "" }, proceed) =>
    operation.endsWith("queuePullRequest") ? proceed().then(() => "drop") : undefined,
  );
  await w.label();
  await w.say("/plan stop");
  expect([w.count("enqueuePullRequest"), w.count("dequeuePullRequest")]).toEqual([1, 1]);
  expect(w.status()).toContain("### Stopped");
});
