// --help must come at once, so this file imports no command's code: each action loads its own.
import { Argument, Command, CommanderError, Option } from "commander";
import { messageOf, UsageProblem } from "../../engine/errors.ts";
import { ASKED_DEPTHS, DEPTHS, usage as planning } from "../../protocols/planning/usage.ts";
import { USAGES } from "../../protocols/usages.ts";
import { PACKAGE } from "../../setup/package.ts";
import { useProxy } from "../proxy.ts";
import { DEMOS } from "./demos.ts";
import { EXIT } from "./exit.ts";
import type { Terminal } from "./terminal.ts";

const STEERING = [
  ...USAGES.flatMap(({ verbs }) => Object.entries(verbs).map(([verb, about]) => ({ verb, ...about }))),
  { verb: "stop", usage: "", does: "stop a session or a council, until it is resumed" },
  { verb: "resume", usage: "", does: "continue a session or a council from its last commit" },
];

const depthOption = (): Option =>
  new Option("--depth <depth>", "one author and a reviewer, or competing plans").choices(ASKED_DEPTHS);

export function program(terminal: Terminal, exit: (code: number) => void): Command {
  const root = new Command("plan-council")
    .description("A panel of Claude specialists drafts, reviews and audits a plan for a change to your code.")
    .version(PACKAGE.version)
    // Otherwise a --version among the words of a revision would end the command in silence.
    .enablePositionalOptions()
    .exitOverride()
    .hook("preAction", () => useProxy(terminal.env))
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

  for (const protocol of USAGES) {
    const { request, session, does, base } = protocol.words;
    inRepo(`${protocol.name} [${request}]`, `${does}, on a new branch ${protocol.branchOf("<id>")}`)
      .option("--file <path>", `read the ${request} from a file, or - for standard input`)
      .option("--base <ref>", `${base} (default: base in the config, or HEAD)`)
      .option("--id <id>", `the ${session}'s id (default: the date and a counter)`)
      .action(async (typed, options) =>
        exit(await (await import("./start.ts")).start(terminal, protocol.name, typed, options)),
      );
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
      const { untilRest } = await import("./sessions.ts");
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
  ).action(async (id, options) => (await import("./life.ts")).status(terminal, id, options));
  againstBase(
    "prompt <id> [S-n]",
    "print a step, or every ready one, for a coding agent to build; needs no key",
  ).action(async (id, step, options) =>
    exit(await (await import("./life.ts")).prompt(terminal, id, step, options)),
  );
  againstBase("drift <id>", "say whether a plan still fits the code; needs no key").action(
    async (id, options) => exit(await (await import("./life.ts")).drift(terminal, id, options)),
  );
  againstBase("check <id>", "hold a branch against the steps that it builds")
    .option("--head <ref>", "the work to check", "HEAD")
    .option("--uncommitted", "check the work tree as it is, with its untracked files")
    .option("--steps <S-1,S-2>", "its steps (default: those in its trailers, or else all that are not done)")
    .option("--files-only", "only compare the files that it touches with the plan's; needs no key")
    .action(async (id, options) => exit(await (await import("./life.ts")).check(terminal, id, options)));
  inRepo("ask <id> <question...>", "answer a question from a plan, its record and the code").action(
    async (id, words, options) => (await import("./life.ts")).ask(terminal, id, words.join(" "), options),
  );

  inRepo("issues <id> [S-n...]", "make a GitHub issue of each step of a merged plan; needs GITHUB_TOKEN")
    .option("--to <owner/repo>", "the repository on GitHub (default: that of the remote origin)")
    .action(async (id, steps, options) => (await import("./issues.ts")).issues(terminal, id, steps, options));

  inRepo("verify <id>", "check a plan's record, from git history alone").action(async (id, options) =>
    exit(await (await import("./verify.ts")).verify(terminal, id, options)),
  );

  inRepo("show [id]", "list the sessions, or tell one's story").action(async (id, options) =>
    (await import("./sessions.ts")).show(terminal, id, options),
  );

  const github = new Option(
    "--github <owner/repo>",
    "the repository on GitHub (default: that of the remote origin)",
  );
  inRepo("init", "write the workflow and a config, and say what is left to set up")
    .addOption(github)
    .option("--uses <owner/repo@ref>", "the copy of Plan Council that the workflow runs")
    .action(async (options) => (await import("./init.ts")).init(terminal, options));

  inRepo("doctor", "check the set-up, with one tiny call to each model")
    .addOption(github)
    .action(async (options) => exit(await (await import("./doctor.ts")).doctor(terminal, options)));

  root
    .command("demo")
    .description(
      "plan, debate or check a change to a small bundled repository, with scripted replies and no key",
    )
    .addArgument(new Argument("[what]", "which to show").choices(Object.keys(DEMOS)).default("plan"))
    .addOption(depthOption().choices(DEPTHS).default("full"))
    .option("--dir <dir>", "where to keep that repository (default: a new temporary folder)")
    .action(async (what, options) => exit(await (await import("./demo.ts")).demo(terminal, what, options)));

  root
    .command("mcp")
    .description("serve the repository's plans to a coding agent, over MCP on standard input and output")
    .option("--repo <dir>", "the git repository", ".")
    .action(async ({ repo }) => (await import("../mcp/serve.ts")).serveMcp(terminal, repo));

  root
    .command("serve")
    .description("run the GitHub App; a first start shows the page that registers it")
    .addOption(
      new Option("--role <role>", "with REDIS_URL, only take deliveries or only run jobs")
        .choices(["all", "web", "worker"])
        .default("all"),
    )
    .action(async ({ role }) => {
      const { serve } = await import("../app/serve.ts");
      await serve(terminal.env, role, terminal.shutdown());
      // All work has ended, but BullMQ never gives up a connection to a Redis that went away.
      setTimeout(() => process.exit(), 1_000).unref();
    });
  return root;
}

/** Runs one command line, and returns the exit code. */
export async function cli(args: readonly string[], terminal: Terminal): Promise<number> {
  let code = EXIT.passed;
  try {
    await program(terminal, (given) => {
      code = given;
    }).parseAsync(args, { from: "user" });
    return code;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.passed : EXIT.usage;
    const { terminal: safe, scrubber } = await import("../../text/index.ts");
    const { secretsIn } = await import("../secrets.ts");
    const redacted = scrubber({ secrets: secretsIn(terminal.env), roots: [] })(messageOf(error));
    terminal.stderr.write(`plan-council: ${safe(redacted)}\n`);
    return error instanceof UsageProblem ? EXIT.usage : EXIT.interrupted;
  }
}
