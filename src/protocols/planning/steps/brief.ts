import type { Change } from "../../../engine/step.ts";
import { type Doc, doc } from "../../../engine/templates.ts";
import { printable } from "../../../text/index.ts";
import { shownPointed } from "../../pointed.ts";
import { type Remark, type Request, refuseIfTooLong, shown, withinRoom } from "../../request.ts";
import { CONTEXT } from "../files.ts";
import { FOLDER_RULES } from "../pages.ts";
import { rosterIn } from "../roster.ts";
import { route } from "../route.ts";
import { type AskedSeat, type State, UNPLANNED } from "../state.ts";

const COMMENT_CHARACTERS = 100_000;

/** The request as models and people are shown it. */
function contextIn(request: Request): {
  title: string;
  issue: number | null;
  body: Remark;
  comments: Remark[];
  leftOut: number;
  edited: number;
} {
  const { by, on } = request;
  const asked = on?.description ?? { by, maintainer: true, text: request.text, typed: true };
  refuseIfTooLong(asked.text);
  const said = on?.comments ?? [];
  const comments = withinRoom(said, COMMENT_CHARACTERS).map(shown);
  const title = printable(request.title).trim();
  return {
    title,
    issue: on?.number ?? null,
    body: shown(asked),
    comments,
    leftOut: said.length - comments.length,
    edited: on?.edited ?? 0,
  };
}

export function contextOf(request: Request): Doc {
  return doc("planning/context", {
    ...contextIn(request),
    ...shownPointed(request.pointed),
    authorisedBy: request.by,
    base: request.base,
  });
}

/** What people wrote in that page. Our own words around it, such as "request" and "base", would rank files too. */
export function saidIn(context: string, { title, issue }: State["request"]): string {
  const said = [...context.matchAll(/^(`{3,})text\n([\s\S]*?)\n\1$/gm)].map(([, , text]) => text);
  // A brief's title is its own first line.
  return [...(issue === null ? [] : [title]), ...said].join("\n\n");
}

export function briefChange(request: Request): Change<State> {
  const { id, by, base, config } = request;
  const { title, issue, body, comments } = contextIn(request);
  const { images, unseen } = shownPointed(request.pointed);
  return {
    subject: `brief: ${title}`,
    rationale: `Authorised by ${by}. The plan is for commit ${base.commit}.`,
    files: {
      ...FOLDER_RULES,
      [CONTEXT]: contextOf(request),
    },
    state: {
      id,
      phase: route.first,
      rounds: { current: 0, max: config.max_rounds },
      audits: { current: 0, max: config.max_audits, grant: config.max_audits },
      ...UNPLANNED,
      request: {
        title,
        issue,
        by,
        ...(images.length > 0 && { images }),
        ...(unseen.length > 0 && { unseen }),
      },
      base,
      previous: request.previous ?? null,
      seating: {
        depth: config.depth,
        fixed: seatsOf(request, body, comments),
        custom: config.custom_specialists,
      },
      amendments: [],
      instructions: [],
      lineComments: [],
      strategies: 0,
      designs: 0,
      strategy: null,
      security: null,
      objectionsRaised: 0,
      stepsNumbered: 0,
      revised: null,
      audit: null,
    },
  };
}

/** Seats that were given outrank a roster in the request, which outranks the config's if a maintainer wrote it. */
function seatsOf(
  { seats: given, config: { specialists: usual, custom_specialists: custom } }: Request,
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
