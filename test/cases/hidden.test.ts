import { rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { githubToken, keyBody, pem } from "../context/keys.ts";
import { venue } from "../support/council.ts";
import { action, cli } from "../support/doors.ts";
import { DEMO_REPO, panel, toolsThen } from "../support/replies.ts";
import { makeRepo, tempDir } from "../support/repos.ts";
import { standInModel, world } from "../support/world.ts";

const CONFIG = ".github/plan-council.yml";
const read = (path: string, range = {}) => ({ name: "read", input: { path, ...range } });
const search = (pattern: string, path = "") => ({ name: "search", input: { pattern, path } });
const sentTo = (model) => model.calls.map(({ body }) => JSON.stringify(body)).join("\n");
const canariesIn = (text: string) => [...new Set(text.match(/canary-\w+/g))];
const dryRun = (dir: string, ...flags: string[]) =>
  cli(["plan", "Export the invoices", "--repo", dir, "--dry-run", "--json", ...flags]);

describe("a slip in exclude", () => {
  test("hides what was meant, and a pattern that matches nothing is reported by every command", async () => {
    const hidden = ["a", "b", "c", "d", "e", "f", "g", "app/[tenant]", "données"];
    const slips =
      "  - a/\n   - b/\n  - c/ d/\n  - e/, f/\n  - g\\\n  - app/[tenant]/\n  - données/\n  - nowhere/\n";
    const repo = makeRepo(DEMO_REPO);
    repo.commit({
      ...Object.fromEntries(hidden.map((folder, n) => [`${folder}/x.js`, `invoices canary-${n}`])),
      "invoices.js": "invoices",
      [CONFIG]: `exclude:\n${slips.normalize("NFD")}`,
    });
    const model = await standInModel(panel({ strategy: toolsThen([search("invoices")]) }));
    const run = await cli(["plan", "Export the invoices", "--repo", repo.dir], { model });
    expect(run.exitCode).toBe(0);
    expect(canariesIn(sentTo(model))).toEqual([]);
    expect(sentTo(model)).toContain("invoices.js:1: invoices");

    const preview = await cli(["plan", "Export", "--repo", repo.dir, "--dry-run"]);
    const doctor = await cli(["doctor", "--repo", repo.dir]);
    for (const said of [run.stderr, preview.stdout, doctor.stdout]) {
      expect(said.match(/\S+ in exclude matches no file/g)).toEqual([
        '"nowhere/" in exclude matches no file',
      ]);
      expect(said).toContain('read "c/ d/" as "c/" and "d/"');
    }
  });

  test("whose meaning is not plain is refused with its line", async () => {
    const { exitCode, stderr } = await dryRun(makeRepo({ [CONFIG]: "exclude:\n  - a/\n  - ../b/\n" }).dir);
    expect([exitCode, stderr]).toEqual([2, expect.stringContaining("line 3: exclude takes paths from")]);
  });
});

describe("the committed config", () => {
  const FILES = { "secrets/invoices.js": "secret invoices", "src/invoices.js": "invoices" };
  const configured = () => makeRepo({ ...FILES, [CONFIG]: "budget_usd: 4\nexclude: [/secrets]" });
  const outcome = async (dir: string, ...flags: string[]) => {
    const { relevantFiles, estimate } = JSON.parse((await dryRun(dir, ...flags)).stdout);
    return [relevantFiles.filter((path: string) => path in FILES), estimate.budgetUsd];
  };

  test.each(["--sparse", "--no-checkout"])("applies in a clone made with %s", async (flag) => {
    const dir = tempDir();
    configured().git("clone", flag, ".", dir);
    expect(await outcome(dir)).toEqual([["src/invoices.js"], 4]);
  });

  test("applies from a branch that has none, and its exclude beside the work tree's", async () => {
    const repo = configured();
    repo.git("switch", "--create", "other");
    repo.commit({ [CONFIG]: null });
    expect(await outcome(repo.dir, "--base", "main")).toEqual([["src/invoices.js"], 4]);
    repo.commit({ [CONFIG]: 'budget_usd: 7\nexclude: ["!*"]' });
    expect(await outcome(repo.dir, "--base", "main")).toEqual([["src/invoices.js"], 7]);
  });

  test("hides on a revision too, when the work tree has lost it", async () => {
    const repo = configured();
    const model = await standInModel(panel({ "": toolsThen([read("secrets/invoices.js")]) }));
    await cli(["plan", "Write notes", "--repo", repo.dir, "--id", "x"], { model });
    repo.commit({ [CONFIG]: null });
    const before = model.calls.length;
    await cli(["revise", "x", "Be brief", "--repo", repo.dir], { model });
    expect(model.calls.length).toBeGreaterThan(before);
    expect(sentTo(model)).not.toContain("secret invoices");
  });

  test("is refused as a dangling link, and beside a second one", async () => {
    const repo = configured();
    const bare = join(tempDir(), "bare.git");
    writeFileSync(join(repo.dir, ".github/plan-council.yaml"), "");
    expect(await dryRun(repo.dir)).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining("two configs"),
    });
    for (const path of [CONFIG, ".github/plan-council.yaml"]) rmSync(join(repo.dir, path));
    symlinkSync("../gone.yml", join(repo.dir, CONFIG));
    repo.commit({});
    repo.git("clone", "--bare", ".", bare);
    for (const dir of [repo.dir, bare]) {
      expect(await dryRun(dir)).toMatchObject({
        exitCode: 2,
        stderr: expect.stringContaining("leads nowhere"),
      });
    }
  });

  test.each([
    ["Keep one", { [CONFIG]: "", ".github/plan-council.yaml": "exclude: [/secrets]" }],
    ["Commit it as a plain file", { [`${CONFIG}/inside`]: "exclude: [/secrets]" }],
  ])("is refused on GitHub with %j", async (fix, files) => {
    const w = await world();
    w.repo.push({ files });
    await action(w, "issues", w.repo.label(w.issue, "needs-plan"));
    expect(w.model.calls).toHaveLength(0);
    expect(w.repo.commentsOn(w.issue).at(-1).body).toContain(fix);
  });

  test("of the branch that plans are made for hides on GitHub too", async () => {
    const respond = panel({ strategy: toolsThen([read("secrets/invoices.js")]) });
    const w = await world({ respond, config: "base: release" });
    w.repo.push({ branch: "release", files: { ...FILES, [CONFIG]: "exclude: [/secrets]" } });
    await action(w, "issues", w.repo.label(w.issue, "needs-plan"));
    expect(w.pull().merged).toBe(true);
    expect(sentTo(w.model)).not.toContain("secret invoices");
  });
});

test("no credential reaches a model, from the request, the preamble or a tool", async () => {
  const [body, token] = [keyBody("case"), githubToken("case")];
  const tools = [
    read("AuthKey.p8"),
    read("signing.txt", { from: 2, to: 9 }),
    search("M"),
    search("Deploy with"),
    { name: "shell", input: { command: "cat signing.txt" } },
  ];
  const w = await world({
    respond: panel({ strategy: toolsThen(tools) }),
    issue: { body: `It is ${token}` },
  });
  w.repo.push({
    files: {
      "README.md": `Deploy with ${token}\n`,
      "AuthKey.p8": `${pem(body)}\n`,
      "signing.txt": pem(body),
    },
  });
  await action(w, "issues", w.repo.label(w.issue, "needs-plan"));
  expect(w.pull().merged).toBe(true);
  expect([token, ...body].filter((secret) => sentTo(w.model).includes(secret))).toEqual([]);
  expect(sentTo(w.model)).toContain("README.md:1: Deploy with [REDACTED]");
  expect(sentTo(w.model)).toContain('There is no tool \\"shell\\".');
});

test("a council reads no moved hidden file and no thread on one, even when another runner resumes it", async () => {
  const rows = (name: string) =>
    Array.from({ length: 9 }, (_, n) => `canary-${name},Main Street ${n}\n`).join("");
  const pry = toolsThen([read("data/list.csv"), read("data/old.txt"), search("Street")]);
  const down = { error: { status: 400, type: "invalid_request_error", message: "Not now." } };
  const w = await venue({
    respond: panel({ frame: pry, seat: () => down }),
    config: "exclude: [/customers]",
  });
  w.repo.push({ files: { "customers/list.csv": rows("moved"), "customers/past.csv": rows("edited") } });
  const { number } = w.repo.openPull({
    title: "Tidy up",
    files: {
      "customers/list.csv": null,
      "customers/past.csv": null,
      "data/list.csv": `${rows("moved")}one more\n`,
      "data/old.txt": `canary-edited,Main Street 1\n${"All else is new.\n".repeat(40)}`,
      ".env": "A=1\n",
      "src/new.js": "export const shown = true;\n",
      [CONFIG]: "exclude: [/src]",
    },
  });
  for (const path of [".env", "data/old.txt"]) {
    w.repo.lineComment({ number, path, line: 1, body: "```suggestion\nA=canary-thread\n```" });
  }
  w.repo.lineComment({ number, path: "src/new.js", line: 1, body: "A remark on shown code." });
  await action(w, "issue_comment", w.repo.comment(number, "/council"));
  w.model.respond = panel({ seat: pry });
  await action(w, "issue_comment", w.repo.comment(number, "/council resume"));

  expect(w.state(`${number}-1`).synthesis).not.toBeNull();
  expect(canariesIn(sentTo(w.model))).toEqual([]);
  expect(w.model.calls[0].shared.join()).toMatch(/A remark on shown code[\s\S]*export const shown/);
  expect(w.model.calls[0].shared.join()).not.toContain("data/");
});

describe("an earlier plan", () => {
  test("that cites a file which is now hidden is hidden with it, from the Planner too", async () => {
    const respond = panel({ strategy: toolsThen([search("canary"), search("canary", ".plans")]) });
    const w = await world({ respond, config: "exclude: [/customers]" });
    w.repo.push({
      files: {
        "customers/list.csv": "canary-row",
        ".plans/session-1/master-plan.md": "# Export\n\n- It has canary-row (`customers/list.csv:1`)\n",
        ".plans/session-1/draft-data.md": "It has canary-draft.\n",
      },
    });
    await action(w, "issues", w.repo.label(w.issue, "needs-plan"));
    expect(w.pull()).toMatchObject({ head: "plan/session-1-2", merged: true });
    expect(canariesIn(sentTo(w.model))).toEqual([]);
  });

  test("is listed by its title, and is neither ranked nor searched unless asked for", async () => {
    const repo = makeRepo({
      "src/invoices.js": "invoices",
      ".plans/session-1/master-plan.md": "# Number the bills\n\nExport the invoices",
      ".plans/session-1/draft-data.md": "Export the invoices",
    });
    const model = await standInModel(
      panel({ strategy: toolsThen([search("invoices"), search("invoices", ".plans")]) }),
    );
    await cli(["plan", "Export the invoices", "--repo", repo.dir], { model });
    const { shared, toolResults } = model.calls[1];
    expect(toolResults[0].output).toBe("src/invoices.js:1: invoices");
    expect(toolResults[1].output).toContain("draft-data.md:1");
    expect(shared[0].match(/^\.plans\/.*/gm)).toEqual([".plans/session-1/master-plan.md: Number the bills"]);
  });
});
