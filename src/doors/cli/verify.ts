import { openGit } from "../../adapters/git/git.ts";
import { screen } from "../../engine/templates.ts";
import { lookUp } from "../../hosts/local/archive.ts";
import { verifyRecord } from "../../hosts/local/verify.ts";
import { planning } from "../../protocols/planning/protocol.ts";
import { EXIT } from "./exit.ts";
import { print, type RepoOptions, type Terminal } from "./terminal.ts";

export async function verify(terminal: Terminal, typed: string, options: RepoOptions): Promise<number> {
  const git = await openGit(options.repo);
  const verification = await verifyRecord(git, (await lookUp(git, typed, [planning])).id);
  print(terminal, screen("planning/verification", verification), options.json && verification);
  return verification.sound ? EXIT.passed : EXIT.needsPerson;
}
