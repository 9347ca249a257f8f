import { z } from "zod";
import { onceEach, pluck, plural, Text } from "../../../engine/reply.ts";
import { solo } from "../../../engine/route.ts";
import type { StepInput } from "../../../engine/step.ts";
import { doc, prompt } from "../../../engine/templates.ts";
import { checkPlan, located, rewritingProblems } from "../../../plan/checks.ts";
import { applyEdits, Correction } from "../../../plan/edits.ts";
import { lengthProblems } from "../../../plan/length.ts";
import type { Plan } from "../../../plan/schema.ts";
import { textsOf } from "../../../plan/texts.ts";
import { decidedChoices } from "../choices.ts";
import { AUDIT, MASTER_PLAN, PLAN_JSON } from "../files.ts";
import { standing } from "../ledger.ts";
import { chosenPlan, finalFiles } from "../pages.ts";
import { onThePlan } from "../panel.ts";
import { AUDITOR, officerBrief } from "../personas.ts";
import { findingsOf, reading } from "../reading.ts";
import { builtProblems } from "../revision.ts";
import { faultsOf } from "../rework.ts";
import { type State, Verdict } from "../state.ts";

const Reply = z.object({
  rationale: Text,
  confirmations: z.array(z.object({ evidence: Text, id: z.string(), shown: z.boolean() })),
  referrals: z.array(z.object({ reason: Text, id: z.string(), upheld: z.boolean() })),
  corrections: z.array(Correction),
  findings: z.array(z.object({ finding: Text, evidence: Text, remedy: Text, blocking: z.boolean() })),
  verdict: Verdict,
});
type Reply = z.infer<typeof Reply>;

export const audit = solo<State, Verdict | "exhausted">({
  name: "audit",
  replies: { audit: Reply },
  persona: AUDITOR,
  writes: [AUDIT, MASTER_PLAN, PLAN_JSON],
  number: (state) => state.audits.current + 1,
  round: (state) => state.rounds.current,
  async run(input, state) {
    const number = state.audits.current + 1;
    const plan = chosenPlan(state);
    const checks = await checkPlan(plan, state, input);
    const failed = checks.flatMap(({ problems }) => problems);
    const adopted = standing(onThePlan(state), "adopted").filter(({ severity }) => severity === "blocker");
    const referrals = standing(state.ledger, "referred");
    const promised = pluck([...adopted, ...state.instructions], "id");
    const referred = pluck(referrals, "id");
    const earlier = findingsOf(state);
    const passes = (reply: Reply): boolean =>
      reply.verdict === "PASS" && obstacles(reply, failed).length === 0;
    const reply = await input.ask({
      ...(await reading(input, state, {
        objections: [...adopted, ...referrals],
        instructions: state.instructions,
      })),
      persona: officerBrief(AUDITOR),
      job: prompt("planning/audit", {
        failed,
        earlier,
        promised,
        referred,
        decided: decidedChoices(state),
        built: state.built,
      }),
      ids: { confirmations: promised, referrals: referred },
      reply: Reply,
      must: (given) => [
        ...onceEach("confirmations", pluck(given.confirmations, "id"), promised),
        ...onceEach("referrals", pluck(given.referrals, "id"), referred),
        ...(given.verdict !== "PASS" && obstacles(given, failed).length === 0
          ? [`A ${given.verdict} needs at least one blocking finding, or nobody can act on it.`]
          : []),
      ],
      async should(given) {
        const after = passes(given) ? await corrected(plan, given, state, input) : plan;
        return "problems" in after
          ? after.problems
          : lengthProblems(after, state.strategy?.size ?? "large", plan);
      },
    });

    // Corrections come after the verdict, so none can earn a PASS. One that cannot be made takes the PASS away.
    const after = passes(reply) ? await corrected(plan, reply, state, input) : plan;
    const findings = [...obstacles(reply, failed), ...("problems" in after ? after.problems : [])];
    const verdict = verdictOf(reply, findings);
    const corrections = verdict === "PASS" ? reply.corrections : [];
    const tally =
      findings.length > 0 ? plural(findings.length, "finding") : plural(corrections.length, "correction");
    return (latest) => {
      const audited = {
        ...latest,
        plan: "problems" in after ? plan : after,
        audits: { ...latest.audits, current: number },
        audit: { verdict, summary: reply.rationale, findings },
      };
      const page = { ...reply, said: reply.verdict, verdict, checks, number, corrections };
      const unmade = "problems" in after ? after.problems : [];
      return {
        subject: `audit: ${verdict}${findings.length + corrections.length > 0 ? `, ${tally}` : ""}`,
        rationale: [reply.rationale, ...findings].join("\n\n"),
        // The Auditor read the plan, and not its files, so the seal must be of files made from that very plan.
        files: { ...finalFiles(audited), [AUDIT]: doc("planning/audit", { ...page, unmade }) },
        seal: true,
        outcome: verdict !== "PASS" && number >= latest.audits.max ? "exhausted" : verdict,
        state: audited,
      };
    };
  },
});

async function corrected(
  plan: Plan,
  { corrections }: Reply,
  state: State,
  input: StepInput,
): Promise<Plan | { problems: string[] }> {
  const after = applyEdits(plan, corrections);
  if ("problems" in after) return after;
  const has = (version: Plan, passage: string): boolean =>
    textsOf(version).some((text) => text.includes(passage));
  const undone = state.instructed
    .filter((passage) => has(plan, passage) && !has(after, passage))
    .map(
      (passage) =>
        `A correction may not change what follows an instruction. If it is wrong, that is a finding: ${JSON.stringify(passage)}`,
    );
  const problems = [
    ...undone,
    ...builtProblems(after, state),
    ...rewritingProblems(after, input),
    ...(await faultsOf(after, state, input)),
  ];
  return problems.length > 0 ? { problems } : located(after, input, state.built);
}

/** All that stands between this plan and a PASS. */
function obstacles({ confirmations, referrals, findings }: Reply, failed: readonly string[]): string[] {
  return [
    ...failed,
    ...confirmations
      .filter(({ shown }) => !shown)
      .map(({ id, evidence }) => `${id} does not show in the plan: ${evidence}`),
    ...referrals.filter(({ upheld }) => upheld).map(({ id, reason }) => `${id} is upheld: ${reason}`),
    ...findings
      .filter(({ blocking }) => blocking)
      .map(({ finding, evidence, remedy }) => `${finding} ${evidence} ${remedy}`),
  ];
}

/** The Auditor can always withhold a PASS, but cannot grant one over an obstacle. */
function verdictOf(reply: Reply, findings: readonly string[]): Verdict {
  if (reply.referrals.some(({ upheld }) => upheld)) return "REPLAN";
  return reply.verdict === "PASS" && findings.length > 0 ? "FAIL" : reply.verdict;
}
