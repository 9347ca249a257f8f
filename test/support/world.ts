import { setTimeout } from "node:timers/promises";
import { onTestFinished } from "vitest";
import { openMirror } from "../../src/adapters/git/mirror.ts";
import { Pacer } from "../../src/adapters/github/client.ts";
import { modelFrom } from "../../src/doors/environment.ts";
import { STEP_DEADLINE_MS } from "../../src/engine/lease.ts";
import { actionEventOf } from "../../src/hosts/github/app-events.ts";
import { run } from "../../src/hosts/github/events.ts";
import { startGitHub } from "./github/index.ts";
import { type Respond, startModel } from "./model/index.ts";
import { DEMO_REPO, panel } from "./replies.ts";
import { tempDir } from "./repos.ts";

export async function standInModel(respond: Respond = panel()) {
  const model = await startModel(respond);
  onTestFinished(() => model.close());
  return model;
}

/** Back-off passes a hundred times faster, and `skip` jumps ahead. A step's deadline stays real. */
function testClock() {
  let ahead = 0;
  const waits: number[] = [];
  return {
    waits,
    skip: (ms: number) => {
      ahead += ms;
    },
    now: () => new Date(Date.now() + ahead),
    sleep: (ms: number, signal: AbortSignal) => {
      waits.push(ms);
      return setTimeout(ms >= STEP_DEADLINE_MS ? ms : ms / 100, undefined, { signal });
    },
  };
}

/** The stand-in GitHub with the demo's repository and one issue, and the stand-in model. */
export async function world({
  respond = panel(),
  config = "",
  env = {},
  settings = {},
  issue = {},
  repo: options = {},
} = {}) {
  const clock = testClock();
  const github = await startGitHub({ now: clock.now });
  onTestFinished(() => github.close());
  const model = await standInModel(respond);
  const repo = await github.createRepo({ from: DEMO_REPO, settings, ...options });
  if (config) repo.push({ files: { ".github/plan-council.yml": config } });
  const { number } = repo.openIssue({ title: "Write notes", body: "We need notes.", ...issue });

  function runtime({ token = github.token, signal = new AbortController().signal } = {}) {
    const dir = tempDir();
    return {
      connection: {
        apiUrl: github.url,
        graphqlUrl: `${github.url}/graphql`,
        token: async () => token,
        pacer: new Pacer(0),
        clock,
      },
      mirrorOf: (url: string) => openMirror({ dir, url, token: async () => token, clock }),
      model: () => modelFrom({ ANTHROPIC_API_KEY: model.apiKey, ANTHROPIC_BASE_URL: model.url, ...env }, ""),
      clock,
      signal,
      secrets: [token, model.apiKey],
      roots: [],
      report: () => {},
    };
  }

  /** Each delivery is a new runner, which knows only what is on GitHub. */
  function deliver(name: string, payload: unknown, as = {}) {
    const event = actionEventOf(name, payload);
    return event ? run(event, runtime(as)) : Promise.resolve(undefined);
  }

  let labelled: unknown;
  const branch = `plan/session-${number}`;
  const folder = `.plans/session-${number}`;
  const pull = () => repo.pulls.findLast(({ head }) => head.startsWith(branch));
  const status = () =>
    repo.commentsOn(pull().number).find(({ body }) => body.startsWith("<!-- plan-council:status"))?.body;
  return {
    clock,
    github,
    model,
    repo,
    issue: number,
    branch,
    folder,
    runtime,
    deliver,
    pull,
    /** A person's next action comes a moment after ours, and GitHub's times are whole seconds. */
    label(by = "alice", as = {}) {
      clock.skip(2_000);
      labelled = repo.label(number, "needs-plan", by);
      return deliver("issues", labelled, as);
    },
    /** The latest label's event once more, which wakes the session but asks nothing new of it. */
    redeliver: () => deliver("issues", labelled),
    /** Comments on an issue or a pull request, by default the session's, and delivers the event. */
    say(body: string, { on = pull()?.number ?? number, by = "alice", as = {} } = {}) {
      clock.skip(2_000);
      return deliver("issue_comment", repo.comment(on, body, by), as);
    },
    /** Our answers to commands there, without their markers. */
    answers: (on = pull()?.number ?? number) =>
      repo
        .commentsOn(on)
        .flatMap(({ body }) => /^<!-- plan-council:answer:\S+ -->\n([\s\S]*)/.exec(body)?.[1] ?? []),
    file: (name: string, ref = branch) => repo.git("show", `${ref}:${folder}/${name}`),
    subjects: (ref = branch) =>
      repo.git("log", "--reverse", "--format=%s", "--grep=^Plan-Step:", ref).split("\n"),
    status,
    /** Comments on the first line of the master plan, which wakes nobody. */
    remark(body: string, by = "alice") {
      clock.skip(2_000);
      return repo.lineComment({ number: pull().number, path: `${folder}/master-plan.md`, line: 1, body, by });
    },
    lights: () => Object.values(repo.statusesOf(pull().headSha)).map(({ state }) => state),
    /** The steps that the model was asked for, once for each conversation. */
    asked: () => model.calls.filter(({ turn }) => turn === 0).map(({ step }) => step),
    /** All that a step was shown, the last time that it was asked for. */
    prompt(step: string) {
      const { system, shared, task } = model.calls.findLast((call) => call.step === step);
      return [system, ...shared, task].join("\n");
    },
  };
}
