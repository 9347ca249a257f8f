import type { Readable, Writable } from "node:stream";
import { commandLine } from "../../adapters/templates.ts";
import type { Screen } from "../../engine/templates.ts";
import type { Runtime } from "../../hosts/ports.ts";
import { templates } from "../../hosts/templates.ts";
import { terminalJson } from "../../text/index.ts";
import { type Environment, runtimeFrom } from "../environment.ts";
import { progressOn } from "./progress.ts";
import { wrapped } from "./wrap.ts";

export interface Terminal {
  env: Environment;
  stdin: Readable;
  stdout: Writable & { isTTY?: boolean; columns?: number };
  stderr: NodeJS.WriteStream;
  /** Starts listening for Ctrl-C. Until then, it simply ends the process. */
  shutdown(): AbortSignal;
}

/** Results go to standard output: the screen, or in its place the JSON. */
export function print({ stdout }: Terminal, screen: Screen, json?: object | false): void {
  const text = json ? `${terminalJson(json)}\n` : templates.screen(screen);
  stdout.write(stdout.isTTY && !json ? wrapped(text, stdout.columns || 80) : text);
}

const NO_KEY = 'Set ANTHROPIC_API_KEY, or try "plan-council demo", which needs none.';

/** Runs a job with its progress shown on standard error. */
export async function withRuntime<T>(terminal: Terminal, job: (runtime: Runtime) => Promise<T>): Promise<T> {
  const { report, stop } = progressOn(terminal.stderr, terminal.env);
  try {
    return await job(runtimeFrom(terminal.env, NO_KEY, { report, signal: terminal.shutdown() }));
  } finally {
    stop();
  }
}

export interface RepoOptions {
  repo: string;
  json?: boolean;
}

/** What a command that we suggest needs, to reach the same repository. */
export function whereFlags({ repo }: RepoOptions): { git: string; repoFlag: string } {
  const dir = commandLine([repo]);
  return repo === "." ? { git: "git", repoFlag: "" } : { git: `git -C ${dir}`, repoFlag: ` --repo ${dir}` };
}
