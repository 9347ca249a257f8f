import { openGit } from "../../adapters/git/git.ts";
import { screen } from "../../engine/templates.ts";
import { planFromIssue, previewIssue } from "../../hosts/github/issue.ts";
import { issueNamed, originOf } from "../addresses.ts";
import { onGitHub } from "../github.ts";
import { EXIT, exitCodeOf } from "./exit.ts";
import { print, type RepoOptions, type Terminal, withRuntime } from "./terminal.ts";

export async function planIssue(
  terminal: Terminal,
  typed: string,
  options: RepoOptions & { again?: boolean; dryRun?: boolean },
): Promise<number> {
  const { env } = terminal;
  const name = await issueNamed(typed, env, async () => originOf(await openGit(options.repo), env));
  if (options.dryRun) {
    const data = await withRuntime(terminal, (runtime) =>
      onGitHub(env, runtime, (github) => previewIssue(name, github)),
    );
    print(terminal, screen("planning/preview", data), options.json && data);
    return EXIT.passed;
  }
  const report = await withRuntime(terminal, (runtime) =>
    onGitHub(env, runtime, (github) => planFromIssue({ ...name, again: options.again }, github)),
  );
  const issue = `${name.repository.owner}/${name.repository.repo}#${name.number}`;
  print(terminal, screen("planning/issue", { ...report, issue }), options.json && report);
  const { hold } = report;
  return hold && hold.kind !== "manual" ? exitCodeOf(hold) : EXIT.passed;
}
