import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { cli } from "./support/doors.ts";
import { unplanned } from "./support/memory/index.ts";
import { panel, plan, planStep } from "./support/replies.ts";
import { makeRepo } from "./support/repos.ts";
import { standInModel, world } from "./support/world.ts";

const FIXTURES = fileURLToPath(new URL("fixtures/format-1", import.meta.url));
const BUNDLE = join(FIXTURES, "history.bundle");

const stored = (name: string, folder: string) =>
  Object.fromEntries(
    readdirSync(join(FIXTURES, name)).map((file) => [
      `${folder}/${file}`,
      readFileSync(join(FIXTURES, name, file), "utf8"),
    ]),
  );

/** The fixtures' repository, with these files committed on a branch. */
function restored(branch: string, files: Record<string, string>) {
  const repo = makeRepo({});
  repo.git("fetch", BUNDLE, "main");
  repo.git("reset", "--hard", "FETCH_HEAD");
  repo.git("switch", "--force-create", branch);
  repo.commit(files);
  repo.git("switch", "main");
  return repo;
}

/** What a session of format 1 left with no plan as a value is written whole, by whoever comes next. */
const whole = (reply) => ({
  reply: { ...reply, edits: undefined, plan: plan({ steps: [planStep({ covers: ["R-1", "SC-1"] })] }) },
});
const asksForPlan = ({ task }) => task.includes("A good plan is");
const SCENES = {
  "review-2/testing": { positions: [{ id: "O-1", move: "withdrawn", text: "The write is atomic." }] },
  refine: (call, reply) => (asksForPlan(call) ? whole(reply) : undefined),
  architecture: (call, reply) => (asksForPlan(call) ? whole(reply) : undefined),
};
const withdrawing = panel(SCENES);

test("a finished session is told whole, and its PASS still covers it", async () => {
  const { dir } = restored("main", stored("finished", ".plans/session-1"));
  const { stdout } = await cli(["show", "1", "--repo", dir]);
  for (const told of ["PASS", "O-1 blocker", "withdrawn by testing", "O-2 concern", "auditor"])
    expect(stdout).toContain(told);
  expect(await cli(["verify", "1", "--repo", dir])).toMatchObject({ exitCode: 0 });
});

test("its history verifies, and it can be revised", async () => {
  const repo = restored("main", {});
  repo.git("fetch", BUNDLE, "plan/session-1:plan/session-1");
  const verified = await cli(["verify", "1", "--repo", repo.dir, "--json"]);
  expect(JSON.parse(verified.stdout)).toMatchObject({ sound: true, commits: 28 });

  const model = await standInModel();
  const revised = await cli(["revise", "1", "Date the notes.", "--repo", repo.dir], { model });
  expect(revised.exitCode).toBe(0);
  expect(model.calls[0].shared.join()).toContain("Keep the notes short.");
});

test("a half-finished session goes on from its next step, and loses nothing", async () => {
  const before = stored("half-finished", ".plans/session-1");
  const repo = restored("plan/session-1", before);
  const model = await standInModel(withdrawing);
  expect(await cli(["resume", "1", "--repo", repo.dir], { model })).toMatchObject({ exitCode: 0 });
  expect(model.calls[0].step).toBe("refine-1/testing");
  for (const [path, text] of Object.entries(before).filter(([path]) => !path.endsWith("status.yaml")))
    expect(repo.git("show", `plan/session-1:${path}`)).toContain(text.trim());
  expect(repo.git("show", "plan/session-1:.plans/session-1/consensus-round2.md")).toContain("O-2");
});

test("from each of its commits a session goes on to a PASS, with its ledger, instructions and spend", async () => {
  const repo = restored("main", {});
  repo.git("fetch", BUNDLE, "plan/session-1:plan/session-1");
  const commits = repo.git("rev-list", "--reverse", "main..plan/session-1").split("\n");
  expect(commits).toHaveLength(28);
  const folder = join(repo.dir, ".plans/session-1");
  for (const commit of commits) {
    repo.git("switch", "--detach", commit);
    const files = Object.fromEntries(
      readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), "utf8")]),
    );
    const before = parse(files["status.yaml"]);
    const s = unplanned({ config: "merge: manual" });
    s.branch.push(files, { bot: true });
    s.play(SCENES);
    const { report, session } = await s.run({ takeOver: () => true });

    const at = `at "${repo.git("log", "-1", "--format=%s")}"`;
    expect(report, at).toMatchObject({ situation: { kind: "passed" }, verdict: "PASS" });
    expect(s.files(), at).toEqual(expect.arrayContaining(Object.keys(files)));
    for (const [name, text] of Object.entries(files).filter(([name]) =>
      /^(draft|review|refined|cons|0[12])/.test(name),
    ))
      expect(s.file(name), `${name} ${at}`).toBe(text);
    for (const [index, { posts, ...objection }] of before.ledger.entries()) {
      expect(report.ledger[index], at).toMatchObject(objection);
      expect(report.ledger[index].posts.slice(0, posts.length), at).toEqual(posts);
    }
    expect(
      report.instructions.map(({ text }) => text),
      at,
    ).toEqual(before.instructions.map(({ text }) => text));
    const spent = Object.values(before.usage).reduce((sum, { usd }) => sum + usd, 0);
    expect(report.cost.usd, at).toBeCloseTo(spent + s.billedUsd(), 5);
    if (before.phase === "passed")
      expect([s.asked(), session.files.get("status.yaml")], at).toEqual([[], files["status.yaml"]]);
  }
});

test("a revision of a finished session keeps its steps, traps and choices", async () => {
  const files = stored("finished", ".");
  const status = parse(files["./status.yaml"]);
  const trap = { fact: "There is a limit.", path: "src/store.js", line: 2 };
  status.overview.traps = [trap];
  status.citations["master-plan.md"] = [{ path: trap.path, quote: "const limit" }];
  status.strategy.choices = [{ id: "Q-1", question: "Who may read them?", options: ["Anyone.", "Members."] }];
  const s = unplanned();
  const named = Object.entries({ ...files, "./status.yaml": stringify(status) }).map(([path, text]) => [
    path.slice(2),
    text,
  ]);
  s.branch.push(Object.fromEntries(named), { bot: true });
  s.clock.skip(Date.parse(status.since) + 3_600_000 - s.clock.now().getTime());

  const { report } = await s.say("/plan revise Date the notes.");
  expect(report).toMatchObject({ verdict: "PASS", hold: { kind: "choices", ids: ["Q-1"] } });
  for (const kept of [
    "There is a limit. (`src/store.js:2`)",
    "Describe the change.",
    "The notes exist.",
    "Who may read them?",
  ])
    expect(s.file("master-plan.md")).toContain(kept);
  expect(parse(s.file("status.yaml")).format).toBe(2);
});

test("a council that waits for its decision takes one", async () => {
  const repo = restored("council/1-1", stored("council", ".plans/council-1-1"));
  expect(await cli(["decide", "1-1", "A", "--repo", repo.dir])).toMatchObject({ exitCode: 0 });
  expect(repo.git("log", "-1", "--format=%s", "council/1-1")).toMatch(/^decide: .* answers A$/);
});

test("a session's posts have the markers that they had, so none would be posted again", async () => {
  const w = await world({ config: "merge: manual\n" });
  w.repo.git("fetch", BUNDLE, "+refs/heads/*:refs/heads/*");
  await w.label();
  const pull = w.pull();
  const posts = [
    pull,
    ...w.repo.commentsOn(w.issue),
    ...w.repo.commentsOn(pull.number),
    ...w.repo.reviewsOn(pull.number),
    ...w.repo.threadsOn(pull.number).flatMap(({ comments }) => comments),
  ];
  const markers = posts.map(({ body }) => body.split("\n")[0]).filter((line) => !line.includes(":answer:"));
  const had = readFileSync(join(FIXTURES, "markers.txt"), "utf8").trim().split("\n");
  // The reviews by backend had nothing to say, and such a review is no longer posted at all.
  expect(markers.sort()).toEqual(had.filter((marker) => !/:review:.*-backend /.test(marker)));
  expect(w.asked()).toEqual([]);
});
