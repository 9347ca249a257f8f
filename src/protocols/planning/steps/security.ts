import { z } from "zod";
import { pluck, plural, repeated, Text } from "../../../engine/reply.ts";
import { solo } from "../../../engine/route.ts";
import type { Change } from "../../../engine/step.ts";
import { doc, prompt } from "../../../engine/templates.ts";
import { CONSTRAINTS } from "../files.ts";
import { isQuick } from "../panel.ts";
import { officerBrief, SECURITY_COUNSEL, SPECIALIST } from "../personas.ts";
import { findingsOf, reading } from "../reading.ts";
import { Security, type State } from "../state.ts";

const Reply = z.object({ rationale: Text, ...Security.shape });

export const security = solo<State>({
  name: "security",
  replies: { security: Reply },
  persona: SECURITY_COUNSEL,
  writes: [CONSTRAINTS],
  number: (state) => state.strategies,
  conversations: (authors) => Number(authors > 1),
  byCode: (state) =>
    isQuick(state) && state.strategy?.boundary === null
      ? constrained(state, { rationale: "", threats: [], constraints: [] })
      : undefined,
  async run(input, state) {
    const reply = await input.ask({
      ...(await reading(input, state)),
      away: SPECIALIST,
      persona: officerBrief(SECURITY_COUNSEL),
      job: prompt("planning/security", { earlier: state.security, findings: findingsOf(state) }),
      reply: Reply,
      must: (given) => problemsOf(given),
    });
    return (latest) => constrained(latest, reply);
  },
});

function constrained(state: State, { rationale, ...security }: z.infer<typeof Reply>): Change<State, "done"> {
  return {
    subject: `security: ${plural(security.threats.length, "threat")}, ${plural(security.constraints.length, "constraint")}`,
    rationale,
    files: { [CONSTRAINTS]: doc("planning/security", { rationale, ...security }) },
    outcome: "done",
    state: { ...state, security, rounds: { ...state.rounds, current: 1 } },
  };
}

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
