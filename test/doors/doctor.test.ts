import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { workflowText } from "../../src/setup/workflow.ts";
import { action, cli } from "../support/doors.ts";
import { laptop } from "../support/laptop.ts";
import { liveInLog } from "../support/page.ts";
import { tempDir } from "../support/repos.ts";
import { world } from "../support/world.ts";

const WORKFLOW = ".github/workflows/plan-council.yml";
const CONFIG = ".github/plan-council.yml";
const SOUND = workflowText("needs-plan", "acme/plan-council@v1");
const ALL = { contents: "write", issues: "write", pull_requests: "write", statuses: "write" };

/** A repository that is set up, but for `files` and `settings`, and a clone of it in its owner's hands. */
async function clinic({ files = {}, settings = {}, login = "acme" } = {}) {
  const w = await world({ respond: () => ({ reply: { ready: true } }), settings });
  const clone = laptop(w, login);
  const all = Object.fromEntries(Object.entries({ [WORKFLOW]: SOUND, ...files }).filter(([, text]) => text));
  clone.commit(all);
  if (Object.keys(all).length > 0) w.repo.push({ files: all });
  w.repo.labels.push("needs-plan");
  async function examine(env = {}) {
    const { exitCode, stdout, stderr } = await clone.run(["doctor", "--json"], env);
    expect(stderr).toBe("");
    const { findings } = JSON.parse(stdout);
    const lines = findings.map(({ state, check, text }) => `${state} ${check}: ${text}`);
    return {
      exitCode,
      all: lines.join("\n"),
      of: (start: string) => lines.filter((line) => line.startsWith(start)),
    };
  }
  const dispatch = (given = {}) =>
    action(w, "workflow_dispatch", w.repo.event({ ref: "refs/heads/main" }), given);
  return { w, clone, examine, dispatch };
}

const like = (...patterns: (string | RegExp)[]) => patterns.map((one) => expect.stringMatching(one));

test("a sound set-up has no problem, costs one small call, and leaves GitHub as it was", async () => {
  const { w, clone } = await clinic();
  const refs = w.repo.git("for-each-ref");
  const { exitCode, stdout } = await clone.run(["doctor"]);
  expect(exitCode).toBe(0);
  await expect(`${stdout.replace(/Version \S+|\$[\d.]+\d/g, "…")}\n`).toMatchFileSnapshot(
    "__snapshots__/doctor.txt",
  );

  expect(w.model.refused).toEqual([]);
  expect(w.model.calls.map(({ body }) => body.max_tokens)).toEqual([1024]);
  expect(w.github.requests.filter(({ write }) => write).map(({ status }) => status)).toEqual([
    422, 422, 422, 422,
  ]);
  expect([w.repo.git("for-each-ref"), w.repo.issues.length, w.repo.pulls, w.repo.statuses]).toEqual([
    refs,
    1,
    [],
    [],
  ]);
});

describe("what cannot be checked is never shown as fine", () => {
  test("with no token", async () => {
    const { w, clone } = await clinic();
    const { exitCode, stdout } = await clone.run(["doctor"], { GITHUB_TOKEN: "" });
    expect(exitCode).toBe(0);
    expect(stdout).toMatch(/^Unchecked {2}token, actions, label, rules: Set GITHUB_TOKEN/m);
    expect(stdout).toMatch(/No problem in what could be checked\.$/);
    expect(w.github.requests).toEqual([]);
  });

  test("with a token that is not an administrator's", async () => {
    const settings = { actionsMayOpenPulls: false, classicProtection: true, requiredApprovals: 1 };
    const { of } = await (await clinic({ login: "alice", settings })).examine();
    expect(of("unchecked actions")).toEqual(like("/settings/actions$"));
    expect(of("unchecked rules")).toEqual(like("/settings/branches$"));
    expect([...of("ok actions"), ...of("ok rules")]).toEqual([]);
  });

  test("with rulesets that GitHub will not list, unless the plan has none", async () => {
    const { w, examine } = await clinic();
    let message = "Resource not accessible by personal access token";
    w.github.intercept(({ operation }) =>
      operation === "repos.getBranchRules" ? { status: 403, body: { message } } : undefined,
    );
    expect((await examine()).of("unchecked rules")).toEqual(like("may not read rulesets"));
    message = "Upgrade to GitHub Pro or make this repository public to enable this feature.";
    expect((await examine()).of("ok rules")).toHaveLength(1);
  });

  test("with a broken config, which also spends nothing", async () => {
    const { w, examine } = await clinic({ files: { [CONFIG]: "max_round: 3" } });
    const { exitCode, of } = await examine();
    expect(exitCode).toBe(1);
    expect(of("problem")).toEqual(like("line 1: .*Did you mean max_rounds"));
    expect(of("unchecked").filter((line) => line.includes("config"))).toEqual(
      like("model", "label", "rules"),
    );
    expect(w.model.calls).toEqual([]);
  });

  test("with an expired token, or a repository that it cannot see", async () => {
    const { clone, examine } = await clinic();
    const expired = await examine({ GITHUB_TOKEN: "ghp_expired" });
    expect(expired.of("problem")).toEqual(like("github: .*wrong or has expired"));
    expect(expired.of("unchecked token")).toHaveLength(1);
    expect((await clone.run(["doctor", "--github", "acme/shoq"])).stdout).toContain(
      "There is no repository acme/shoq",
    );
  });

  test("with no repository, no git, or an old git", async () => {
    const bin = tempDir();
    const said = async (env = {}) => (await cli(["doctor"], { cwd: bin, env })).stdout;
    expect(await said()).toMatch(/^Problem +git: .*git init.*\nUnchecked +config, workflow, model, token/);
    expect(await said({ PATH: bin })).toContain("git was not found. Install it");
    writeFileSync(join(bin, "git"), "#!/bin/sh\necho git version 2.9.5\n", { mode: 0o755 });
    expect(await said({ PATH: bin })).toContain("git 2.9.5 is too old. Install 2.31 or later");
  });
});

describe("models", () => {
  test("each that the config names is asked once, and fails or passes on its own", async () => {
    const config =
      "models: { auditor: claude-opus-5-6, planner: claude-opus-5-6 }\nfallback_model: claude-sonnet-5-5";
    const { w, examine } = await clinic({ files: { [CONFIG]: config } });
    w.model.respond = ({ model }) =>
      ({
        "claude-opus-5-6": { error: { status: 404, type: "not_found_error", message: "no such model" } },
        "claude-sonnet-5-5": { text: "Ready!" },
      })[model] ?? { stop: "max_tokens" };
    const { exitCode, of } = await examine();
    expect(exitCode).toBe(1);
    expect(w.model.calls).toHaveLength(3);
    expect(of("ok model")).toEqual(like("claude-sonnet-5-6"));
    expect(of("problem")).toEqual(like("claude-opus-5-6: .*Check the model's name"));
    expect(of("warning")).toEqual(like("claude-sonnet-5-5 answered, but not with the JSON"));
  });

  test("a key that is missing or wrong is named, and not shown", async () => {
    const { examine } = await clinic();
    expect((await examine({ ANTHROPIC_API_KEY: "" })).of("problem")).toEqual(like("Set ANTHROPIC_API_KEY"));
    const { of, all } = await examine({ ANTHROPIC_API_KEY: "not-the-right-key" });
    expect(of("problem")).toEqual(like("rejected the key.*ANTHROPIC_API_KEY"));
    expect(all).not.toContain("not-the-right-key");
  });
});

test.each([
  ["the placeholder", workflowText("needs-plan", undefined), "problem .*a placeholder"],
  ["another label", workflowText("plan", "a/plan-council@v1"), "problem .*Put 'needs-plan' in"],
  [
    "a permission short",
    SOUND.replace("statuses: write", "statuses: read"),
    "problem .*add statuses: write\\.$",
  ],
  ["no comments", SOUND.replace("issue_comment:", "push:"), "warning .*Add issue_comment"],
  ["bad YAML", `${SOUND}\n\tx: [`, "problem .*at line \\d+.*Mend the YAML"],
  ["no jobs", "name: x", "problem .*is no workflow"],
])("a workflow with %s is reported", async (_, text, finding) => {
  const { of } = await (await clinic({ files: { [WORKFLOW]: text } })).examine();
  expect([...of("problem"), ...of("warning")]).toEqual(like(finding));
});

test("files that have not been pushed are reported", async () => {
  const { clone, examine } = await clinic({ files: { [WORKFLOW]: "" } });
  clone.commit({ [WORKFLOW]: `\ufeff${SOUND.replaceAll("\n", "\r\n")}`, [CONFIG]: "budget_usd: 3" });
  const { exitCode, of } = await examine();
  expect(of("warning")).toEqual(like("The config here is not the one on main", "The workflow here"));
  expect(exitCode).toBe(0);
});

test("each permission that the token lacks is named, and so are issues that are off", async () => {
  const { w, examine } = await clinic();
  for (const name of Object.keys(ALL)) {
    const { of } = await examine({ GITHUB_TOKEN: w.github.tokenFor("acme", { ...ALL, [name]: "read" }) });
    expect(of("problem")).toEqual(like(`token: It may not write ${name.replace("_", "-")}\\. Grant`));
  }
  expect((await examine({ GITHUB_TOKEN: w.github.tokenFor("stranger") })).of("problem")).toEqual(
    like("write access"),
  );
  w.repo.settings = { issuesOff: true };
  expect((await examine()).of("problem")).toEqual(like("Issues are turned off"));
});

test.each([
  ["the workflow's token", SOUND, "problem", ["actions: .*turn on", "label: .*/labels$"]],
  ["another token", `${SOUND}          github-token: \${{ secrets.BOT }}\n`, "problem", ["label"]],
  ["no workflow", "", "warning", ["actions", "label"]],
])(
  "with %s, the Actions setting and the label count for what they would stop",
  async (_, text, state, said) => {
    const { w, examine } = await clinic({
      files: { [WORKFLOW]: text },
      settings: { actionsMayOpenPulls: false },
    });
    w.repo.labels.pop();
    expect((await examine()).of(state)).toEqual(like(...said));
  },
);

describe("rules", () => {
  test("a branch named plan is a problem, since no session's can be made beside it", async () => {
    const { w, examine } = await clinic();
    w.repo.git("branch", "plan");
    expect((await examine()).of("problem rules")).toEqual(like("The branch plan is in the way"));
  });

  const strict = {
    requiredApprovals: 1,
    requiredStatuses: ["ci", "plan-council/audit"],
    requireLinearHistory: true,
  };

  test.each([false, true])(
    "that would hold a merge are listed (classic protection: %s)",
    async (classicProtection) => {
      const { exitCode, of } = await (await clinic({ settings: { ...strict, classicProtection } })).examine();
      expect(of("warning").sort()).toEqual(
        like(
          "requires approval",
          "requires ci, so",
          "plan-council/audit, which other pull requests",
          "merged by squash",
        ),
      );
      expect([exitCode, of("ok rules")]).toEqual([0, []]);
    },
  );

  test("that would refuse a session's commits are a problem, and unknown ones a warning", async () => {
    const listedRules = {
      "": [{ type: "deletion" }, { type: "required_signatures" }],
      main: [{ type: "merge_queue" }, { type: "code_scanning" }],
      "plan/": [{ type: "creation" }],
    };
    const { of } = await (await clinic({ settings: { listedRules } })).examine();
    expect(of("problem")).toEqual(like("plan/session-\\* \\(creation\\) refuse.*Exclude plan/\\*"));
    expect(of("warning")).toEqual(like("merge queue", "the rule code_scanning"));
  });

  test("are those of the config's base, which must exist", async () => {
    const { w, clone, examine } = await clinic({ files: { [CONFIG]: "base: release/2" }, settings: strict });
    expect((await examine()).of("problem")).toEqual(
      like("git: .*release/2", "rules: There is no branch release/2"),
    );
    w.repo.git("branch", "release/2", "main");
    clone.git("branch", "release/2");
    expect((await examine()).of("ok rules")).toEqual(like("No rule on release/2"));
  });
});

describe("a run of the workflow by hand", () => {
  test("checks the runner's own key, token and git, and writes a summary", async () => {
    const { w, dispatch } = await clinic();
    const { exitCode, log, summary } = await dispatch();
    expect(exitCode).toBe(0);
    expect(log).toMatch(/^::notice::unchecked: actions/m);
    const steady = summary
      .replaceAll(w.github.url, "https://github.example")
      .replace(/Version \S+|\\?\$[\d.]+\d/g, "…");
    await expect(steady).toMatchFileSnapshot("__snapshots__/doctor.md");
  });

  test("fails with every problem and its fix at once", async () => {
    const { w, dispatch } = await clinic({ settings: { actionsMayOpenPulls: false } });
    const token = w.github.tokenFor("github-actions[bot]", { ...ALL, statuses: "read" });
    const { exitCode, log, summary } = await dispatch({ "anthropic-api-key": "", "github-token": token });
    expect(exitCode).toBe(1);
    expect(log.split("\n").filter((line) => line.startsWith("::error::"))).toEqual(
      like("Add a repository secret", "may not write statuses", "turn on", "has 3 problems"),
    );
    expect(log + summary).not.toContain(token);
  });

  test("keeps a server's words from becoming log commands", async () => {
    const { w, dispatch } = await clinic();
    w.model.respond = () => ({
      error: { status: 400, type: "invalid_request_error", message: "x\n::stop-commands::a ##[group]b" },
    });
    const { log } = await dispatch();
    expect(log).toContain("stop-commands");
    expect(liveInLog(log.replace(/^::(error|notice)::/gm, ""))).toEqual([]);
  });
});

test("a hand-off that the workflow's token could not make is a problem, here and in the workflow", async () => {
  const { w, examine, dispatch } = await clinic({ files: { [CONFIG]: "handoff: {assignee: copilot}" } });
  expect((await examine()).of("problem")).toEqual(like("handoff: Only a person's token can assign Copilot"));
  expect((await dispatch({ "github-token": w.github.tokenFor("planner[bot]") })).exitCode).toBe(1);
  expect((await dispatch({ "github-token": w.github.tokenFor("acme") })).summary).toContain(
    "can start the agent",
  );
});

test("an assignee under the workflow's own token is not said to start an agent", async () => {
  const { dispatch } = await clinic({ files: { [CONFIG]: "handoff: {assignee: alice}" } });
  const { exitCode, summary } = await dispatch();
  expect([exitCode, summary]).toEqual([0, expect.stringContaining("starts no other workflow")]);
});
