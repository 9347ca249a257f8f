import { z } from "zod";
import { plural, Text } from "../../../engine/reply.ts";
import { solo } from "../../../engine/route.ts";
import { doc, prompt } from "../../../engine/templates.ts";
import { type Advisor, FACILITATOR, FACILITATOR_BRIEF } from "../advisors.ts";
import { reading, TENSIONS } from "../files.ts";
import { isEmbedded, present, type State, Tension } from "../state.ts";

const Reply = z.object({
  rationale: Text,
  tensions: z.array(Tension).max(4),
  note: Text,
  agreedTooFast: z.boolean(),
});

type Outcome = "found" | "untested" | "few" | "none";

export const tensions = solo<State, Outcome>({
  name: "tensions",
  replies: { tensions: Reply },
  persona: FACILITATOR,
  writes: [TENSIONS],
  number: (state) => (state.lateSeat ? 2 : 1),
  round: () => 1,
  async run(input, state) {
    const advisors = present(state);
    const reply = await input.ask({
      persona: FACILITATOR_BRIEF,
      ...reading(input, "opening-"),
      job: prompt("council/tensions", { advisors }),
      ids: { advisors },
      reply: Reply,
      must: ({ tensions }) => tensions.flatMap((tension) => sideProblems(tension, advisors)),
      should: ({ tensions }) => unheard(tensions, advisors),
    });
    const { rationale, tensions, note } = reply;
    return (latest) => {
      const after = onwards({ ...latest, tensions, note }, reply.agreedTooFast);
      const seated = after.outcome === "untested" ? "; seats devils-advocate" : "";
      return {
        subject: `tensions: ${plural(tensions.length, "tension")}${seated}`,
        rationale,
        files: { [TENSIONS]: doc("council/tensions", { tensions, note, level: "#" }) },
        ...after,
      };
    };
  },
});

function sideProblems({ title, one, other }: Tension, advisors: readonly Advisor[]): string[] {
  const named = [...one.advisors, ...other.advisors];
  return [
    ...named.filter((name) => !advisors.includes(name)).map((name) => `${name} is not in this debate.`),
    ...one.advisors
      .filter((name) => other.advisors.includes(name))
      .map((name) => `${name} is on both sides of "${title}".`),
  ];
}

function unheard(tensions: readonly Tension[], advisors: readonly Advisor[]): string[] {
  if (tensions.length < 2) return [];
  const placed = tensions.flatMap(({ one, other }) => [...one.advisors, ...other.advisors]);
  return advisors
    .filter((name) => !placed.includes(name))
    .map((name) => `${name} is on no side, and would not be heard again.`);
}

function onwards(state: State, agreedTooFast: boolean): { state: State; outcome: Outcome } {
  const enough = state.tensions.length >= (isEmbedded(state) ? 1 : 2);
  if ((agreedTooFast || !enough) && !state.seats.some(({ name }) => name === "devils-advocate")) {
    const seat = { name: "devils-advocate" as const, reason: "The others agreed too fast." };
    return { outcome: "untested", state: { ...state, seats: [...state.seats, seat], lateSeat: true } };
  }
  if (enough) return { outcome: "found", state: { ...state, owed: speakers(state.tensions) } };
  if (isEmbedded(state)) return { outcome: "none", state };
  return { outcome: "few", state: { ...state, question: { kind: "few", tensions: state.tensions.length } } };
}

/** One advisor speaks for each side: whoever on it has spoken least, so that everyone is heard. */
export function speakers(tensions: readonly Tension[]): State["owed"] {
  const sides = tensions.flatMap(({ one, other }, index) =>
    [one, other].map(({ advisors }) => ({ tension: index + 1, advisors })),
  );
  const owed: State["owed"] = [];
  const turns = (name: Advisor): number => owed.filter((turn) => turn.name === name).length;
  // Sides with no choice go first, which leaves the others free to pick who is still silent.
  for (const { tension, advisors } of sides.toSorted((a, b) => a.advisors.length - b.advisors.length)) {
    const [name] = advisors.toSorted((a, b) => turns(a) - turns(b));
    if (name) owed.push({ tension, name });
  }
  return owed.sort((a, b) => a.tension - b.tension);
}
