import { readFile } from "node:fs/promises";
import * as core from "@actions/core";
import { dispatchOf } from "../../adapters/github/events.ts";
import { messageOf, UsageProblem } from "../../engine/errors.ts";
import { actionEventOf } from "../../hosts/github/app-events.ts";
import { run } from "../../hosts/github/events.ts";
import type { GitHubRuntime } from "../../hosts/github/host.ts";
import { scrubber } from "../../text/index.ts";
import { type Environment, runtimeFrom, secretsIn } from "../environment.ts";
import { onGitHub } from "../github.ts";
import { lineFor, oneLine } from "../lines.ts";
import { useProxy } from "../proxy.ts";
import { shutdownSignal } from "../shutdown.ts";
import { doctor } from "./doctor.ts";
import { withInputs } from "./inputs.ts";
import { conclude } from "./outputs.ts";

const NO_KEY = "Add a repository secret named ANTHROPIC_API_KEY, and pass it as the anthropic-api-key input.";

async function act(env: Environment): Promise<void> {
  if (!env.GITHUB_EVENT_PATH)
    throw new UsageProblem("GITHUB_EVENT_PATH is not set. Run this from a workflow.");
  const name = env.GITHUB_EVENT_NAME ?? "";
  const payload: unknown = JSON.parse(await readFile(env.GITHUB_EVENT_PATH, "utf8"));
  const dispatched = dispatchOf(name, payload);
  if (dispatched) return inJob(env, (runtime) => doctor(dispatched, env, runtime));
  const event = actionEventOf(name, payload);
  if (!event) return core.info("Plan Council has nothing to do for this event.");
  return conclude(await inJob(env, (runtime) => run(event, runtime)), env);
}

function inJob<T>(env: Environment, job: (runtime: GitHubRuntime) => Promise<T>): Promise<T> {
  if (!env.GITHUB_TOKEN)
    throw new UsageProblem("The github-token input is empty. Leave it out to use the workflow's token.");
  const runtime = runtimeFrom(env, NO_KEY, {
    signal: shutdownSignal(),
    report: (progress) => {
      const line = lineFor(progress);
      if (line) (progress.kind === "warning" ? core.warning : core.info)(line);
    },
  });
  return onGitHub(env, { ...runtime, roots: env.GITHUB_WORKSPACE ? [env.GITHUB_WORKSPACE] : [] }, job);
}

const env = withInputs(process.env);
try {
  await useProxy(env);
  await act(env);
} catch (error) {
  core.setFailed(oneLine(scrubber({ secrets: secretsIn(env), roots: [] })(messageOf(error))));
}
