import type { Persona } from "../../engine/step.ts";
import { type Prompt, prompt } from "../../engine/templates.ts";
import { Advisor, FACILITATOR } from "../council/advisors.ts";

const officer = (name: string, tag: string): Persona => ({ name, tag, role: name });

export const PLANNER = officer("planner", "01");
export const SECURITY_COUNSEL = officer("security-counsel", "02");
export const ARCHITECT = officer("architect", "03");
export const IMPLEMENTATION_ENGINEER = officer("implementation-engineer", "04");
export const AUDITOR = officer("auditor", "05");
export const MASTER_PLANNER = officer("master-planner", "master-planner");

const OFFICERS = [PLANNER, SECURITY_COUNSEL, ARCHITECT, IMPLEMENTATION_ENGINEER, MASTER_PLANNER, AUDITOR];

export const BUILT_IN_SPECIALISTS = [
  "architecture",
  "security",
  "backend",
  "frontend",
  "devops",
  "data",
  "testing",
];

export const MOST_SEATS = 7;

/** The role of every seat on the panel. */
export const SPECIALIST = "specialist";

export function specialist(name: string): Persona {
  return { name, tag: name, role: SPECIALIST };
}

/** A seat's name goes into file names, log tags and trailers, where it must not pass for anything else. */
export function seatNameProblem(name: string): string | undefined {
  if (!/^[\p{Ll}\p{Lo}][\p{Ll}\p{Lo}\p{Lm}\p{M}\d-]{0,39}$/u.test(name)) {
    return `"${name}" cannot name a specialist: use up to 40 lower-case letters, digits and hyphens, a letter first.`;
  }
  const taken = [
    ...OFFICERS.map((persona) => persona.name),
    ...Advisor.options,
    FACILITATOR.name,
    "orchestrator",
    "constructor",
  ];
  if (taken.includes(name) || /-round\d+$/.test(name)) return `"${name}" is reserved: choose another name.`;
  return undefined;
}

export function officerBrief(persona: Persona): Prompt {
  return prompt(`planning/personas/${persona.name}`);
}

/** `custom` holds a repository's own descriptions, which take the place of ours. */
export function specialistBrief(
  seat: { name: string; focus: string },
  custom: Record<string, string>,
): Prompt {
  const description = custom[seat.name] ?? null;
  const builtIn = description === null && BUILT_IN_SPECIALISTS.includes(seat.name);
  return prompt("planning/personas/specialist", { ...seat, description, builtIn });
}

/** A name as a person typed it, such as "Data Engineer", as a seat's name. */
export function seatName(typed: string): string {
  return typed
    .normalize()
    .trim()
    .toLowerCase()
    .replace(/[\s_]+/g, "-");
}
