import { z } from "zod";
import { Text } from "../../../engine/reply.ts";
import type { StepKind } from "../../../engine/route.ts";
import type { Step } from "../../../engine/step.ts";
import { doc, prompt } from "../../../engine/templates.ts";
import { ADVISOR, advisor, FACILITATOR } from "../advisors.ts";
import { reading, rebuttalFile, TENSIONS } from "../files.ts";
import { Rebuttal, type State } from "../state.ts";
import { hear, type Outcome } from "../statement.ts";
import { speakers } from "./tensions.ts";

const Reply = z.object({ rationale: Text, ...Rebuttal.shape });

export const rebuttal: StepKind<State, Outcome> = {
  name: "rebuttal",
  replies: { rebuttal: Reply },
  roles: [ADVISOR, FACILITATOR.role],
  writes: ({ who }) => [rebuttalFile(Number.parseInt(who, 10), who.replace(/^\d+-/, ""))],
  due: (state) => state.owed.map((turn) => rebuttalStep(state, turn)),
};

function rebuttalStep(state: State, { tension, name }: State["owed"][number]): Step<State, Outcome> {
  return {
    id: `rebuttal/${tension}-${name}`,
    persona: advisor(name),
    round: 2,
    async run(input) {
      const { title, one, other } = state.tensions[tension - 1] ?? {};
      const [own, theirs] = one?.advisors.includes(name) ? [one, other] : [other, one];
      const change = await hear(input, state, name, {
        stage: "rebuttal",
        ...reading(input, TENSIONS),
        job: prompt("council/rebuttal", { tension, title, own, theirs }),
        reply: Reply,
        waiting: ({ owed }) => owed,
        record(latest, { rationale, ...said }) {
          const rebuttal = { tension, name, ...said };
          // A step that failed is committed after its peers, and still takes its own place.
          const turns = speakers(latest.tensions);
          const place = (one: typeof rebuttal): number =>
            turns.findIndex((turn) => turn.tension === one.tension && turn.name === one.name);
          const rebuttals = [...latest.rebuttals, rebuttal].sort((a, b) => place(a) - place(b));
          return {
            subject: `rebuttal(${name}): ${said.stance}s on tension ${tension}`,
            rationale,
            files: { [rebuttalFile(tension, name)]: doc("council/rebuttal", { rebuttal, level: "#" }) },
            state: { ...latest, rebuttals },
          };
        },
      });
      return (latest) => {
        const owed = latest.owed.filter((turn) => turn.tension !== tension || turn.name !== name);
        return change({ ...latest, owed });
      };
    },
  };
}
