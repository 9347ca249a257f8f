import { expect, test } from "vitest";
import { STEP_DEADLINE_MS } from "../../src/engine/lease.ts";
import { FAILING, objection, panel } from "../support/replies.ts";
import { world } from "../support/world.ts";

/** Plans with these scenes, which are then dropped, so that whatever runs next goes well. */
async function after(scenes, options = {}) {
  const w = await world(options);
  const shutdown = new AbortController();
  const token = w.github.tokenFor("other-app[bot]");
  w.model.respond = panel(typeof scenes === "function" ? scenes(w, { shutdown, token }) : scenes);
  await w.label("alice", { signal: shutdown.signal, token }).catch((error) => {
    if (!error.message.includes("has expired")) throw error;
  });
  w.model.respond = panel();
  return w;
}

/** A plan that has passed, and that would merge now but for what was done meanwhile. */
async function passedUntil(meanwhile) {
  const w = await after({}, { settings: { requiredStatuses: ["ci"] } });
  w.repo.settings = { requiredStatuses: [] };
  await meanwhile(w);
  await w.redeliver();
  return w;
}

const wordy = (_, reply) => ({ reply: { ...reply, rationale: "Long. ".repeat(10_000) } });
const push = (w, files) => w.repo.push({ branch: w.branch, files });

/** `first` is what the comment asks of a person besides the command. */
const STATES = [
  {
    name: "a runner that was shut down",
    reach: () => after((_, { shutdown }) => ({ specs: () => shutdown.abort() })),
    says: /### Interrupted[\s\S]*the runner was shut down/,
  },
  {
    name: "a runner that died",
    reach: () => after((w, { token }) => ({ specs: () => w.github.revoke(token) })),
    says: /### Planning[\s\S]*has not changed by \d\d:\d\d UTC/,
    first: (w) => w.clock.skip(STEP_DEADLINE_MS + 61_000),
    commands: ["/plan resume"],
  },
  {
    name: "a failed step",
    reach: () => after({ specs: () => ({ stop: "refusal" }) }),
    says: /### Failed[\s\S]*specs-1: .*refused/,
  },
  {
    name: "a spent budget",
    reach: () => after({ draft: wordy }, { config: "budget_usd: 0.65" }),
    says: /### Out of budget[\s\S]*grant one more budget/,
  },
  {
    name: "a closed pull request",
    reach: () => after((w) => ({ specs: () => void w.repo.closePull(2) })),
    says: /### Stopped[\s\S]*Stopped by alice\. The pull request was closed\./,
  },
  {
    name: "the Planner's questions",
    reach: () => after({ strategy: { questions: ["Notes about what?"] } }),
    says: /### Waiting for answers[\s\S]*- Notes about what\?/,
  },
  {
    name: "the last audit's FAIL",
    reach: () => after({ audit: FAILING }, { config: "max_audits: 1" }),
    says: /### Not passed[\s\S]*The export breaks\.[\s\S]*audits are used up/,
  },
  {
    name: "a deadlock",
    reach: () =>
      after({ "review-1/testing": { objections: [objection("backend")] } }, { config: "max_rounds: 1" }),
    says: /### Waiting for a ruling[\s\S]*This loses data\.[\s\S]*could not settle O-1/,
  },
  {
    name: "an edit",
    reach: () => passedUntil((w) => push(w, { [`${w.folder}/plan.json`]: "{" })),
    says: /### Changed since the audit[\s\S]*does not cover the changes to `plan\.json`/,
  },
  {
    name: "a change outside the folder",
    reach: () => passedUntil((w) => push(w, { "src/extra.js": "" })),
    says: /this branch changes `src\/extra\.js`\. Revert that/,
    first: (w) => push(w, { "src/extra.js": null }),
  },
  {
    name: "a line comment",
    reach: () => passedUntil((w) => w.remark("Call it a journal.")),
    says: /### Waiting to be revised[\s\S]*has not taken up 1 instruction/,
  },
  {
    name: "an undecided council",
    reach: () => passedUntil((w) => w.say("/council File or database?")),
    says: /### Waiting for a council[\s\S]*waits for council 2-1/,
  },
];

test.each(STATES)(
  "after $name, the comment says why the session waits, and each command that it offers leads to a merge",
  async ({ reach, says, first, commands }) => {
    const w = await reach();
    expect(w.pull().merged).toBe(false);
    expect(w.status()).toMatch(says);
    const next = /^\*\*Next:\*\*.*/m.exec(w.status())[0];
    const offered = [...next.matchAll(/`(\/[^`]+)`/g)].map(([, command]) => command);
    expect(offered).not.toEqual([]);
    expect(offered).toEqual(expect.arrayContaining(commands ?? []));

    first?.(w);
    const restore = await w.github.checkpoint();
    for (const [index, command] of (commands ?? offered).entries()) {
      if (index > 0) await restore();
      await w.say(command.replace(/<.*>/, "As I say."));
      expect(w.pull().merged, command).toBe(true);
    }
  },
);

test("a council that was asked for and never began holds the merge, and the command offered starts it", async () => {
  const w = await passedUntil((at) => at.repo.comment(2, "/council File or database?"));
  expect(w.pull().merged).toBe(false);
  expect(w.status()).toContain("start it with `/council resume`");
  await w.say("/council resume");
  expect(w.status()).toContain("waits for council 2-1");
});
