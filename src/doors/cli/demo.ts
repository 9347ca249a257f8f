import { cp, mkdir, mkdtemp, readdir, readFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parse } from "yaml";
import { systemClock } from "../../adapters/clock.ts";
import { run as git } from "../../adapters/git/process.ts";
import { Script, scriptedModel } from "../../adapters/models/scripted.ts";
import { messageOf, UsageProblem } from "../../engine/errors.ts";
import { openLocal } from "../../hosts/local/host.ts";
import { conveneLocally } from "../../hosts/local/local-council.ts";
import { planLocally } from "../../hosts/local/local-plan.ts";
import type { Runtime } from "../../hosts/ports.ts";
import { adjourn } from "./council.ts";
import { conclude } from "./plan.ts";
import { print, type Terminal, withRuntime } from "./terminal.ts";

const DEMO = fileURLToPath(new URL("../../../demo", import.meta.url));

/** On a terminal, long enough to watch the specialists work side by side. */
const TURN_MS = 350;

export async function demo(
  terminal: Terminal,
  what: "plan" | "council",
  options: { dir?: string },
): Promise<number> {
  const repo = await unpack(options.dir);
  const asked = await readFile(join(DEMO, what === "plan" ? "request.md" : "question.md"), "utf8");
  const script = Script.parse(parse(await readFile(join(DEMO, `${what}.yaml`), "utf8"), { merge: true }));
  const model = scriptedModel(script, systemClock, terminal.stderr.isTTY ? TURN_MS : 0);
  print(terminal, false, "demo-opening", { repo, request: asked.split("\n")[0] });
  terminal.stdout.write("\n");

  const { config, ...opened } = await openLocal(repo);
  // Each commit names its model, and must not credit Claude with a script.
  const prices = { scripted: { input: 0, output: 0 } };
  const local = { ...opened, config: { ...config, model: "scripted", prices } };
  async function play<R extends { branch: string }>(job: (runtime: Runtime) => Promise<R>): Promise<R> {
    const report = await withRuntime(terminal, job, model);
    // On a terminal, the same commits have just scrolled by.
    if (terminal.stdout.isTTY && terminal.stderr.isTTY) return report;
    const log = await local.git.run(["log", "--reverse", "--format=%h %s", `main..${report.branch}`]);
    terminal.stdout.write(`$ git log --oneline --reverse main..${report.branch}\n${log}\n\n`);
    return report;
  }
  return what === "plan"
    ? conclude(terminal, await play((runtime) => planLocally(local, { brief: asked, id: "demo" }, runtime)), {
        repo,
      })
    : adjourn(
        terminal,
        await play((runtime) => conveneLocally(local, { question: asked, id: "demo" }, runtime)),
        { repo },
      );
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
  await git(dir, ["add", "--all", "--force"]);
  const date = "2026-01-01T00:00:00Z";
  await git(
    dir,
    ["commit", "--quiet", "--no-verify", "--no-gpg-sign", "--message=Add a small link shortener"],
    {
      env: { GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date },
    },
  );
  return dir;
}
