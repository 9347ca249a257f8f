import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { council, plan, remark, unplanned } from "../support/memory/index.ts";
import { BLOCKED, DEMO_REPO, DEMO_REQUEST, playing } from "../support/replies.ts";

const demoFiles = Object.fromEntries(
  readdirSync(DEMO_REPO, { recursive: true, encoding: "utf8" })
    .filter((path) => statSync(join(DEMO_REPO, path)).isFile())
    .map((path) => [path, readFileSync(join(DEMO_REPO, path), "utf8")]),
);

async function demo() {
  const s = unplanned({ config: "merge: manual", files: demoFiles, body: remark(DEMO_REQUEST) });
  s.model.respond = playing();
  await s.run();
  expect(s.state().phase).toBe("passed");
  return s;
}

function outcomeOf(s) {
  const { usage, handled, ...status } = s.state();
  const names = s.files().filter((name) => !["status.yaml", "reasoning.log"].includes(name));
  const prompts = s.model.calls
    .splice(0)
    .filter(({ turn }) => turn === 0)
    .map(({ step, shared, task }) => [step, [...shared, task].join()]);
  return { status, files: names.map((name) => [name, s.file(name)]), prompts: prompts.sort() };
}

test.each([
  ["the demo's session", demo],
  ["a deadlocked session", () => plan(BLOCKED, { config: "max_rounds: 1" })],
  ["a quick session", () => plan(BLOCKED, { config: "depth: quick" })],
  ["a council", () => council()],
])(
  "from any commit, %s resumes to the same files, and asks only what was left, in the same words",
  async (_, begin) => {
    const s = await begin();
    const clean = outcomeOf(s);
    const trail = [...s.branch.history];
    for (const [index, { step }] of trail.entries()) {
      // A killed runner leaves nothing behind but the branch, with its lease still in it.
      s.branch.history.splice(0, Infinity, ...trail.slice(0, index + 1));
      const committed = s.branch.history.map((commit) => commit.step);
      await s.run({ takeOver: () => true });
      const prompts = clean.prompts.filter(([asked]) => !committed.includes(asked.split(":")[0]));
      expect(outcomeOf(s), `after ${step}`).toEqual({ ...clean, prompts });
    }
  },
);
