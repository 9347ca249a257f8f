import { expect, test } from "vitest";
import { cli } from "../support/doors.ts";
import { DEMO_REPO, objection, panel, planStep } from "../support/replies.ts";
import { makeRepo } from "../support/repos.ts";
import { standInModel, world } from "../support/world.ts";

const BRANCH = "plan/session-a";

/** Plans session `a` with these scenes. */
async function desk(scenes = {}, config = "") {
  const repo = makeRepo(DEMO_REPO);
  repo.git("config", "user.name", "alice");
  if (config) repo.commit({ ".github/plan-council.yml": config });
  const model = await standInModel(panel(scenes));
  const run = (...args: string[]) => cli(args, { cwd: repo.dir, model });
  const json = async (...args: string[]) => {
    const { exitCode, stdout } = await run(...args, "--json");
    return { exitCode, ...JSON.parse(stdout) };
  };
  return { repo, model, run, json, first: await run("plan", "Add notes", "--id", "a") };
}

test("a session is steered from questions through a deadlock to a PASS, and show tells the story", async () => {
  const mailing = planStep({ id: "S-2", title: "Mail them", files: [] });
  const { run, json, first } = await desk(
    {
      "strategy-1": { questions: ["Notes about what?"] },
      "review-1/testing": {
        objections: [objection("backend"), { ...objection("backend"), claim: "This is slow." }],
      },
      "architecture-3": { edits: [{ op: "add", in: "S-1", text: "It is fast." }] },
      "architecture-4": { edits: [{ op: "step", step: mailing, after: "S-1" }] },
    },
    "max_rounds: 1",
  );
  expect(first).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining('plan-council replan a "<your answers>"'),
  });
  expect(await run("replan", "a", "About cats.")).toMatchObject({
    exitCode: 1,
    stdout: expect.stringMatching(/^PASS, but not agreed[\s\S]*plan-council uphold a O-1/),
  });
  expect(await run("uphold", "a", "O-9")).toMatchObject({
    exitCode: 2,
    stderr: "plan-council: Nothing was changed. There is no open blocker O-9. Open now: O-1, O-2.",
  });
  expect(await json("overrule", "a", "O-1", "we", "have", "backups")).toMatchObject({
    exitCode: 1,
    situation: { kind: "deadlock", blockers: ["O-2"] },
  });
  expect(await json("uphold", "a", "O-2")).toMatchObject({ exitCode: 0, verdict: "PASS" });
  expect(await run("revise", "a", "mail them")).toMatchObject({
    exitCode: 0,
    stdout: expect.stringMatching(/Instructed I-2 S-1 now follows I-2\.\nAdded +S-2 Mail them\n/),
  });

  const story = await json("show", "a");
  expect(story.ledger).toMatchObject([
    { id: "O-1", standing: "overruled", last: { by: "alice", text: "we have backups" } },
    { id: "O-2", standing: "upheld" },
  ]);
  expect(story.timeline.at(-1)).toMatchObject({ persona: "Persona-05", step: "audit-4" });
  expect(story.cost.byRole.reduce((sum, { usd }) => sum + usd, 0)).toBeCloseTo(story.cost.usd);
  const told = (await run("show", "a")).stdout
    .replace(/\d{4}-\S+Z/g, "<time>")
    .replace(/\$\d+\.\d\d/g, () => "$0.00");
  await expect(`${told}\n`).toMatchFileSnapshot("__snapshots__/story.txt");
  expect((await run("verify", "a")).exitCode).toBe(0);
});

test("stop needs no key, and neither it nor resume minds being repeated", async () => {
  const { repo, model, run, json } = await desk();
  const calls = model.calls.length;
  const stopped = await cli(["stop", "a"], { cwd: repo.dir });
  expect(stopped).toMatchObject({ exitCode: 1, stdout: expect.stringContaining("plan-council resume a") });
  expect(await run("stop", "a")).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining("stopped already"),
  });
  expect((await json("show")).sessions).toMatchObject([{ session: "a", standing: "stopped", verdict: null }]);

  expect(await json("resume", "a")).toMatchObject({ exitCode: 0, verdict: "PASS" });
  const head = repo.git("rev-parse", BRANCH);
  expect(await run("resume", "a")).toMatchObject({
    exitCode: 0,
    stderr: expect.stringContaining("No step is due"),
  });
  expect(repo.git("rev-parse", BRANCH)).toBe(head);
  expect(model.calls).toHaveLength(calls);
});

test("a person's commit voids the PASS, until the command offered has it worked in", async () => {
  const { repo, model, run } = await desk();
  repo.git("checkout", BRANCH);
  repo.commit({ ".plans/session-a/master-plan.md": "In French.\n" });
  repo.git("checkout", "main");
  expect((await run("show", "a")).stdout).toMatch(
    /^Changed since the audit[\s\S]*plan-council revise a "keep my edits"/,
  );

  expect((await run("revise", "a", "keep my edits")).exitCode).toBe(0);
  expect(model.calls.at(-1).shared.join()).toContain("+In French.");
  expect((await run("replan", "a")).exitCode).toBe(0);
  expect((await run("verify", "a")).exitCode).toBe(0);
});

test("issues files the steps of a merged plan on GitHub, once", async () => {
  const { repo } = await desk();
  const w = await world();
  const env = {
    GITHUB_TOKEN: w.github.tokenFor("alice"),
    GITHUB_API_URL: w.github.url,
    GITHUB_GRAPHQL_URL: `${w.github.url}/graphql`,
  };
  const issues = (...flags: string[]) =>
    cli(["issues", "a", "--to", w.repo.fullName, ...flags], { cwd: repo.dir, env });
  expect(await issues()).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("not merged") });

  repo.git("merge", "--no-ff", BRANCH);
  expect(await issues()).toMatchObject({ exitCode: 0, stdout: "S-1   #2      Write the notes" });
  expect(JSON.parse((await issues("--json")).stdout).issues).toMatchObject([{ step: "S-1", number: 2 }]);
  expect(w.repo.issues).toHaveLength(2);
});
