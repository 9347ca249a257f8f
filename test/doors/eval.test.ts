import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { objection, panel } from "../support/replies.ts";
import { tempDir } from "../support/repos.ts";
import { world } from "../support/world.ts";

const marks = (overall: number, majorFaults = []) => ({
  reasons: "",
  majorFaults,
  correct: 5,
  quickToApprove: 5,
  overall,
});

/** A scripted judge, which gives the baseline 4 wherever it stands. */
const judge = ({ shared }) => {
  const [good, bad] = [marks(7), marks(4, ["It breaks."])];
  const baselineFirst = shared.join().includes('<plan name="first">\nJust do it.');
  return { reply: baselineFirst ? { first: bad, second: good } : { first: good, second: bad } };
};

test("the comparison prints marks, words and cost, from judges who are not told whose plan is whose", async () => {
  const written = () => ({ reply: { plan: "Just do it." } });
  const dissent = { objections: [objection("backend", "concern")] };
  const w = await world({
    respond: panel({ author: written, checker: written, judge, "review-1": dissent }),
  });
  const dir = tempDir();
  const known = {
    id: "notes",
    url: `https://github.com/${w.repo.fullName}/issues/${w.issue}`,
    base: w.repo.git("rev-parse", "main"),
  };
  const missing = { ...known, id: "gone", url: known.url.replace(/\d+$/, "99") };
  writeFileSync(join(dir, "cases"), [missing, known].map((one) => JSON.stringify(one)).join("\r\n"));
  const env = {
    PATH: process.env.PATH,
    GITHUB_API_URL: w.github.url,
    GITHUB_TOKEN: w.github.token,
    ANTHROPIC_BASE_URL: w.model.url,
    ANTHROPIC_API_KEY: w.model.apiKey,
  };
  const args = ["bench/eval.ts", "--cases", join(dir, "cases"), "--depth", "quick", "--out", dir];
  const { stdout, exitCode } = await execa("tsx", args, {
    env,
    extendEnv: false,
    preferLocal: true,
    reject: false,
  });

  expect(stdout).toMatch(/\| gone \| failed: .*404/);
  expect(stdout).toMatch(/\| notes \| quick \| 7, 7 \| 0, 0 \| \d\d \| \$0\.\d\d \|/);
  expect(stdout).toMatch(/\| notes \| baseline \| 4, 4 \| 1, 1 \| 3 \|/);
  expect(exitCode).toBe(1);
  expect(JSON.parse(readFileSync(join(dir, "notes.json"), "utf8"))[0].text).toContain("O-1");
  const judges = w.model.calls.filter(({ step }) => step === "judge").map(({ shared }) => shared.join());
  expect(new Set(judges).size).toBe(2);
  expect(judges.join()).toContain("This loses data.");
  expect(judges.join()).not.toMatch(/baseline|O-1|S-1|testing|by backend|consensus|nothing was run/);
});
