import { openGit } from "../../adapters/git/git.ts";
import { lookUp } from "../../hosts/local/archive.ts";
import { verifyRecord } from "../../hosts/local/verify.ts";
import { EXIT, print, type RepoOptions, type Terminal } from "./terminal.ts";

export async function verify(terminal: Terminal, typed: string, options: RepoOptions): Promise<number> {
  const git = await openGit(options.repo);
  const verification = await verifyRecord(git, (await lookUp(git, typed, "plan")).id);
  print(terminal, options.json, "planning/verification", verification);
  return verification.sound ? EXIT.passed : EXIT.needsPerson;
}
