import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import PQueue from "p-queue";
import { openMirror } from "../../src/adapters/git/mirror.ts";
import { Pacer, WRITE_INTERVAL_MS } from "../../src/adapters/github/client.ts";
import { eventOf } from "../../src/adapters/github/events.ts";
import { anthropicModel } from "../../src/adapters/models/anthropic.ts";
import type { Clock } from "../../src/engine/ports.ts";
import { run } from "../../src/hosts/github/events.ts";
import { preview } from "../../src/hosts/local/preview.ts";
import { startGitHub } from "../../test/support/github/index.ts";
import { type Respond, startModel } from "../../test/support/model/index.ts";
import { type Figures, figuresOf, TOOL_TURNS, TURN_MS } from "./figures.ts";
import { FILES, prose, REQUEST, SOURCES } from "./repository.ts";
import type { Scenario } from "./scenarios.ts";
import { replyTo } from "./script.ts";

const FIRST_EVENT_MS = 1_500;
const CACHE_LIFETIME_MS = 5 * 60_000;

export interface Conditions {
  scale: number;
  /** What GitHub takes over each API request, beyond the stand-in's own time. */
  latencyMs: number;
  /** Awaited when all is set up, just before the event is sent. */
  ready?(): Promise<unknown>;
  /** Told of each request as it ends, in the session's time. */
  trace?(ms: number, what: string): void;
}

/** Plays one session through `run`, as a door would, and measures it from the stand-ins' side. */
export async function play(scenario: Scenario, conditions: Conditions): Promise<Figures> {
  const { scale, latencyMs, ready, trace } = conditions;
  const clock = scaledClock(scale);
  const github = await startGitHub({ now: clock.now });
  const model = await startModel(paced(scenario, scale), { cacheLifetimeMs: CACHE_LIFETIME_MS / scale });
  const dir = await mkdtemp(join(tmpdir(), "plan-council-bench-"));
  try {
    const config = `depth: ${scenario.depth ?? "auto"}\nspecialists: [${scenario.argument.seats}]\nbudget_usd: 50\n`;
    const repo = await github.createRepo({ files: { ...FILES, ".github/plan-council.yml": config } });
    const { number } = scenario.council
      ? repo.openPull({ ...REQUEST, files: { "SETTLEMENT.md": prose(3_000) } })
      : repo.openIssue(REQUEST);
    await ready?.();

    const start = clock.now().getTime();
    const elapsed = (): number => clock.now().getTime() - start;
    let endedMs: number | undefined;
    github.intercept(async ({ operation = "", write }, proceed) => {
      if (latencyMs > 0) await sleep(latencyMs / scale);
      await proceed();
      trace?.(elapsed(), `${write ? "write" : "read"} ${operation}`);
      // A council merges nothing: it is over when its comment was last written.
      if (scenario.council ? write : operation === "pulls.merge") endedMs = elapsed();
    });
    const event = scenario.council
      ? eventOf("issue_comment", repo.comment(number, "/council"))
      : eventOf("issues", repo.label(number, "needs-plan"));
    if (!event) throw new Error("The event was not understood.");

    const token = async (): Promise<string> => github.token;
    const pacer = new Pacer(WRITE_INTERVAL_MS / scale);
    const problems: string[] = [];
    const result = await run(event, {
      connection: { apiUrl: github.url, graphqlUrl: `${github.url}/graphql`, token, pacer, clock },
      mirrorOf: (url) => openMirror({ dir, url, token }),
      model: () => anthropicModel({ apiKey: model.apiKey, baseURL: model.url }),
      clock,
      signal: new AbortController().signal,
      secrets: [github.token, model.apiKey],
      roots: [],
      report: (progress) => {
        if (progress.kind === "warning") problems.push(progress.message);
        else if (progress.kind === "failed") problems.push(progress.reason);
        else trace?.(elapsed(), `${progress.kind} ${progress.step}`);
      },
    });

    const whole = scenario.council
      ? "headline" in result && result.headline.succeeded
      : repo.pulls[0]?.merged;
    if (!whole || endedMs === undefined || problems.length > 0) {
      throw new Error(`${scenario.title} did not go as scripted. ${problems.join(" ")}`);
    }
    const asked = { kind: "plan", text: `${REQUEST.title}\n\n${REQUEST.body}`, base: "main" };
    const { estimate } = await preview(repo.dir, asked, { report() {} });
    const seen = { wallMs: endedMs, calls: model.calls, requests: github.requests };
    return figuresOf({ ...seen, scale, cached: !scenario.naive, estimate });
  } finally {
    await Promise.all([github.close(), model.close(), rm(dir, { recursive: true, force: true })]);
  }
}

function scaledClock(scale: number): Clock {
  const [epoch, origin] = [Date.now(), performance.now()];
  return {
    now: () => new Date(epoch + (performance.now() - origin) * scale),
    sleep: (ms, signal) => sleep(ms / scale, undefined, { signal }),
  };
}

/** Every conversation reads three files and then replies, in four requests that take equally long. */
function paced({ argument, naive }: Scenario, scale: number): Respond {
  const oneAtATime = new PQueue({ concurrency: 1 });
  let reads = 0;
  return async (call) => {
    if (call.repair) throw new Error(`The reply to ${call.step} was sent back: ${call.repair}`);
    const answer =
      call.turn < TOOL_TURNS
        ? { tools: [{ name: "read", input: { path: SOURCES[reads++ % SOURCES.length] } }] }
        : { reply: replyTo(call, argument) };
    if (!naive)
      return { ...answer, startMs: FIRST_EVENT_MS / scale, takesMs: (TURN_MS - FIRST_EVENT_MS) / scale };
    await oneAtATime.add(() => sleep(TURN_MS / scale));
    return answer;
  };
}
