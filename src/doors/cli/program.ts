import { createRequire } from "node:module";
import { Argument, Command, CommanderError, Option } from "commander";
import { messageOf, UsageProblem } from "../../engine/errors.ts";
import type { Named } from "../../hosts/local/archive.ts";
import { terminal as safe } from "../../text/index.ts";
import { secretsIn } from "../environment.ts";
import { council } from "./council.ts";
import { demo } from "./demo.ts";
import { doctor } from "./doctor.ts";
import { init } from "./init.ts";
import { plan } from "./plan.ts";
import { show } from "./show.ts";
import { issues, steer } from "./steer.ts";
import { EXIT, type Terminal } from "./terminal.ts";
import { verify } from "./verify.ts";

const { version }: { version: string } = createRequire(import.meta.url)("../../../package.json");

const STEERING: { usage: string; description: string; kind?: Named["kind"] }[] = [
  { usage: "revise <id> <text...>", description: "change a plan as you say, or answer a Q-n", kind: "plan" },
  {
    usage: "replan <id> [text...]",
    description: "plan again from the strategy, or answer the Planner",
    kind: "plan",
  },
  {
    usage: "accept <id> [Q-n...]",
    description: "take a plan's recommendations on its open choices",
    kind: "plan",
  },
  {
    usage: "overrule <id> <O-n> <reason...>",
    description: "close an open blocker against its raiser",
    kind: "plan",
  },
  {
    usage: "uphold <id> <O-n...>",
    description: "close an open blocker, and make the plan follow it",
    kind: "plan",
  },
  { usage: "decide <id> <answer...>", description: "answer a council's question", kind: "council" },
  { usage: "stop <id>", description: "stop a session or a council, until it is resumed" },
  { usage: "resume <id>", description: "continue a session or a council from its last commit" },
];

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

  inRepo("plan [brief]", "plan a change, on a new branch plan/session-<id>")
    .option("--file <path>", "read the brief from a file, or - for standard input")
    .option("--base <ref>", "the commit to plan against (default: base in the config, or HEAD)")
    .option("--id <id>", "the session's id (default: the date and a counter)")
    .option("--specialists <a,b>", "fix the panel's seats")
    .option("--dry-run", "show the files that the panel would start from and the likely cost; needs no key")
    .addOption(
      new Option(
        "--issue <owner/repo#42>",
        "plan an issue on a pull request, or resume its session; needs GITHUB_TOKEN",
      ).conflicts(["file", "base", "id", "specialists", "dryRun"]),
    )
    .option("--again", "with --issue, start the next session after a merged one")
    .action(async (brief, options) => exit(await plan(terminal, brief, options)));

  inRepo("council [question]", "debate a decision, on a new branch council/<id>")
    .option("--file <path>", "read the question from a file, or - for standard input")
    .option("--base <ref>", "the commit that the advisors read (default: base in the config, or HEAD)")
    .option("--id <id>", "the council's id (default: the date and a counter)")
    .action(async (question, options) => exit(await council(terminal, question, options)));

  for (const { usage, description, kind } of STEERING) {
    inRepo(usage, description).action(async function () {
      const [id = "", ...words] = this.args;
      exit(await steer(terminal, id, { verb: this.name(), text: words.join(" ") }, this.opts(), kind));
    });
  }

  inRepo("issues <id>", "make a GitHub issue of each step of a merged plan; needs GITHUB_TOKEN")
    .option("--to <owner/repo>", "the repository on GitHub (default: that of the remote origin)")
    .action((id, options) => issues(terminal, id, options));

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
    .description("plan or debate a change to a small bundled repository, with scripted replies and no key")
    .addArgument(new Argument("[what]", "which to show").choices(["plan", "council"]).default("plan"))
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
    await program(terminal, (given) => {
      code = given;
    }).parseAsync(args, { from: "user" });
    return code;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.passed : EXIT.usage;
    const redacted = secretsIn(terminal.env).reduce(
      (text, secret) => text.replaceAll(secret, "[REDACTED]"),
      messageOf(error),
    );
    terminal.stderr.write(`plan-council: ${safe(redacted)}\n`);
    return error instanceof UsageProblem ? EXIT.usage : EXIT.interrupted;
  }
}
