// Replays real history under a plan: npm run bench:drift -- <repository> <plan> <its base> <a later commit>
import { fileURLToPath } from "node:url";
import { execa } from "execa";
import { Drift } from "../src/hosts/local/contract.ts";

const COMMITS = 50;
const CLI = fileURLToPath(new URL("../dist/doors/cli/main.js", import.meta.url));

const [repo = ".", id = "", base = "", later = ""] = process.argv.slice(2);
const format = ["--first-parent", "--reverse", "--format=%H %s"];
const log = await execa("git", ["log", ...format, `${base}..${later}`], { cwd: repo, lines: true });
const commits = log.stdout.slice(0, COMMITS);

const seen = new Set<string>();
let [slowest, stale] = [0, 0];
for (const [at, line] of commits.entries()) {
  const args = ["drift", id, "--repo", repo, "--base", line.slice(0, line.indexOf(" ")), "--json"];
  const { stdout, stderr, durationMs } = await execa(process.execPath, [CLI, ...args], { reject: false });
  if (stdout === "") throw new Error(stderr);
  const { fresh, problems } = Drift.parse(JSON.parse(stdout));
  slowest = Math.max(slowest, durationMs);
  if (!fresh) stale++;
  // An alarm stays on, so each is shown once, with the commit that raised it.
  for (const alarm of problems.map(({ step, kind, path }) => `${step} ${kind} ${path}`)) {
    if (!seen.has(alarm)) console.log(`${at + 1}. ${line}\n   ${alarm}`);
    seen.add(alarm);
  }
}
console.log(
  JSON.stringify({ commits: commits.length, stale, alarms: seen.size, slowestMs: Math.round(slowest) }),
);
