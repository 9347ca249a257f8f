import type { Change } from "../../../engine/protocol.ts";
import { printable } from "../../../text/index.ts";
import { type Remark, refuseIfTooLong, shown, withinRoom } from "../../request.ts";
import { CONTEXT } from "../files.ts";
import { rosterIn } from "../roster.ts";
import type { AskedSeat, State } from "../state.ts";

const COMMENT_CHARACTERS = 100_000;

/** A request as it stood when it was authorised. */
export interface Brief {
  title: string;
  issue: number | null;
  authorisedBy: string;
  body: Remark;
  comments: Remark[];
}

export interface Terms extends Pick<State, "id" | "base" | "previous"> {
  /** `given` outranks a roster in the request, which outranks `usual` if a maintainer wrote it. */
  seats: { given?: readonly string[] | undefined; usual: readonly string[]; custom: Record<string, string> };
  maxRounds: number;
  maxAudits: number;
}

export function briefChange(
  brief: Brief,
  { id, maxRounds, maxAudits, seats, ...terms }: Terms,
): Change<State> {
  refuseIfTooLong(brief.body.text);
  const title = printable(brief.title).trim();
  const body = shown(brief.body);
  const comments = withinRoom(brief.comments, COMMENT_CHARACTERS).map(shown);
  return {
    subject: `brief: ${title}`,
    rationale: `Authorised by ${brief.authorisedBy}. The plan is for commit ${terms.base.commit}.`,
    files: {
      [CONTEXT]: {
        template: "planning/context",
        data: {
          ...brief,
          title,
          body,
          comments,
          leftOut: brief.comments.length - comments.length,
          base: terms.base,
        },
      },
    },
    state: {
      id,
      phase: "strategy",
      rounds: { current: 0, max: maxRounds },
      audits: { current: 0, max: maxAudits, grant: maxAudits },
      status: {},
      request: { title, issue: brief.issue, by: brief.authorisedBy },
      ...terms,
      seating: { fixed: seatsOf(seats, body, comments), custom: seats.custom },
      amendments: [],
      instructions: [],
      strategies: 0,
      designs: 0,
      strategy: null,
      security: null,
      reviews: [],
      agreements: {},
      objectionsRaised: 0,
      ledger: [],
      consensus: [],
      council: null,
      decided: [],
      accepted: [],
      steps: [],
      stepsNumbered: 0,
      revised: null,
      overview: null,
      citations: {},
      audit: null,
    },
  };
}

function seatsOf(
  { given, usual, custom }: Terms["seats"],
  body: Remark,
  comments: readonly Remark[],
): AskedSeat[] {
  const unfocused = (names: readonly string[]): AskedSeat[] => names.map((name) => ({ name, focus: null }));
  if (given) return unfocused(given);
  for (const { text, maintainer } of [
    body,
    ...comments.filter((comment) => comment.maintainer),
  ].toReversed()) {
    if (!maintainer && usual.length > 0) break;
    const asked = rosterIn(text, Object.keys(custom));
    // An outsider's words reach no specialist: the Planner restates their focus.
    if (asked.length > 0) return maintainer ? asked : unfocused(asked.map(({ name }) => name));
  }
  return unfocused(usual);
}
