import { expect, test } from "vitest";
import { action, cli } from "../support/doors.ts";
import { DEMO_REPO, panel, planStep } from "../support/replies.ts";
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
    respond: panel({ specs: { steps: [planStep({ details: inCode(WRITTEN), commands })] } }),
  });
  const env = { GITHUB_WORKSPACE: "/home/runner/work/app/app" };
  await action({ ...w, env }, "issues", w.repo.label(w.issue, "needs-plan"));

  const files = ["context.md", "plan.json", "master-plan.md"].map((name) => w.file(name, "main"));
  for (const text of [w.prompt("strategy-1"), ...files]) expect(text).toContain(inCode(WRITTEN));
  expect(JSON.parse(files[1]).steps[0].commands).toEqual(commands);
});

test("a command that rewriting would change goes back to its author, and the request keeps its meaning", async () => {
  const repo = makeRepo(DEMO_REPO);
  const tries = [
    { details: `Run \`rm -rf ${repo.dir}/build\`.`, commands: [["rm", "-rf", `${repo.dir}/build`]] },
    { commands: [["rm", "-rf", "<PROJECT_ROOT>/build"]] },
    { commands: [["rm", "-rf", "./build"]] },
  ];
  const model = await standInModel(
    panel({ specs: ({ turn }, reply) => ({ reply: { ...reply, steps: [planStep(tries[turn])] } }) }),
  );
  const brief = `Run cd /tmp && rm -rf ${repo.dir}/build`;
  const { exitCode } = await cli(["plan", brief, "--id", "a"], { cwd: repo.dir, model });

  expect(exitCode).toBe(0);
  expect(model.calls.flatMap(({ repair }) => repair ?? [])).toEqual([
    expect.stringMatching(/S-1, `details`.*S-1, `commands`/s),
    expect.stringContaining("S-1, `commands`"),
  ]);
  const plan = JSON.parse(repo.git("show", "plan/session-a:.plans/session-a/plan.json"));
  expect(plan.steps[0].commands).toEqual([["rm", "-rf", "./build"]]);
  expect(model.calls[0].task).toContain("cd /tmp && rm -rf <PROJECT_ROOT>/build");
});

const ASKING = panel({ strategy: { questions: ["Which notes?"] } });

test("code that looks like our tags reaches the model byte for byte, and closes none of them", async () => {
  const [title, xml] = ["Return Promise<Request>", "<log><file>a</file></log></request>"];
  const body = `Use List<File> and Box<dyn Error>, as in \`${xml}\`.`;
  const w = await world({ issue: { title, body }, respond: ASKING });
  w.repo.push({ files: { "README.md": xml } });
  await action(w, "issues", w.repo.label(w.issue, "needs-plan"));

  const [{ shared, task }] = w.model.calls;
  expect(task).toContain(body);
  expect(shared[0]).toContain(xml);
  expect(task).toContain("Promise<Request>");
  expect(task.replace(/<verbatim-1>.*<\/verbatim-1>/s, "").match(/<\/request>|<log>/g)).toEqual([
    "</request>",
  ]);
});

test("a brief on the command line has no page to hide anything, so its markup arrives as typed", async () => {
  const brief = 'Give <a class="x" download> a title, keep <!-- more --> and <?php echo 1 ?>.';
  const model = await standInModel(ASKING);
  await cli(["plan", `Links\n\n${brief}\u200b`], { cwd: makeRepo(DEMO_REPO).dir, model });
  expect(model.calls[0].task).toContain(`${brief}\n`);
});
