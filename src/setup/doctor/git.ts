import { run } from "../../adapters/git/process.ts";
import { UsageProblem } from "../../engine/errors.ts";

/** The first to take settings from the environment, which keeps a token out of its arguments. */
const OLDEST = "2.31";

export async function gitVersion(): Promise<string> {
  const version = /\d+(\.\d+)+/.exec(await run(".", ["version"]))?.[0] ?? "0";
  if (version.localeCompare(OLDEST, "en", { numeric: true }) >= 0) return version;
  throw new UsageProblem(`git ${version} is too old. Install ${OLDEST} or later (https://git-scm.com).`);
}
