import { expect, test } from "vitest";
import { stepPrompts } from "../../src/index.ts";
import { cli } from "../support/doors.ts";
import { drafting, step } from "../support/drafts.ts";
import { timeless } from "../support/life.ts";
import { DEMO_REPO, panel, REFUSAL } from "../support/replies.ts";
import { makeRepo } from "../support/repos.ts";
import { standInModel } from "../support/world.ts";

const DETAILS =
  "Return a Promise<Note[]> from `GET /notes`, typed with @types/node. It fixes #1.\n\n```cpp\n::testing::InitGoogleTest();\n```";

const draft = drafting({
  steps: [
    step("S-1", "Write the notes"),
    step("S-2", "Serve the notes", {
      files: [{ path: "src/server.js", action: "change" }],
      details: DETAILS,
      traps: [
        { fact: "Every other path is a <code>.", path: "src/server.js", quote: "request.url.slice(1)" },
      ],
      tests: ["`/notes` answers 200, with:\n```json\n[]\n```"],
      dependsOn: ["S-1"],
    }),
    step("S-3", "Export the notes", { files: [{ path: "scripts/export.js", action: "change" }] }),
  ].map((one) => ({ ...one, covers: ["R-1"] })),
});

test("prompt gives a step as it was written, once the plan has passed and while the step can be built", async () => {
  const repo = makeRepo(DEMO_REPO);
  let audit = REFUSAL;
  const model = await standInModel((call) => panel({ strategy: { depth: "quick" }, draft, audit })(call));
  const prompt = (...args: string[]) => cli(["prompt", "n", ...args], { cwd: repo.dir });
  const refusal = (exitCode: number, text: string) => ({
    exitCode,
    stdout: "",
    stderr: expect.stringContaining(text),
  });
  await cli(["plan", "I asked for a plan", "--id", "n"], { cwd: repo.dir, model });
  expect(await prompt("S-1")).toMatchObject(refusal(2, "has not passed"));
  audit = undefined;
  expect(await cli(["resume", "n"], { cwd: repo.dir, model })).toMatchObject({ exitCode: 0 });
  expect((await prompt()).stdout.match(/^Plan-Implements: .*/gm)).toEqual([
    "Plan-Implements: n/S-1",
    "Plan-Implements: n/S-3",
  ]);
  expect(await prompt("S-2")).toMatchObject(refusal(1, "S-2 is blocked by S-1."));
  expect(await prompt("second")).toMatchObject(refusal(2, "Choose from: S-1, S-2, S-3"));

  repo.git("merge", "--no-ff", "plan/session-n");
  repo.commit({ "S-1.md": "The notes\n", "scripts/export.js": null }, "Write\n\nPlan-Implements: n/S-1");
  expect(await prompt("S-3")).toMatchObject(refusal(1, "S-3 is stale: scripts/export.js is gone."));
  const { stdout } = await prompt("s-2");
  expect(stdout).toContain(DETAILS);
  await expect(`${timeless(stdout)}\n`).toMatchFileSnapshot("__snapshots__/prompt.md");
  const logged = await cli(["prompt", "n"], { cwd: repo.dir, env: { GITHUB_ACTIONS: "true" } });
  expect(logged.stdout).toContain("\n: :testing");

  const report = await stepPrompts("n", { repo: repo.dir, env: {} });
  expect(report).toEqual(JSON.parse((await prompt("--json")).stdout));
  expect(report).toMatchObject({
    prompts: [{ steps: ["S-2"], text: `${stdout}\n` }],
    held: [
      { step: "S-1", why: "done" },
      { step: "S-3", why: "stale" },
    ],
  });
});
