import { expect, test } from "vitest";
import { action, cli } from "../support/doors.ts";
import { drafting, step } from "../support/drafts.ts";
import { DEMO_REPO, panel } from "../support/replies.ts";
import { makeRepo } from "../support/repos.ts";
import { standInModel, world } from "../support/world.ts";

const WRITTEN = [
  "rm -rf /home/olduser",
  "/home/settings",
  "/home/runner/work/other/other/dist",
  `docker://node:20@sha256:${"0f".repeat(32)}`,
  "http://localhost:3000?email=a@b.com",
  "postgres://user:password@host/db",
];
const inCode = (texts: string[]) => texts.map((text) => `\`${text}\``).join(", ");

test("other people's paths, routes and URLs reach the model and the merged plan as written", async () => {
  const commands = [["rm", "-rf", "/home/olduser"]];
  const w = await world({
    issue: { body: inCode(WRITTEN) },
    respond: panel({
      draft: drafting({
        steps: [step("S-1", "Write the notes", { details: inCode(WRITTEN) })],
        verify: commands,
      }),
    }),
  });
  const env = { GITHUB_WORKSPACE: "/home/runner/work/app/app" };
  await action({ ...w, env }, "issues", w.repo.label(w.issue, "needs-plan"));

  const files = ["context.md", "plan.json", "master-plan.md"].map((name) => w.file(name, "main"));
  for (const text of [w.prompt("strategy-1"), ...files]) expect(text).toContain(inCode(WRITTEN));
  expect(JSON.parse(files[1]).steps[0].commands).toEqual(commands);
});

const ASKING = panel({ strategy: { questions: ["Which notes?"] } });

test("a brief on the command line has no page to hide anything, so its markup arrives as typed", async () => {
  const brief = 'Give <a class="x" download> a title, keep <!-- more --> and <?php echo 1 ?>.';
  const model = await standInModel(ASKING);
  await cli(["plan", `Links\n\n${brief}\u200b`], { cwd: makeRepo(DEMO_REPO).dir, model });
  expect(model.calls[0].shared.join()).toContain(`${brief}\n`);
});

test("the path of the clone is rewritten in a brief, which keeps its meaning", async () => {
  const { dir } = makeRepo(DEMO_REPO);
  const model = await standInModel(ASKING);
  await cli(["plan", `Run cd /tmp && rm -rf ${dir}/build`], { cwd: dir, model });
  expect(model.calls[0].shared.join()).toContain("cd /tmp && rm -rf <PROJECT_ROOT>/build");
});
