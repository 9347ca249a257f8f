import { expect, test } from "vitest";
import { issueNamed, repoNamed } from "../../src/doors/addresses.ts";
import { laptop } from "../support/laptop.ts";
import { panel } from "../support/replies.ts";
import { world } from "../support/world.ts";

const PLAN = ["plan", "--issue", "acme/shop#1"];

test("an issue becomes a merged plan, and only --again pays for another", async () => {
  const w = await world();
  w.repo.comment(1, "Keep them short.", "alice");
  const { run, git, token } = laptop(w);
  const first = await run(PLAN);
  expect(first).toMatchObject({ exitCode: 0 });
  const steady = first.stdout.replace(w.github.url, "https://github.example").replace(/\$0\.\d\d/, "$…");
  await expect(`${steady}\n`).toMatchFileSnapshot("__snapshots__/issue.txt");
  expect(w.pull()).toMatchObject({ merged: true, by: "alice" });
  expect(w.file("context.md")).toMatch(/We need notes\.[\s\S]*Keep them short\./);
  expect(first.stderr).toContain("audit");
  expect(first.stdout + first.stderr).not.toContain(token);
  expect(git("branch", "--format=%(refname:short)")).toBe("main");

  const calls = w.model.calls.length;
  w.repo.git("update-ref", "-d", "refs/heads/plan/session-1");
  expect(await run(["plan", "--issue", "1"])).toMatchObject({ exitCode: 0, stdout: first.stdout });
  expect(w.model.calls).toHaveLength(calls);

  const next = await run([
    "plan",
    "--issue",
    `${w.github.url}/acme/shop/issues/1#issuecomment-7`,
    "--again",
    "--json",
  ]);
  expect(JSON.parse(next.stdout)).toMatchObject({
    session: "1-2",
    previous: "1",
    verdict: "PASS",
    pull: { number: 3 },
  });
});

test.each([
  ["transferred", (w) => w.repo.transferIssue(1, "acme/other#2"), /has moved to \S+\/acme\/other\/issues\/2/],
  ["deleted", (w) => w.repo.deleteIssue(1), /There is no issue acme\/shop#1/],
])("an issue that was %s is not planned where it used to be", async (_, happen, message) => {
  const w = await world();
  const other = await w.github.createRepo({ name: "other", files: { "README.md": "Hello" } });
  for (const repo of [other, other, w.repo]) repo.openIssue({ title: "Another matter" });
  happen(w);
  expect(await laptop(w).run(PLAN)).toMatchObject({ exitCode: 2, stderr: expect.stringMatching(message) });
  expect(w.asked()).toEqual([]);
});

test("--dry-run reads the issue and its comments, needs no key, and writes nothing", async () => {
  const w = await world({ issue: { title: "Fix the export", body: "scripts/export.js drops a line." } });
  const { run } = laptop(w);
  const dryRun = (...flags: string[]) => run([...PLAN, "--dry-run", ...flags], { ANTHROPIC_API_KEY: "" });
  expect((await dryRun()).stdout).toMatch(/a small fix\. At depth quick[\s\S]*full +\$\S+ to \$/);

  w.repo.comment(1, "Specialists: backend, data, testing", "alice");
  const { relevantFiles, estimate } = JSON.parse((await dryRun("--json")).stdout);
  expect(relevantFiles[0]).toBe("scripts/export.js");
  expect(estimate.assumptions).toMatchObject({ depth: "full", specialists: 3 });
  expect([w.model.calls, w.github.requests.filter(({ write }) => write)]).toEqual([[], []]);
});

test("running it again after a failure resumes, and repeats no step", async () => {
  const w = await world({ respond: panel({ architecture: () => ({ stop: "refusal" }) }) });
  const { run } = laptop(w);
  expect(await run(PLAN)).toMatchObject({
    exitCode: 3,
    stdout: expect.stringContaining("last finished step: plan-council plan --issue acme/shop#1"),
  });
  w.model.respond = panel();
  expect((await run(PLAN)).exitCode).toBe(0);
  expect(w.asked().filter((step, index, all) => all.indexOf(step) !== index)).toEqual(["architecture-1"]);
  expect(w.repo.pulls.map(({ merged }) => merged)).toEqual([true]);
});

test("a second run leaves a running session alone, and after Ctrl-C takes it up at once", async () => {
  const w = await world();
  const { run } = laptop(w);
  const reviewing = new Promise((resolve) => {
    w.model.respond = panel({ review: () => resolve(undefined) ?? { fault: "stall" } });
  });
  const first = run(PLAN);
  await reviewing;
  expect(await run(PLAN)).toMatchObject({
    exitCode: 3,
    stdout: expect.stringMatching(/Another runner.* after \d\d:\d\d UTC/),
  });
  first.kill("SIGINT");
  expect(await first).toMatchObject({
    exitCode: 3,
    stdout: expect.stringContaining("No finished step was lost"),
  });
  w.model.respond = panel();
  expect((await run(PLAN)).exitCode).toBe(0);
});

test("it obeys what was commented meanwhile, and finishes a merge that rules held", async () => {
  const w = await world({ settings: { requiredApprovals: 1 } });
  const { run } = laptop(w);
  expect((await run(PLAN)).stdout).toContain("rules hold the merge");
  w.repo.comment(2, "/plan revise Use plain files.", "alice");
  w.repo.approve(2, "acme");
  expect((await run(PLAN)).stdout).toMatch(/Instructed I-1[\s\S]*The plan is merged/);
});

test("where there is a merge queue, it says that the plan has joined it", async () => {
  const w = await world({ settings: { mergeQueue: true } });
  expect(await laptop(w).run(PLAN)).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining("has joined the merge queue"),
  });
  expect(w.pull().queued).toBe(true);
});

test("it continues a session that a label began", async () => {
  const w = await world({ respond: panel({ architecture: () => ({ stop: "refusal" }) }) });
  await w.deliver("issues", w.repo.label(1, "needs-plan"));
  w.model.respond = panel();
  expect((await laptop(w).run(PLAN)).exitCode).toBe(0);
  expect(w.repo.pulls.map(({ head, merged }) => [head, merged])).toEqual([["plan/session-1", true]]);
});

test("a mistake names its fix, and nothing is written or spent", async () => {
  const w = await world();
  w.repo.openPull({ title: "Other", files: { a: "b" } });
  const { run } = laptop(w);
  const issue = (name: string) => ["plan", "--issue", name];
  const mistakes = [
    [PLAN, { GITHUB_TOKEN: " " }, "Set GITHUB_TOKEN"],
    [PLAN, { GITHUB_TOKEN: "ghp_expired" }, "set a fresh one"],
    [PLAN, { GITHUB_TOKEN: w.github.token }, "Use a person's token"],
    [PLAN, { GITHUB_TOKEN: w.github.tokenFor("stranger") }, "stranger may not write to acme/shop"],
    [PLAN, { ANTHROPIC_API_KEY: "" }, "Set ANTHROPIC_API_KEY"],
    [issue("acme/shop#9"), {}, "There is no issue acme/shop#9"],
    [issue("acme/shop#2"), {}, "is a pull request"],
    [issue("acme/shop"), {}, "Write it as owner/repo#42"],
    [[...PLAN, "Add notes"], {}, "not both"],
    [[...PLAN, "--base", "main"], {}, "cannot be used with"],
    [["plan", "Add notes", "--again"], {}, "--again goes with --issue"],
  ];
  for (const [args, env, fix] of mistakes)
    expect(await run(args, env)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(fix) });
  w.repo.push({ files: { ".github/plan-council.yml": "budget_usd: -1" } });
  expect(await run(PLAN)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("line 1") });
  expect([w.model.calls, w.github.requests.filter(({ write }) => write)]).toEqual([[], []]);
});

test.each([
  "acme/my.shop#42",
  " acme/my.shop #42 ",
  "https://github.com/acme/my.shop/issues/42",
  "https://www.GitHub.com/acme/my.shop/issues/42/?q=1#issuecomment-7",
  "github.com/acme/my.shop/issues/42",
])("%j names an issue", async (typed) => {
  expect(await issueNamed(typed, {})).toEqual({ repository: { owner: "acme", repo: "my.shop" }, number: 42 });
});

test.each([
  "git@github.com:acme/shop.git",
  "ssh://git@ssh.github.com:443/acme/shop",
  "https://me@github.com/acme/shop/",
])("%j names a repository", (typed) => expect(repoNamed(typed, {})).toEqual({ owner: "acme", repo: "shop" }));

test("an address on another host is refused, unless that is the GitHub in use", async () => {
  const address = "https://git.example.invalid/acme/shop/issues/4";
  await expect(issueNamed(address, {})).rejects.toThrow(
    "set GITHUB_API_URL to https://git.example.invalid/api/v3",
  );
  expect(await issueNamed(address, { GITHUB_API_URL: "https://git.example.invalid/api/v3" })).toMatchObject({
    number: 4,
  });
});
