import fc from "fast-check";
import { expect, test } from "vitest";
import { UNSEEN } from "../../../src/engine/forum.ts";
import { digestsOf, newRun } from "../../../src/engine/session.ts";
import { openBlockers } from "../../../src/protocols/planning/ledger.ts";
import { BUILT_IN_SPECIALISTS } from "../../../src/protocols/planning/personas.ts";
import { route } from "../../../src/protocols/planning/route.ts";
import { State } from "../../../src/protocols/planning/state.ts";
import { briefChange } from "../../../src/protocols/planning/steps/brief.ts";
import { view } from "../../../src/protocols/planning/view.ts";
import { memoryRepo } from "../../support/memory/codebase.ts";
import { FAILING, objection, plainReply, planStep } from "../../support/replies.ts";

const repo = memoryRepo();

/** Any reply that its step would accept. `roll(n)` gives a number below n. */
function anyReply(step: string, data, roll: (sides: number) => number) {
  const seats = data.owners ?? data.names ?? data.advisors ?? BUILT_IN_SPECIALISTS.slice(0, 2 + roll(6));
  const ids = [data.own, data.owed, data.promised].find(Array.isArray) ?? [];
  const reply = plainReply(step, { seats, peers: data.peers ?? [], ids, referred: data.referred ?? [] });
  const pick = (options) => options[roll(options.length)];
  const some = () =>
    Array.from({ length: pick([0, 0, 0, 1, 2]) }, () =>
      objection("", pick(["blocker", "concern"]), pick(data.targets)),
    );
  const moved = (posts, moves) => posts.map((post) => ({ ...post, move: pick(moves) }));

  if (step.startsWith("strategy") && roll(20) === 19) return { ...reply, questions: ["Which notes?"] };
  if (step.startsWith("review"))
    return { ...reply, objections: some(), positions: moved(reply.positions, ["withdrawn", "held", "held"]) };
  if (step.startsWith("refine"))
    return { ...reply, concerns: some(), answers: moved(reply.answers, ["adopted", "declined", "declined"]) };
  if (step.startsWith("specs") && roll(6) === 5)
    return { ...reply, steps: [planStep({ dependsOn: ["S-1"] })] };
  if (!step.startsWith("audit")) return reply;
  return {
    ...reply,
    ...pick([{}, {}, FAILING, { ...FAILING, verdict: "REPLAN" }, { ...FAILING, verdict: "PASS" }]),
    confirmations: reply.confirmations.map((one) => ({ ...one, shown: roll(30) < 29 })),
    referrals: reply.referrals.map((one) => ({ ...one, upheld: roll(60) === 59 })),
  };
}

test("whatever the models say, a session comes to rest within its limits, and only a clean PASS opens the gate", async () => {
  const endings = new Set<string>();
  const limits = [fc.integer({ min: 1, max: 5 }), fc.integer({ min: 1, max: 3 })] as const;
  const dice = fc.infiniteStream(fc.noBias(fc.nat(59)));

  const property = fc.asyncProperty(...limits, dice, async (maxRounds, maxAudits, rolls) => {
    const roll = (sides: number) => rolls.next().value % sides;
    let { state } = briefChange({
      ...{ id: "1", by: "a", title: "Notes", text: "", base: { ref: "main", commit: "c0ffee" } },
      config: { specialists: [], custom_specialists: {}, max_rounds: maxRounds, max_audits: maxAudits },
    });
    const files = new Map<string, string>();
    const run = newRun({ id: "label", at: "" }, 10);
    const said = new Map<string, ReturnType<typeof anyReply>>();
    let left = maxAudits * (2 + 7 + maxRounds * (7 + 7 + 1) + 20 + 4);

    for (let due = route.next(state); due.length > 0; due = route.next(state)) {
      expect(view({ state, run, files, sha: "" }, UNSEEN).merge).toBeUndefined();
      // Only some of a phase's steps finish, as when a runner dies.
      const step = due[roll(due.length)];
      const ask = async ({ job, reply }) => {
        said.set(step.id.replace(/-\d+$/, ""), reply.parse(anyReply(step.id, job.data, roll)));
        return said.get(step.id.replace(/-\d+$/, ""));
      };
      const change = (
        await step.run({ repo, files: new Map(files), log: "", phrases: [], scrub: (text) => text, ask })
      )(state);
      for (const [name, content] of Object.entries(change.files ?? {})) {
        if (content) files.set(name, "json" in content ? JSON.stringify(content.json) : step.id);
        else files.delete(name);
      }
      if (change.seal) run.digests = digestsOf(files);
      state = route.follow(change.state, change.outcome);
      expect(--left).toBeGreaterThanOrEqual(0);
      expect(state.rounds.current).toBeLessThanOrEqual(maxRounds);
      expect(state.audits.current).toBeLessThanOrEqual(maxAudits);
    }

    expect(State.parse(state)).toEqual(state);
    const { merge, statuses, comment } = view({ state, run, files, sha: "" }, UNSEEN);
    const audit = said.get("audit");
    const earned =
      state.phase !== "questions" &&
      audit.verdict === "PASS" &&
      audit.findings.length === 0 &&
      audit.confirmations.every(({ shown }) => shown) &&
      audit.referrals.every(({ upheld }) => !upheld) &&
      said.get("specs").steps[0].dependsOn.length === 0;
    const agreed = openBlockers(state.ledger).length === 0;
    expect(statuses[1].state === "success").toBe(earned);
    expect(statuses[0].state === "success" && !agreed).toBe(false);
    expect(merge !== undefined).toBe(earned && agreed);
    endings.add(comment.data.situation.kind);
  });
  await fc.assert(property, { seed: 20260101, numRuns: 150 });
  expect([...endings].sort()).toEqual(["deadlock", "passed", "questions", "rejected"]);
});
