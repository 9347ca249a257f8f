import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { execa } from "execa";
import { parse } from "yaml";
import { ISOLATED_GIT_ENV, tempDir } from "./repos.ts";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const CLI = join(ROOT, "dist/doors/cli/main.js");
const actionIn = (dir: string) => parse(readFileSync(join(dir, "action.yml"), "utf8"));
export const ACTION = actionIn(ROOT);

/** The built CLI as a process. With no model it has no key either, so it can reach nothing. */
export function cli(args: string[], { model = undefined, env = {}, ...options } = {}) {
  const credentials = model && { ANTHROPIC_API_KEY: model.apiKey, ANTHROPIC_BASE_URL: model.url };
  return execa(process.execPath, [CLI, ...args], {
    env: { ...ISOLATED_GIT_ENV, ...credentials, ...env },
    extendEnv: false,
    reject: false,
    ...options,
  });
}

/**
 * The Action's entry as a process, with the inputs mapped as action.yml maps them. Where ACTION_PATH names a
 * production install or a bundle, and ACTION_BIN a folder with Node 24, it runs what the action.yml there says.
 */
export function action({ github, model, env = {} }, name: string, payload: unknown, given = {}) {
  const dir = tempDir();
  const [event, output, summary] = ["event.json", "output", "summary"].map((file) => join(dir, file));
  writeFileSync(event, JSON.stringify(payload));
  writeFileSync(output, "");
  writeFileSync(summary, "");

  const step = ACTION.runs.steps.find(({ id }) => id === "run");
  const inputs = { "anthropic-api-key": model.apiKey, "github-token": github.token, ...given };
  const filled = (value: string) =>
    value.replace(/\$\{\{ inputs\.(\S+) \}\}/, (_, input) => inputs[input] ?? "");
  const { ACTION_PATH, ACTION_BIN, PATH } = process.env;
  const bundled = ACTION_PATH && actionIn(ACTION_PATH).runs.main;
  const script = bundled ? `exec node "${join(ACTION_PATH, bundled)}"` : step.run;
  const [program, ...args] = ACTION_PATH
    ? ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", script]
    : [process.execPath, "dist/doors/action/main.js"];
  const child = execa(program, args, {
    cwd: bundled ? dir : (ACTION_PATH ?? ROOT),
    extendEnv: false,
    reject: false,
    env: {
      ...Object.fromEntries(Object.entries(step.env).map(([key, value]) => [key, filled(String(value))])),
      PATH: ACTION_BIN ? `${ACTION_BIN}:${PATH}` : PATH,
      GITHUB_EVENT_NAME: name,
      GITHUB_EVENT_PATH: event,
      GITHUB_OUTPUT: output,
      GITHUB_STEP_SUMMARY: summary,
      GITHUB_API_URL: github.url,
      GITHUB_GRAPHQL_URL: `${github.url}/graphql`,
      RUNNER_TEMP: dir,
      ANTHROPIC_BASE_URL: model.url,
      PLAN_COUNCIL_WRITE_INTERVAL_MS: "0",
      ...env,
    },
  });
  const done = child.then(({ exitCode, stdout, stderr }) => {
    const set = readFileSync(output, "utf8").matchAll(/^(\S+)<<(\S+)\n(.*)\n\2$/gm);
    const outputs = Object.fromEntries([...set].map(([, key, , value]) => [key, value]));
    return { exitCode, log: stdout + stderr, outputs, summary: readFileSync(summary, "utf8") };
  });
  return Object.assign(done, { kill: (signal: NodeJS.Signals) => child.kill(signal) });
}

export const ACTION_OUTPUTS = Object.keys(ACTION.outputs);
