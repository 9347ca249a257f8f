import { execa, type Result } from "execa";
import { Problem, UsageProblem } from "../../engine/errors.ts";
import { ENV, withDefaults } from "./defaults.ts";

export const FETCH_TIMEOUT_MS = 10 * 60_000;

export interface RunOptions {
  input?: string | Uint8Array;
  /** Extra "key=value" settings. They show in the process's arguments, so never a secret. */
  config?: readonly string[];
  env?: Readonly<Record<string, string | undefined>>;
  timeoutMs?: number;
}

type Ending = Pick<Result, "failed" | "timedOut" | "exitCode" | "signal" | "code"> & { stderr?: string };

export class GitFailure extends Problem {
  override name = "GitFailure";
  readonly exitCode: number | undefined;
  readonly timedOut: boolean;
  /** Why it failed, in git's words where there are any. */
  readonly reason: string;

  constructor(command: string | undefined, { exitCode, timedOut, signal, code, stderr = "" }: Ending) {
    const said = stderr.replace(/^(fatal|error): /gm, "").trim();
    const reason = timedOut ? "it took too long" : said || `it ended with ${code ?? signal ?? exitCode}`;
    super(`git ${command} failed: ${reason}`);
    this.exitCode = exitCode;
    this.timedOut = timedOut;
    this.reason = reason;
  }
}

export async function run(dir: string, args: readonly string[], options: RunOptions = {}): Promise<string> {
  const result = await start(dir, args, options, true);
  check(args, result);
  return result.stdout ?? "";
}

/** Undefined if git ran and said no, rather than being killed or missing. */
export function unlessRefused(output: Promise<string>): Promise<string | undefined> {
  return output.catch((error: unknown) =>
    error instanceof GitFailure && error.exitCode !== undefined ? undefined : Promise.reject(error),
  );
}

export async function* stream(
  dir: string,
  args: readonly string[],
  options: RunOptions = {},
): AsyncGenerator<Buffer, void> {
  const child = start(dir, args, options, false);
  try {
    yield* child.stdout;
    check(args, await child);
  } finally {
    child.kill();
    await child;
  }
}

function start(dir: string, args: readonly string[], options: RunOptions, buffer: boolean) {
  // With -C rather than execa's `cwd`, ENOENT can only mean that git itself is missing.
  return execa("git", ["-C", dir, ...withDefaults(args, options.config)], {
    input: options.input ?? "",
    env: { ...ENV, ...options.env },
    timeout: options.timeoutMs,
    buffer: { stdout: buffer },
    reject: false,
  });
}

function check(args: readonly string[], ending: Ending): void {
  if (ending.code === "ENOENT") {
    throw new UsageProblem("git was not found. Install it (https://git-scm.com) and put it on the PATH.");
  }
  if (ending.failed) throw new GitFailure(args[0], ending);
}
