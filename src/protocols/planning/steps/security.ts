import { z } from "zod";
import { pluck, plural, repeated, Text } from "../../../engine/reply.ts";
import { solo } from "../../../engine/route.ts";
import { doc, prompt } from "../../../engine/templates.ts";
import { CONSTRAINTS } from "../files.ts";
import { officerBrief, SECURITY_COUNSEL } from "../personas.ts";
import { findingsOf, reading } from "../reading.ts";
import { Security, type State } from "../state.ts";

const Reply = z.object({ rationale: Text, ...Security.shape });

export const security = solo<State>({
  name: "security",
  persona: SECURITY_COUNSEL,
  writes: [CONSTRAINTS],
  number: (state) => state.strategies,
  async run(input, state) {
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
});

function problemsOf({ threats, constraints }: Security): string[] {
  const ids = threats.map(({ id }) => id);
  const answered = constraints.flatMap(({ answers }) => answers);
  return [
    ...repeated("threats", ids),
    ...repeated("constraints", pluck(constraints, "id")),
    ...ids.filter((id) => !answered.includes(id)).map((id) => `No constraint answers ${id}.`),
    ...answered
      .filter((id) => !ids.includes(id))
      .map((id) => `A constraint answers ${id}, which is not a threat.`),
  ];
}
