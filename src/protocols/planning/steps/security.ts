import { z } from "zod";
import { plural, repeated, Text } from "../../../engine/reply.ts";
import type { StepKind } from "../../../engine/route.ts";
import type { Step } from "../../../engine/step.ts";
import { doc, prompt } from "../../../engine/templates.ts";
import { CONSTRAINTS } from "../files.ts";
import { officerBrief, SECURITY_COUNSEL } from "../personas.ts";
import { findingsOf, reading } from "../reading.ts";
import { Security, type State } from "../state.ts";

const Reply = z.object({ rationale: Text, ...Security.shape });

export const security: StepKind<State, "done"> = {
  name: "security",
  roles: [SECURITY_COUNSEL.role],
  writes: () => [CONSTRAINTS],
  due: (state) => [securityStep(state)],
};

function securityStep(state: State): Step<State, "done"> {
  return {
    id: `security-${state.strategies}`,
    persona: SECURITY_COUNSEL,
    round: 0,
    async run(input) {
      const { rationale, ...security } = await input.ask({
        persona: officerBrief(SECURITY_COUNSEL),
        reading: reading(input),
        job: prompt("planning/security", { earlier: state.security, findings: findingsOf(state) }),
        reply: Reply,
        must: (given) => problemsOf(given),
      });
      return (latest) => ({
        subject: `security: ${plural(security.threats.length, "threat")}, ${plural(security.constraints.length, "constraint")}`,
        rationale,
        files: { [CONSTRAINTS]: doc("planning/security", { rationale, ...security }) },
        outcome: "done",
        state: { ...latest, security, rounds: { ...latest.rounds, current: 1 } },
      });
    },
  };
}

function problemsOf({ threats, constraints }: Security): string[] {
  const ids = threats.map(({ id }) => id);
  const answered = constraints.flatMap(({ answers }) => answers);
  return [
    ...repeated("threats", ids),
    ...repeated(
      "constraints",
      constraints.map(({ id }) => id),
    ),
    ...ids.filter((id) => !answered.includes(id)).map((id) => `No constraint answers ${id}.`),
    ...answered
      .filter((id) => !ids.includes(id))
      .map((id) => `A constraint answers ${id}, which is not a threat.`),
  ];
}
