import { expect, test } from "vitest";
import { STEP_DEADLINE_MS } from "../../../src/engine/lease.ts";
import { plan, unplanned } from "../../support/memory/index.ts";
import { BLOCKED, FAILING, meanwhile, REFUSAL } from "../../support/replies.ts";

/** A plan that has passed, and that would merge now but for what was done since. */
async function passedUntil(happen) {
  const s = await plan({}, { config: "merge: manual" });
  s.forum.facts.merge = "auto";
  happen(s);
  await s.run();
  return s;
}

async function died() {
  const s = unplanned();
  await s.dieAt("architecture");
  s.clock.skip(STEP_DEADLINE_MS + 61_000);
  return s;
}

const dear = (_, reply) => ({ reply, usd: 0.1 });

const STATES = [
  {
    name: "a runner that was shut down",
    reach: () => plan((s) => ({ architecture: meanwhile(s.shutDown) })),
    says: /### Interrupted[\s\S]*the runner was shut down/,
  },
  {
    name: "a runner that died",
    reach: died,
    says: /### Planning[\s\S]*has not changed by 12:16 UTC/,
    commands: ["/plan resume"],
  },
  {
    name: "a failed step",
    reach: () => plan({ architecture: REFUSAL }),
    says: /### Failed[\s\S]*architecture-1: .*refused/,
  },
  {
    name: "a spent budget",
    reach: () => plan({ draft: dear }, { config: "budget_usd: 0.3" }),
    says: /### Out of budget[\s\S]*grant one more budget/,
  },
  {
    name: "a stop",
    reach: () => plan((s) => ({ architecture: meanwhile(() => s.post("/plan stop")) })),
    says: /### Stopped[\s\S]*Stopped by alice\./,
  },
  {
    name: "the Planner's questions",
    reach: () => plan({ strategy: { questions: ["Notes about what?"] } }),
    says: /### Waiting for answers[\s\S]*- Notes about what\?/,
  },
  {
    name: "the last audit's FAIL",
    reach: () => plan({ audit: FAILING }, { config: "max_audits: 1" }),
    says: /### Not passed[\s\S]*The export breaks\.[\s\S]*audits are used up/,
  },
  {
    name: "a deadlock",
    reach: () => plan(BLOCKED, { config: "max_rounds: 1" }),
    says: /### Waiting for a ruling[\s\S]*This loses data\.[\s\S]*could not settle O-1/,
  },
  {
    name: "an edit",
    reach: () => passedUntil((s) => s.branch.push({ "plan.json": "{" })),
    says: /### Changed since the audit[\s\S]*does not cover the changes to `plan\.json`/,
  },
  {
    name: "a line comment",
    reach: () => passedUntil((s) => s.post({ verb: "line", text: "Call it a journal.", passive: true })),
    says: /### Waiting to be revised[\s\S]*has not taken up 1 remark/,
  },
];

test.each(STATES)(
  "after $name, the comment says why the session waits, and each command that it offers leads to a merge",
  async ({ reach, says, commands }) => {
    let s = await reach();
    expect(s.merged()).toBe(false);
    expect(s.comment()).toMatch(says);
    const offered = [...s.next().matchAll(/`(\/[^`]+)`/g)].map(([, command]) => command);
    expect(offered).not.toEqual([]);
    expect(offered).toEqual(expect.arrayContaining(commands ?? []));

    for (const [index, command] of (commands ?? offered).entries()) {
      if (index > 0) s = await reach();
      s.play();
      await s.say(command.replace(/<.*>/, "As I say."));
      expect(s.merged(), command).toBe(true);
    }
  },
);
