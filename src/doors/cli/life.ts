import { toList } from "../../config/config.ts";
import { screen } from "../../engine/templates.ts";
import { textOfPrompts } from "../../hosts/local/contract.ts";
import { Life } from "../../hosts/local/life.ts";
import { templates } from "../../hosts/templates.ts";
import type { Check } from "../../protocols/planning/check.ts";
import { byVerdict } from "../../protocols/planning/check-view.ts";
import { terminal as forLog } from "../../text/index.ts";
import { EXIT } from "./exit.ts";
import { print, type RepoOptions, type Terminal, whereFlags, withRuntime } from "./terminal.ts";

type Options = RepoOptions & { base?: string };

const withLife = <T>(terminal: Terminal, { repo }: Options, job: (life: Life) => Promise<T>): Promise<T> =>
  withRuntime(terminal, (runtime) => job(new Life(repo, runtime)));

export async function status(terminal: Terminal, id: string, options: Options): Promise<void> {
  const data = await withLife(terminal, options, (life) => life.status({ id, base: options.base }));
  print(terminal, screen("planning/status", { ...data, ...whereFlags(options) }), options.json && data);
}

export async function prompt(
  terminal: Terminal,
  id: string,
  step: string | undefined,
  options: Options,
): Promise<number> {
  const data = await withLife(terminal, options, (life) => life.prompts({ id, step, base: options.base }));
  const held = screen("planning/held", { ...data, ...whereFlags(options) });
  const text = textOfPrompts(data);
  if (options.json) print(terminal, held, data);
  // A reason must not be piped to an agent as its work.
  else if (text === "") terminal.stderr.write(templates.screen(held));
  // Code may look like a workflow's command, but only a workflow's runner would obey it.
  else terminal.stdout.write(terminal.env.GITHUB_ACTIONS ? forLog(text) : text);
  return text === "" ? EXIT.needsPerson : EXIT.passed;
}

export async function drift(terminal: Terminal, id: string, options: Options): Promise<number> {
  const data = await withLife(terminal, options, (life) => life.drift({ id, base: options.base }));
  print(terminal, screen("planning/drift", { ...data, ...whereFlags(options) }), options.json && data);
  return data.fresh ? EXIT.passed : EXIT.needsPerson;
}

export async function check(
  terminal: Terminal,
  id: string,
  options: Options & { head: string; uncommitted?: boolean; steps?: string; filesOnly?: boolean },
): Promise<number> {
  const { base, head, uncommitted, filesOnly } = options;
  const steps = options.steps === undefined ? undefined : toList(options.steps);
  const data = await withLife(terminal, options, (life) =>
    life.check({ id, base, head, uncommitted, steps, filesOnly }),
  );
  return showCheck(terminal, data, options);
}

export function showCheck(terminal: Terminal, data: Check, { json }: Pick<Options, "json">): number {
  print(terminal, screen("planning/check", { ...data, ...byVerdict(data) }), json && data);
  return data.result === "passed"
    ? EXIT.passed
    : data.result === "error"
      ? EXIT.interrupted
      : EXIT.needsPerson;
}

export async function ask(terminal: Terminal, id: string, question: string, options: Options): Promise<void> {
  const data = await withLife(terminal, options, (life) => life.ask({ id, question }));
  print(terminal, screen("planning/answer", data), options.json && data);
}
