/** Measures the App on loopback, against the stand-ins. docs/performance.md has the method and the figures. Linux only. */
import { spawnSync } from "node:child_process";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { availableParallelism, cpus, loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { execaNode } from "execa";
import { appEnv, delivery, MANIFEST, spawnApp, startRedis, until } from "../test/support/app.ts";
import { startGitHub } from "../test/support/github/index.ts";
import { startModel } from "../test/support/model/index.ts";
import { panel } from "../test/support/replies.ts";
import type { Load } from "./deliveries.ts";

const RATE = { perSecond: 200, seconds: 20 };
const TARGET_MS = 100;
const SESSIONS = 50;
const TARGET_MB = 500;
const INSTALLATIONS = 10;

const path = (relative: string) => fileURLToPath(new URL(relative, import.meta.url));

type Answers = { times: number[]; busyMs: number };

/** Time on a core, which other programs on the machine change far less than they change a wait. */
async function mainThreadMs(pid: number): Promise<number> {
  return Number.parseInt(await readFile(`/proc/${pid}/task/${pid}/schedstat`, "utf8"), 10) / 1e6;
}

/** Ten installations, each with one repository that holds this project's source. */
async function stage<T>(respond, scene: (stage) => Promise<T>): Promise<T> {
  const dir = await mkdtemp(join(tmpdir(), "plan-council-bench-"));
  const [github, model] = await Promise.all([startGitHub(), startModel(respond)]);
  const app = github.registerApp({ permissions: MANIFEST.default_permissions });
  const sites = [];
  for (let n = 0; n < INSTALLATIONS; n++) {
    const repo = await github.createRepo({ owner: `org-${n}`, from: path("../src") });
    sites.push({ repo, installation: { id: app.install(repo.owner).id } });
  }
  const running = [];

  async function serve(env = {}, args = []) {
    const server = await spawnApp(dir, { ...appEnv({ github, app, model }), ...env }, args);
    running.push(server);
    await server.ready();
    return server;
  }

  async function redis() {
    running.push(await startRedis(dir));
    return { REDIS_URL: running.at(-1).url };
  }

  async function plan(server, count: number) {
    for (let n = 0; n < count; n++) {
      const { repo, installation } = sites[n % sites.length];
      const { number } = repo.openIssue({ title: "Renew the lease", body: "A slow step loses its session." });
      const payload = { ...repo.label(number, "needs-plan"), installation };
      await (
        await fetch(`${server.url}/api/github/webhooks`, delivery(app.webhookSecret, "issues", payload))
      ).text();
    }
  }

  async function load(server): Promise<Answers> {
    const origins = sites.map(({ repo, installation }) => ({ installation, ...repo.event({}) }));
    const ipcInput: Load = { url: server.url, secret: app.webhookSecret, origins, ...RATE };
    const before = await mainThreadMs(server.pid);
    const [times] = (await execaNode(path("deliveries.ts"), { ipcInput })).ipcOutput;
    return { times, busyMs: (await mainThreadMs(server.pid)) - before };
  }

  const merged = () => sites.flatMap(({ repo }) => repo.pulls).filter((pull) => pull.merged).length;
  try {
    return await scene({ serve, redis, plan, load, merged });
  } finally {
    for (const server of running.reverse()) await server.stop("SIGKILL");
    await Promise.all([
      github.close(),
      model.close(),
      rm(dir, { recursive: true, force: true, maxRetries: 5 }),
    ]);
  }
}

function judge(what: string, figures: string, met: boolean): void {
  console.log(
    `${what.padEnd(44)} ${figures}  ${met ? "met" : "MISSED"}  (load average ${loadavg()[0].toFixed(1)})`,
  );
  if (!met) process.exitCode = 1;
}

async function acknowledgements(what: string, scene: (stage) => Promise<Answers>): Promise<void> {
  const agreeing = panel();
  const slowly = async (call) => ({ ...(await agreeing(call)), takesMs: 3_000 });
  const { times, busyMs } = await stage(slowly, scene);
  times.sort((a, b) => a - b);
  const at = (share: number) => times[Math.ceil(times.length * share) - 1];
  const figures = `p50 ${at(0.5).toFixed(1)} ms, p99 ${at(0.99).toFixed(1)} ms, max ${at(1).toFixed(0)} ms`;
  judge(what, `${figures}; main thread busy ${(busyMs / 1_000).toFixed(1)} s`, at(0.99) < TARGET_MS);
}

async function megabytes(pid: number | string, file: string, field: string): Promise<number> {
  const text = await readFile(`/proc/${pid}/${file}`, "utf8").catch(() => "");
  return (Number(new RegExp(`^${field}:\\s+(\\d+)`, "m").exec(text)?.[1] ?? 0) * 1024) / 1e6;
}

/** Memory that processes share counts once. */
async function withChildren(pid: number | string): Promise<number> {
  const children = await readFile(`/proc/${pid}/task/${pid}/children`, "utf8").catch(() => "");
  const sizes = await Promise.all([
    megabytes(pid, "smaps_rollup", "Pss"),
    ...(children.match(/\d+/g) ?? []).map(withChildren),
  ]);
  return sizes.reduce((sum, size) => sum + size);
}

async function memory(): Promise<void> {
  // No session passes these steps until all have reached them, so all are truly in flight at once.
  const together = () => {
    let arrived = 0;
    return async () => {
      arrived++;
      await until("all have arrived", () => arrived >= SESSIONS, 600_000);
    };
  };
  await stage(panel({ strategy: together(), audit: together() }), async ({ serve, plan, merged }) => {
    const server = await serve({ PLAN_COUNCIL_CONCURRENCY: String(SESSIONS) });
    await plan(server, SESSIONS);
    let withGit = 0;
    const done = async () => {
      withGit = Math.max(withGit, await withChildren(server.pid));
      return merged() === SESSIONS;
    };
    await until("all are merged", done, 900_000);
    const peak = await megabytes(server.pid, "status", "VmHWM");
    const figures = `peak ${peak.toFixed(0)} MB, ${withGit.toFixed(0)} MB sampled with git`;
    judge(`Memory, ${SESSIONS} sessions at once`, figures, peak > 0 && Math.max(peak, withGit) < TARGET_MB);
  });
}

const BENCHES = {
  alone: () =>
    acknowledgements("Acknowledgement, one process", async ({ serve, load }) => load(await serve())),
  busy: () =>
    acknowledgements("Acknowledgement, one process, 8 sessions", async ({ serve, plan, load }) => {
      const server = await serve();
      await plan(server, 8);
      return load(server);
    }),
  async redis() {
    if (spawnSync("redis-server", ["--version"]).status !== 0)
      return console.log("Left out: redis-server is not installed.");
    await acknowledgements("Acknowledgement, on Redis, 8 sessions", async ({ serve, redis, plan, load }) => {
      const env = await redis();
      await serve(env, ["--role", "worker"]);
      const web = await serve(env, ["--role", "web"]);
      await plan(web, 8);
      return load(web);
    });
  },
  memory,
};

console.log(`${availableParallelism()} cores of ${cpus()[0].model}, Node ${process.version}`);
console.log(
  `Targets: p99 under ${TARGET_MS} ms at ${RATE.perSecond} deliveries a second; under ${TARGET_MB} MB`,
);
const asked = process.argv.slice(2);
for (const [name, bench] of Object.entries(BENCHES))
  if (asked.length === 0 || asked.includes(name)) await bench();
