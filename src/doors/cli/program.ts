import { createRequire } from "node:module";
import { Argument, Command, CommanderError, Option } from "commander";
import { messageOf, UsageProblem } from "../../engine/errors.ts";
import { PROTOCOLS } from "../../protocols/index.ts";
import { planning } from "../../protocols/planning/protocol.ts";
import { AskedDepth, Depth } from "../../protocols/planning/state.ts";
import { terminal as safe, scrubber } from "../../text/index.ts";
import { secretsIn } from "../environment.ts";
import { useProxy } from "../proxy.ts";
import { DEMOS, demo } from "./demo.ts";
import { doctor } from "./doctor.ts";
import { init } from "./init.ts";
import { issues } from "./issues.ts";
import { ask, check, drift, prompt, status } from "./life.ts";
import { show, untilRest } from "./sessions.ts";
import { start } from "./start.ts";
import { EXIT, type Terminal } from "./terminal.ts";
import { verify } from "./verify.ts";

const { version }: { version: string } = createRequire(import.meta.url)("../../../package.json");

const STEERING = [
  ...PROTOCOLS.flatMap(({ verbs }) => Object.entries(verbs).map(([verb, about]) => ({ verb, ...about }))),
  { verb: "stop", usage: "", does: "stop a session or a council, until it is resumed" },
  { verb: "resume", usage: "", does: "continue a session or a council from its last commit" },
];

const depthOption = (): Option =>
  new Option("--depth <depth>", "one author and a reviewer, or competing plans").choices(AskedDepth.options);

export function program(terminal: Terminal, exit: (code: number) => void): Command {
  const root = new Command("plan-council")
    .description("A panel of Claude specialists drafts, reviews and audits a plan for a change to your code.")
    .version(version)
    // Otherwise a --version among the words of a revision would end the command in silence.
    .enablePositionalOptions()
    .exitOverride()
    .showHelpAfterError("Add --help to see how it is used.")
    .configureOutput({
      writeOut: (text) => terminal.stdout.write(text),
      writeErr: (text) => terminal.stderr.write(text),
    });
  const inRepo = (name: string, description: string): Command =>
    root
      .command(name)
      .description(description)
      .option("--repo <dir>", "the git repository", ".")
      .option("--json", "print the result as JSON");

  for (const protocol of PROTOCOLS) {
    const { request, session, does, base } = protocol.words;
    inRepo(`${protocol.name} [${request}]`, `${does}, on a new branch ${protocol.branchOf("<id>")}`)
      .option("--file <path>", `read the ${request} from a file, or - for standard input`)
      .option("--base <ref>", `${base} (default: base in the config, or HEAD)`)
      .option("--id <id>", `the ${session}'s id (default: the date and a counter)`)
      .action(async (typed, options) => exit(await start(terminal, protocol, typed, options)));
  }
  root.commands
    .find((command) => command.name() === planning.name)
    ?.option("--specialists <a,b>", "fix the panel's seats")
    .addOption(depthOption())
    .option("--dry-run", "show the files that the panel would start from and the likely cost; needs no key")
    .addOption(
      new Option(
        "--issue <owner/repo#42>",
        "plan an issue on a pull request, or resume its session; needs GITHUB_TOKEN",
      ).conflicts(["file", "base", "id", "specialists", "depth"]),
    )
    .option("--again", "with --issue, start the next session after a merged one");

  for (const { verb, usage, does } of STEERING) {
    const command = inRepo(`${verb} <id> ${usage}`.trim(), does).action(async function () {
      const [id = "", ...words] = this.args;
      const { takeOver, depth } = this.opts();
      if (depth) words.unshift(`--depth ${depth}`);
      exit(
        await untilRest(terminal, this.opts(), (service) =>
          service.steer({ id, verb, text: words.join(" "), takeOver }),
        ),
      );
    });
    if (verb === "replan") command.addOption(depthOption());
    if (verb !== "stop")
      command.option("--take-over", "do not wait for another process that is running the session");
  }

  const againstBase = (name: string, description: string): Command =>
    inRepo(name, description).option(
      "--base <ref>",
      "the branch to hold the plan against (default: the one that it was made for)",
    );
  againstBase(
    "status <id>",
    "say which of a plan's steps are done, in progress, ready, blocked or stale",
  ).action((id, options) => status(terminal, id, options));
  againstBase(
    "prompt <id> [S-n]",
    "print a step, or every ready one, for a coding agent to build; needs no key",
  ).action(async (id, step, options) => exit(await prompt(terminal, id, step, options)));
  againstBase("drift <id>", "say whether a plan still fits the code; needs no key").action(
    async (id, options) => exit(await drift(terminal, id, options)),
  );
  againstBase("check <id>", "hold a branch against the steps that it builds")
    .option("--head <ref>", "the work to check", "HEAD")
    .option("--steps <S-1,S-2>", "its steps (default: those in its trailers, or else all that are not done)")
    .option("--files-only", "only compare the files that it touches with the plan's; needs no key")
    .action(async (id, options) => exit(await check(terminal, id, options)));
  inRepo("ask <id> <question...>", "answer a question from a plan, its record and the code").action(
    (id, words, options) => ask(terminal, id, words.join(" "), options),
  );

  inRepo("issues <id> [S-n...]", "make a GitHub issue of each step of a merged plan; needs GITHUB_TOKEN")
    .option("--to <owner/repo>", "the repository on GitHub (default: that of the remote origin)")
    .action((id, steps, options) => issues(terminal, id, steps, options));

  inRepo("verify <id>", "check a plan's record, from git history alone").action(async (id, options) =>
    exit(await verify(terminal, id, options)),
  );

  inRepo("show [id]", "list the sessions, or tell one's story").action((id, options) =>
    show(terminal, id, options),
  );

  const github = new Option(
    "--github <owner/repo>",
    "the repository on GitHub (default: that of the remote origin)",
  );
  inRepo("init", "write the workflow and a config, and say what is left to set up")
    .addOption(github)
    .option("--uses <owner/repo@ref>", "the copy of Plan Council that the workflow runs")
    .action((options) => init(terminal, options));

  inRepo("doctor", "check the set-up, with one tiny call to each model")
    .addOption(github)
    .action(async (options) => exit(await doctor(terminal, options)));

  root
    .command("demo")
    .description(
      "plan, debate or check a change to a small bundled repository, with scripted replies and no key",
    )
    .addArgument(new Argument("[what]", "which to show").choices(Object.keys(DEMOS)).default("plan"))
    .addOption(depthOption().choices(Depth.options).default("full"))
    .option("--dir <dir>", "where to keep that repository (default: a new temporary folder)")
    .action(async (what, options) => exit(await demo(terminal, what, options)));

  root
    .command("serve")
    .description("run the GitHub App; a first start shows the page that registers it")
    .addOption(
      new Option("--role <role>", "with REDIS_URL, only take deliveries or only run jobs")
        .choices(["all", "web", "worker"])
        .default("all"),
    )
    .action(async ({ role }) => {
      // Probot takes longer to load than most commands take to run.
      const { serve } = await import("../app/serve.ts");
      await serve(terminal.env, role, terminal.shutdown());
    });
  return root;
}

/** Runs one command line, and returns the exit code. */
export async function cli(args: readonly string[], terminal: Terminal): Promise<number> {
  let code = EXIT.passed;
  try {
    await useProxy(terminal.env);
    await program(terminal, (given) => {
      code = given;
    }).parseAsync(args, { from: "user" });
    return code;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.passed : EXIT.usage;
    const redacted = scrubber({ secrets: secretsIn(terminal.env), roots: [] })(messageOf(error));
    terminal.stderr.write(`plan-council: ${safe(redacted)}\n`);
    return error instanceof UsageProblem ? EXIT.usage : EXIT.interrupted;
  }
}
