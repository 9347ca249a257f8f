import { z } from "zod";
import { citationProblems } from "../../../context/citation.ts";
import { onceEach, pluck, plural, Text } from "../../../engine/reply.ts";
import { solo } from "../../../engine/route.ts";
import type { StepInput } from "../../../engine/step.ts";
import { doc, prompt } from "../../../engine/templates.ts";
import { type Check, checkSpecs } from "../../../plan/checks.ts";
import { readPlan } from "../../../plan/schema.ts";
import { ARCHITECTURE, AUDIT, CONTEXT, MASTER_PLAN, PLAN_JSON, SPECS } from "../files.ts";
import { standing } from "../ledger.ts";
import { AUDITOR, officerBrief } from "../personas.ts";
import { findingsOf, reading } from "../reading.ts";
import { type State, Verdict } from "../state.ts";

const Reply = z.object({
  rationale: Text,
  confirmations: z.array(z.object({ evidence: Text, id: z.string(), shown: z.boolean() })),
  referrals: z.array(z.object({ reason: Text, id: z.string(), upheld: z.boolean() })),
  findings: z.array(z.object({ finding: Text, evidence: Text, remedy: Text, blocking: z.boolean() })),
  summary: Text,
  verdict: Verdict,
});
type Reply = z.infer<typeof Reply>;

export const audit = solo<State, Verdict | "exhausted">({
  name: "audit",
  persona: AUDITOR,
  writes: [AUDIT],
  number: (state) => state.audits.current + 1,
  round: (state) => state.rounds.current,
  async run(input, state) {
    const number = state.audits.current + 1;
    const checks = await runChecks(input, state);
    const adopted = standing(state.ledger, "adopted").filter(({ severity }) => severity === "blocker");
    const promised = [...adopted, ...state.instructions].map(({ id }) => id);
    const referred = standing(state.ledger, "referred").map(({ id }) => id);
    const reply = await input.ask({
      persona: officerBrief(AUDITOR),
      reading: reading(input, {
        files: [ARCHITECTURE, SPECS, MASTER_PLAN],
        objections: state.ledger,
        instructions: state.instructions,
      }),
      job: prompt("planning/audit", {
        request: input.files.get(CONTEXT) ?? "",
        amendments: state.amendments,
        failed: checks.flatMap(({ problems }) => problems),
        earlier: findingsOf(state),
        promised,
        referred,
      }),
      ids: { confirmations: promised, referrals: referred },
      reply: Reply,
      must: (given) => [
        ...onceEach("confirmations", pluck(given.confirmations, "id"), promised),
        ...onceEach("referrals", pluck(given.referrals, "id"), referred),
        ...(given.verdict !== "PASS" && obstacles(given, checks).length === 0
          ? [`A ${given.verdict} needs at least one blocking finding, or nobody can act on it.`]
          : []),
      ],
    });

    const findings = obstacles(reply, checks);
    const verdict = verdictOf(reply, findings);
    return (latest) => ({
      subject: `audit: ${verdict}${findings.length > 0 ? `, ${plural(findings.length, "finding")}` : ""}`,
      rationale: [reply.rationale, ...findings.map((finding) => `Lesson: ${finding}`)].join("\n\n"),
      files: {
        [AUDIT]: doc("planning/audit", { ...reply, said: reply.verdict, verdict, checks, number }),
      },
      seal: true,
      outcome: verdict !== "PASS" && number >= latest.audits.max ? "exhausted" : verdict,
      state: {
        ...latest,
        audits: { ...latest.audits, current: number },
        audit: { verdict, summary: reply.summary, findings },
      },
    });
  },
});

async function runChecks(input: StepInput, state: State): Promise<Check[]> {
  const plan = readPlan(input.files.get(PLAN_JSON));
  const missing = [ARCHITECTURE, SPECS, MASTER_PLAN].filter((name) => !input.files.get(name)?.trim());
  return [
    {
      name: "plan",
      problems: [
        ...("problem" in plan ? [plan.problem] : []),
        ...missing.map((name) => `${name} is missing.`),
      ],
    },
    { name: "citations", problems: await citationProblems(input, Object.values(state.citations).flat()) },
    ...("problem" in plan ? [] : await checkSpecs(plan, state, input.repo)),
  ];
}

/** All that stands between this plan and a PASS. */
function obstacles({ confirmations, referrals, findings }: Reply, checks: readonly Check[]): string[] {
  return [
    ...checks.flatMap(({ problems }) => problems),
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
