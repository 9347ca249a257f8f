import { z } from "zod";
import type { Change, Step } from "../../../engine/protocol.ts";
import { Text } from "../../../engine/reply.ts";
import { type Advisor, advisor } from "../advisors.ts";
import { openingFile, reading, SEATS } from "../files.ts";
import { Opening, present, type State } from "../state.ts";
import { excusing, onTo, statementOf } from "../statement.ts";

const Reply = z.object({ rationale: Text, ...Opening.shape });

export function yetToOpen(state: State): Advisor[] {
  return present(state).filter((name) => !state.openings.some((opening) => opening.name === name));
}

export function openingStep(state: State, name: Advisor): Step<State> {
  return {
    id: `opening/${name}`,
    persona: advisor(name),
    round: 1,
    async run(input) {
      const heard = await statementOf(input, state, name, {
        // Only an advisor who is seated to challenge the others hears them first.
        reading: reading(input, state.lateSeat ? "opening-" : SEATS),
        job: { template: "council/opening", data: { late: state.lateSeat } },
        reply: Reply,
      });
      const record = (latest: State): Change<State> => {
        if ("excuse" in heard) return excusing(latest, name, "opening", heard.excuse);
        const { rationale, ...said } = heard.statement;
        const opening = { name, ...said };
        // A step that failed is committed after its peers, and still takes its own place.
        const openings = latest.seats.flatMap((seat) =>
          [...latest.openings, opening].filter((one) => one.name === seat.name),
        );
        return {
          subject: `opening(${name}): ${said.keyPoint}`,
          rationale,
          files: { [openingFile(name)]: { template: "council/opening", data: { opening, level: "#" } } },
          state: { ...latest, openings },
        };
      };
      return (latest) => {
        const change = record(latest);
        return yetToOpen(change.state).length > 0
          ? change
          : { ...change, state: onTo(change.state, "tensions") };
      };
    },
  };
}
