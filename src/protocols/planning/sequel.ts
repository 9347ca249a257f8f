import type { Command } from "../../engine/forum.ts";
import type { Change } from "../../engine/step.ts";
import { type Doc, doc } from "../../engine/templates.ts";
import type { Tip } from "../../engine/tip.ts";
import { unanswered, withAnswers } from "./choices.ts";
import { INHERITED } from "./files.ts";
import { reopened } from "./instructions.ts";
import { FOLDER_RULES } from "./pages.ts";
import type { Planned } from "./planned.ts";
import { refreshed } from "./refresh.ts";
import { withPlan } from "./revision.ts";
import type { State } from "./state.ts";

/** The commands that a merged plan still takes. */
export const AMENDING = ["revise", "refresh"];

/** Its sequels are `<stem>2`, `<stem>3` and so on. `after` gives the newest that is open, or else the next. */
export function sequelIds({ id, inherits, request }: State): {
  stem: string;
  after(merged: string[], open: string[]): string;
} {
  const stem = `${request.issue ?? inherits[0] ?? id}-`;
  const numbers = (ids: string[]): number[] =>
    ids.flatMap((one) =>
      one.startsWith(stem) && /^\d+$/.test(one.slice(stem.length)) ? Number(one.slice(stem.length)) : [],
    );
  return {
    stem,
    after: (merged, open) => stem + Math.max(Math.max(1, ...numbers(merged)) + 1, ...numbers(open)),
  };
}

/**
 * A merged session is read-only, so `revise` and `refresh` open the next one, which starts from its plan and
 * keeps its step ids. This is that session's first commit, given its id; or the answer, if there is nothing to do.
 */
export async function sequelTo(
  { session, plan }: Planned,
  command: Command,
  tip: Tip,
): Promise<((id: string) => Change<State>) | Doc> {
  const { verb, by, text } = command;
  if (verb === "revise" && text.trim() === "") return doc("planning/answers/no-text", { verb });
  const old = accepted(withPlan(session.state, plan), by);
  const state = await refreshed(old, plan, command, tip);
  if (state.instructions.length === old.instructions.length)
    return doc("planning/answers/fresh", { ref: old.base.ref, moved: tip.commit !== old.base.commit });

  const kept = [...session.files].filter(([name]) => INHERITED.test(name));
  return (id) => ({
    subject: `brief: ${verb} the plan of session ${old.id}`,
    rationale: [`Authorised by ${by}. The plan is for commit ${tip.commit}.`, text].join("\n\n").trim(),
    words: session.run.words,
    files: { ...Object.fromEntries(kept.map(([name, text]) => [name, { text }])), ...FOLDER_RULES },
    state: {
      ...reopened(state, 0),
      id,
      phase: "architecture",
      previous: old.id,
      inherits: [...old.inherits, old.id],
      request: { ...old.request, by },
      audits: { ...old.audits, current: 0, max: old.audits.grant },
      audit: null,
      reviews: [],
      lineComments: [],
    },
  });
}

/** To merge a plan was to take its answer to each choice that was still open. */
function accepted(state: State, by: string): State {
  const answers = unanswered(state).map(({ id, assumed, options: [first = ""] }) => ({
    id,
    answer: assumed ?? first,
  }));
  return withAnswers(state, answers, by);
}
