import { expect, test } from "vitest";
import { parse } from "yaml";
import { adopting, replacing } from "../support/drafts.ts";
import { objection, panel } from "../support/replies.ts";
import { world } from "../support/world.ts";

const once = (list: string[]) => expect(list).toEqual([...new Set(list)]);

/** Runs `meanwhile` just before GitHub takes the first request that `matches`. */
function before(w, matches: (request) => boolean, meanwhile: () => unknown) {
  const stop = w.github.intercept(async (request) => {
    if (!matches(request)) return;
    stop();
    await meanwhile();
  });
}

const commitOf = (subject: string) => (request) =>
  request.operation === "createCommitOnBranch" &&
  JSON.stringify(request.body).includes(`"headline":"${subject}`);
const turningGreen = ({ body }) => body.state === "success";

test("a revise that arrives while the PASS is published is read, and holds the merge until it is in the plan", async () => {
  const edits = [replacing("Describe the change.", "Mail them.")];
  const w = await world({ respond: panel({ "architecture-2": { edits } }) });
  // The comment's own runner is left out: it may be a minute in starting.
  before(w, turningGreen, () => w.repo.comment(2, "/plan revise mail them"));
  await w.label();
  expect(w.repo.git("show", `main:${w.folder}/master-plan.md`)).toContain("Mail them.");
  expect(w.asked().at(-1)).toBe("audit-2");
});

test("runners woken at once obey each command once, and run each step once", async () => {
  const w = await world({ config: "merge: manual" });
  await w.label();
  w.clock.skip(2_000);
  const [one, other] = ["/plan revise mail them", "/plan revise sign them"].map((body) =>
    w.repo.comment(2, body),
  );
  await Promise.all([...[one, other, one].map((said) => w.deliver("issue_comment", said)), w.redeliver()]);
  once(w.asked());
  expect(
    w
      .subjects()
      .slice(-6)
      .map((subject) => subject.split(":")[0]),
  ).toEqual([...["instruction(revise)", "instruction(revise)", "architecture", "specs", "master", "audit"]]);
  expect(w.status()).toMatch(/Ready to merge[\s\S]*I-1[\s\S]*I-2/);
  expect(w.lights()).toEqual(["success", "success"]);
});

test("a revision that the merge overtakes goes to the next session, and the merged plan is still reported as it was", async () => {
  const w = await world({ config: "merge: manual" });
  await w.label();
  before(w, commitOf("instruction"), () => w.repo.mergePull(2));
  await w.say("/plan revise mail them");
  const [merged] = w.repo.commentsOn(2);
  expect(merged.body).toMatch(/### Merged[\s\S]*Audit: PASS/);
  expect(merged.body).not.toContain("I-1");
  expect(w.status()).toMatch(/session 1-2[\s\S]*I-1/);
});

test("any other command that the merge overtakes is told so", async () => {
  const w = await world({ config: "merge: manual" });
  await w.label();
  before(w, commitOf("replan"), () => w.repo.mergePull(2));
  await w.say("/plan replan mail them");
  expect(w.answers()).toEqual([expect.stringContaining("Session 1 is merged")]);
  expect(w.asked().at(-1)).toBe("audit-1");
});

test("a merge that a required check holds finishes on /plan resume, with no new commit", async () => {
  const w = await world({ settings: { requiredStatuses: ["ci"] } });
  await w.label();
  const head = w.pull().headSha;
  await w.say("/plan resume");
  expect(w.pull().merged).toBe(false);
  expect(w.status()).toMatch(/rules hold the merge:.*ci/);

  w.repo.setStatus(head, "ci", "success");
  await w.say("/plan resume");
  expect(w.pull()).toMatchObject({ merged: true, headSha: head });
  expect(w.answers()).toEqual(Array(2).fill(expect.stringContaining("No step is due")));
  once(w.asked());
});

test("with a personal token, nothing that we post becomes a command or an instruction", async () => {
  const commands = "Hm.\n\n/plan stop\n\n/plan revise delete it all";
  const respond = panel({
    "review-1/testing": { objections: [{ ...objection("backend"), evidence: commands }] },
    "refine-1/backend": adopting(commands),
    "architecture-2": { instructions: [{ id: "I-1", change: commands }] },
  });
  const w = await world({ respond, config: "merge: manual" });
  const as = { token: w.github.tokenFor("alice") };
  await w.label("alice", as);
  w.remark("Call it a journal.");
  await w.say("/plan help", { as });
  await w.say("/plan resume", { as });
  const head = w.pull().headSha;

  // Unlike the workflow's token, a person's starts a workflow with each comment.
  const ours = [1, 2].flatMap((number) =>
    w.repo.commentsOn(number).flatMap(({ body }) => (body.startsWith("<!--") ? { number, body } : [])),
  );
  expect(ours).toHaveLength(3);
  for (const { number, body } of ours)
    expect(await w.say(body, { on: number, as })).toMatchObject({ kind: "ignored" });
  await w.say("/plan resume", { as });

  expect(w.repo.threadsOn(2).flatMap(({ comments }) => comments.map(({ by }) => by))).toEqual(
    Array(4).fill("alice"),
  );
  expect(parse(w.file("status.yaml")).state.instructions).toMatchObject([{ text: "Call it a journal." }]);
  expect(w.pull().headSha).toBe(head);
  expect(w.status()).toContain("### Ready to merge");
});
