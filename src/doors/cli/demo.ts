import { cp, mkdir, mkdtemp, readdir, readFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parse } from "yaml";
import { systemClock } from "../../adapters/clock.ts";
import { run as git } from "../../adapters/git/process.ts";
import { Script, scriptedModel } from "../../adapters/models/scripted.ts";
import { messageOf, UsageProblem } from "../../engine/errors.ts";
import { screen } from "../../engine/templates.ts";
import { Life } from "../../hosts/local/life.ts";
import { Service } from "../../hosts/local/service.ts";
import { TRAILER } from "../../plan/progress.ts";
import { DEMOS } from "./demos.ts";
import { EXIT } from "./exit.ts";
import { showCheck } from "./life.ts";
import { conclude } from "./sessions.ts";
import { print, type Terminal, withRuntime } from "./terminal.ts";

const DEMO = fileURLToPath(new URL("../../../demo", import.meta.url));

/** On a terminal, long enough to watch the specialists work side by side. */
const TURN_MS = 350;

export async function demo(
  terminal: Terminal,
  what: keyof typeof DEMOS,
  options: { dir?: string; depth: "quick" | "full" },
): Promise<number> {
  const repo = await unpack(options.dir);
  const { kind } = DEMOS[what];
  const read = (file: string): Promise<string> => readFile(join(DEMO, file), "utf8");
  const asked = await read(DEMOS[what].asked);
  const names =
    what === "check" ? ["quick", what] : [what === "plan" && options.depth === "quick" ? "quick" : what];
  const texts = await Promise.all(names.map((name) => read(`${name}.yaml`)));
  const script = Script.parse(parse(texts.join("\n"), { merge: true }));
  const model = scriptedModel(script, systemClock, terminal.stderr.isTTY ? TURN_MS : 0);
  print(terminal, screen("demo-opening", { repo, request: asked.split("\n")[0] }));
  terminal.stdout.write("\n");

  // Each commit names its model, and must not credit Claude with a script.
  const config = { model: "scripted", prices: { scripted: { input: 0, output: 0 } } };
  const story = await withRuntime(terminal, async (runtime) => {
    const service = new Service(repo, { ...runtime, model: () => model }, config);
    return service.wait(await service.start({ kind, text: asked, typed: true, id: "demo" }));
  });
  if (what === "check") {
    await buildHastily(repo, story.where);
    terminal.stdout.write(
      `The plan is merged, and the branch "expiry" says that it builds S-1.\n\n$ plan-council check demo\n`,
    );
    const check = await withRuntime(terminal, (runtime) =>
      new Life(repo, { ...runtime, model: () => model }, config).check({ id: "demo" }),
    );
    // The faults are what the demo is for.
    return showCheck(terminal, check, {}) === EXIT.interrupted ? EXIT.interrupted : EXIT.passed;
  }
  // On a terminal, the same commits have just scrolled by.
  if (!terminal.stdout.isTTY || !terminal.stderr.isTTY) {
    const log = await git(repo, ["log", "--reverse", "--format=%h %s", `main..${story.where}`]);
    terminal.stdout.write(`$ git log --oneline --reverse main..${story.where}\n${log}\n\n`);
  }
  return conclude(terminal, story, { repo });
}

/** Merges the plan, and commits work that misses part of it. */
async function buildHastily(dir: string, plan: string): Promise<void> {
  await git(dir, ["merge", "--quiet", "--ff-only", "--no-verify-signatures", plan]);
  await git(dir, ["switch", "--quiet", "--create", "expiry"]);
  await cp(join(DEMO, "work"), dir, { recursive: true });
  await commitAll(dir, `Let short links expire\n\n${TRAILER}: demo/S-1`);
}

async function commitAll(dir: string, message: string): Promise<void> {
  const date = "2026-01-01T00:00:00Z";
  const env = { GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date };
  await git(dir, ["add", "--all", "--force"]);
  await git(dir, ["commit", "--quiet", "--no-verify", "--no-gpg-sign", `--message=${message}`], { env });
}

/** Makes a git repository of the bundled files. Its one commit has the same sha everywhere. */
async function unpack(asked: string | undefined): Promise<string> {
  const dir = asked ?? (await mkdtemp(join(tmpdir(), "plan-council-demo-")));
  await mkdir(dir, { recursive: true }).catch((error: unknown) => {
    throw new UsageProblem(`Cannot make the folder ${dir}: ${messageOf(error)}`);
  });
  if ((await readdir(dir)).length > 0)
    throw new UsageProblem(`${dir} is not empty. Give --dir a new or empty folder.`);
  await cp(join(DEMO, "repo"), dir, { recursive: true });

  await git(dir, ["init", "--quiet", "--template=", "--initial-branch=main"]);
  await git(dir, ["config", "user.name", "Plan Council demo"]);
  await git(dir, ["config", "user.email", "demo@example.invalid"]);
  await commitAll(dir, "Add a small link shortener");
  return dir;
}
