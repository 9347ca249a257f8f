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
import { FAILING, objection, plainReply, plan, planStep } from "../../support/replies.ts";

const repo = memoryRepo();

/** Any reply that its step would accept. `roll(n)` gives a number below n. */
function anyReply(step: string, data, roll: (sides: number) => number) {
  const seats = data.candidates ?? data.advisors ?? BUILT_IN_SPECIALISTS.slice(0, 2 + roll(2) * roll(6));
  const ids = [data.own, data.owed, data.promised].find(Array.isArray) ?? [];
  const { peers = [], referred = [], covers = [], rivals } = data;
  const reply = plainReply(step, { seats, peers, ids, referred, covers });
  const pick = (options) => options[roll(options.length)];
  const some = () =>
    Array.from({ length: pick([0, 0, 1, 1, 2]) }, () =>
      objection("", pick(["blocker", "concern"]), pick([data.file[0], data.file[0], ...data.file])),
    );
  const moved = (posts, moves) => posts.map((post) => ({ ...post, move: pick(moves) }));

  if (step.startsWith("strategy") && roll(20) === 19) return { ...reply, questions: ["Which notes?"] };
  if (step.startsWith("strategy"))
    return { ...reply, depth: pick(["quick", "full"]), boundary: pick([null, null, "The login."]) };
  if (step.startsWith("review"))
    return { ...reply, objections: some(), positions: moved(reply.positions, ["withdrawn", "held", "held"]) };
  if (step.startsWith("refine") && rivals.length > 0 && roll(3) === 2)
    return { ...reply, yieldTo: pick(rivals) };
  if (step.startsWith("refine")) {
    const edits = [{ op: "add", in: "risks", text: "It may be slow." }];
    return { ...reply, edits, answers: moved(reply.answers, ["adopted", "declined", "declined"]) };
  }
  if (step.startsWith("draft") && roll(6) === 5)
    return { ...reply, plan: plan({ steps: [planStep({ covers, dependsOn: ["S-1"] })] }) };
  if (step.startsWith("architecture")) {
    const edits = pick([[], [{ op: "order", in: "S-1", dependsOn: pick([[], [], ["S-1"]]), shipsWith: [] }]]);
    return { ...reply, chosen: pick(seats) ?? null, edits };
  }
  if (!step.startsWith("audit")) return reply;
  return {
    ...reply,
    ...pick([{}, {}, FAILING, { ...FAILING, verdict: "REPLAN" }, { ...FAILING, verdict: "PASS" }]),
    confirmations: reply.confirmations.map((one) => ({ ...one, shown: roll(30) < 29 })),
    referrals: reply.referrals.map((one) => ({ ...one, upheld: roll(60) === 59 })),
  };
}

test("whatever the models say, a session comes to rest within its limits, and only a clean PASS opens the gate", async () => {
  const seen = new Set<string>();
  const limits = [fc.integer({ min: 1, max: 5 }), fc.integer({ min: 1, max: 3 })] as const;
  const depths = fc.constantFrom("auto", "quick", "full");
  const dice = fc.infiniteStream(fc.noBias(fc.nat(59)));

  const property = fc.asyncProperty(depths, ...limits, dice, async (depth, maxRounds, maxAudits, rolls) => {
    const roll = (sides: number) => rolls.next().value % sides;
    let { state } = briefChange({
      ...{ id: "1", by: "a", title: "Notes", text: "", base: { ref: "main", commit: "c0ffee" } },
      config: {
        depth,
        specialists: [],
        custom_specialists: {},
        max_rounds: maxRounds,
        max_audits: maxAudits,
      },
    });
    const files = new Map<string, string>();
    const run = newRun({ id: "label", at: "" }, 10);
    const said = new Map<string, ReturnType<typeof anyReply>>();
    let left = maxAudits * (2 + 7 + maxRounds * (7 + 7 + 1) + 7 * 7 + 20 + 4);

    for (let due = route.next(state); due.length > 0; ) {
      expect(view({ state, run, files, sha: "" }, UNSEEN).merge).toBeUndefined();
      const [step] = due.splice(roll(due.length), 1);
      const ask = async ({ job, ids, reply }) => {
        said.set(step.id.replace(/-\d+$/, ""), reply.parse(anyReply(step.id, { ...ids, ...job.data }, roll)));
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
      if (/yield/.test(change.subject)) seen.add(change.subject.endsWith("first") ? "mutual yield" : "yield");
      // Steps that began together finish in any order, unless their runner dies.
      if (due.length === 0 || change.outcome || roll(3) === 0) due = route.next(state);
      expect(--left).toBeGreaterThanOrEqual(0);
      expect(state.rounds.current).toBeLessThanOrEqual(maxRounds);
      expect(state.audits.current).toBeLessThanOrEqual(maxAudits);
    }

    expect(Object.keys(state.yields)).not.toContain(state.chosen);
    expect(State.parse(state)).toEqual(state);
    const { merge, statuses, comment } = view({ state, run, files, sha: "" }, UNSEEN);
    const audit = said.get("audit");
    const earned =
      state.phase !== "questions" &&
      audit.verdict === "PASS" &&
      audit.findings.length === 0 &&
      audit.confirmations.every(({ shown }) => shown) &&
      audit.referrals.every(({ upheld }) => !upheld) &&
      state.plan.steps[0].dependsOn.length === 0;
    const agreed = openBlockers(state.ledger).length === 0;
    expect(statuses[1].state === "success").toBe(earned);
    expect(statuses[0].state === "success" && !agreed).toBe(false);
    expect(merge !== undefined).toBe(earned && agreed);
    seen.add(`${state.strategy.depth} ${comment.data.situation.kind}`);
  });
  await fc.assert(property, { seed: 20260101, numRuns: 150 });
  const endings = ["deadlock", "passed", "questions", "rejected"].flatMap((end) => [
    `quick ${end}`,
    `full ${end}`,
  ]);
  expect(seen).toEqual(new Set([...endings, "yield", "mutual yield"]));
});
