import { withinLimit } from "../../../context/diff.ts";
import type { Change } from "../../../engine/step.ts";
import { doc } from "../../../engine/templates.ts";
import { printable } from "../../../text/index.ts";
import { shownPointed } from "../../pointed.ts";
import { type Request, shown, withinRoom } from "../../request.ts";
import { CONTEXT } from "../files.ts";
import { route } from "../route.ts";
import type { Matter, State } from "../state.ts";

const COMMENT_CHARACTERS = 30_000;

export function newCouncil(id: string, matter: Matter): State {
  return {
    id,
    phase: route.first,
    matter,
    question: null,
    answers: [],
    frame: null,
    seats: [],
    lateSeat: false,
    excused: [],
    openings: [],
    tensions: [],
    note: "",
    owed: [],
    rebuttals: [],
    shifts: [],
    synthesis: null,
  };
}

export function briefChange({
  id,
  by,
  title,
  text,
  on,
  base: { commit },
  changes,
  pointed,
  builds = [],
}: Request): Change<State> {
  const { files = [], fileCount = 0, hidden = [] } = changes ?? {};
  const { read, hunks, unread } = withinLimit(files, fileCount);
  const kind = changes ? "pull" : on ? "issue" : "question";
  const matter: Matter = { kind, by, commit, title: printable(title).trim(), hunks, unread };
  const said = on?.comments ?? [];
  const comments = withinRoom(said, COMMENT_CHARACTERS).map(shown);
  // No advisor is shown a screenshot.
  const images = (pointed?.images ?? []).map((what) => ({ what, why: "attachment" as const }));
  const data = {
    ...shownPointed({ linked: pointed?.linked, unseen: [...images, ...(pointed?.unseen ?? [])] }),
    ...matter,
    question: printable(text).trim(),
    description: on ? shown(on.description) : null,
    comments,
    leftOut: said.length - comments.length,
    edited: on?.edited ?? 0,
    builds,
    diff: read,
    // People are told which files were hidden. Models, which read this, are told only how many.
    unread: unread.map((group) => (group.why === "excluded" ? { ...group, paths: [] } : group)),
  };
  return {
    subject: `brief: ${data.question.split("\n")[0] || matter.title}`,
    rationale: `Convened by ${by}. The council reads commit ${commit}.`,
    files: { [CONTEXT]: doc("council/context", data) },
    state: newCouncil(id, { ...matter, ...(hidden.length > 0 && { hidden }) }),
  };
}
