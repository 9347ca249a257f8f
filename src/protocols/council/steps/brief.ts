import { type ChangedFile, withinLimit } from "../../../context/diff.ts";
import type { Change } from "../../../engine/protocol.ts";
import { printable } from "../../../text/index.ts";
import { type Remark, shown, withinRoom } from "../../request.ts";
import { CONTEXT } from "../files.ts";
import { type Matter, newCouncil, type State } from "../state.ts";

const COMMENT_CHARACTERS = 30_000;

/** What a council is asked, as it stood at that moment. */
export interface Brief extends Pick<Matter, "kind" | "title" | "by" | "commit" | "hidden"> {
  question: string;
  description: Remark | null;
  /** The conversation, and on a pull request its review threads. */
  comments: (Remark & { place: string | null })[];
  files: ChangedFile[];
  fileCount: number;
}

export function briefChange(id: string, brief: Brief): Change<State> {
  const { kind, by, commit, hidden = [] } = brief;
  const { read, hunks, unread } = withinLimit(brief.files, brief.fileCount);
  const matter = { kind, by, commit, title: printable(brief.title).trim(), hunks, unread };
  const comments = withinRoom(brief.comments, COMMENT_CHARACTERS).map(shown);
  const data = {
    ...matter,
    question: printable(brief.question).trim(),
    description: brief.description && shown(brief.description),
    comments,
    leftOut: brief.comments.length - comments.length,
    diff: read,
    // People are told which files were hidden. Models, which read this, are told only how many.
    unread: unread.map((group) => (group.why === "excluded" ? { ...group, paths: [] } : group)),
  };
  return {
    subject: `brief: ${data.question.split("\n")[0] || matter.title}`,
    rationale: `Convened by ${by}. The council reads commit ${commit}.`,
    files: { [CONTEXT]: { template: "council/context", data } },
    state: newCouncil(id, { ...matter, ...(hidden.length > 0 && { hidden }) }),
  };
}
