import { closest, distance } from "fastest-levenshtein";
import { messageOf } from "../../engine/errors.ts";
import type { Command } from "../../engine/forum.ts";
import type { Session } from "../../engine/session.ts";
import type { Change } from "../../engine/step.ts";
import { type Doc, doc } from "../../engine/templates.ts";
import type { Tip } from "../../engine/tip.ts";
import { firstWord, slashIn } from "../../text/slash.ts";
import type { Slash } from "../protocol.ts";
import { accept, isPlainAssent, withPicks } from "./choices.ts";
import { instruct, redesign, reopened } from "./instructions.ts";
import { openBlockers, withPosts } from "./ledger.ts";
import { refresh } from "./refresh.ts";
import { rosterIn } from "./roster.ts";
import { AskedDepth, Instruction, type State } from "./state.ts";
import { unread } from "./steps/remarks.ts";
import { usage } from "./usage.ts";

/** These ask something about a plan, and change no session. */
export const REQUESTS = ["issues", "status", "check", "ask", "handoff"];
/** What is typed for a verb. As a verb, "start" is a new session. */
export const wordFor = (verb: string): string => (verb === "handoff" ? "start" : verb);
const ALL = [...Object.keys(usage.verbs), "stop", "resume", ...REQUESTS];
const WORDS = ALL.map(wordFor);

const RULINGS = ["overrule", "uphold"];
const NEXT_RULING = /\n[^\S\n]*\/plan:?\s+(?=(?:overrule|uphold)\b)/i;

/** Reads what follows `/plan`. Whatever is no command gets help. */
export function read(rest: string, { names }: { names: readonly string[] }): Slash {
  const { word, text } = firstWord(rest);
  const refused = (refusal: Doc): Slash => ({ verb: word === "help" ? word : "", text: "", refusal });
  if (rest === "") return { verb: "start", text: "" };
  if (word === "accept" && !isPlainAssent(text)) return refused(doc("planning/answers/reservation"));
  const verb = ALL.find((one) => wordFor(one) === word);
  if (verb) {
    // A second command must not be taken for the first one's text. But a stop is never refused.
    const parts = RULINGS.includes(word) ? rest.split(NEXT_RULING) : [rest];
    const twice = word !== "stop" && parts.some((part) => slashIn(part, names));
    return twice ? refused(doc("planning/answers/one-command")) : { verb, text };
  }
  const meant = closest(word.slice(0, 20), WORDS);
  const mistyped = word !== "help" && distance(word.slice(0, 20), meant) <= 2;
  return refused(doc("answers/help", { typed: `/plan ${word}`, meant: mistyped ? `/plan ${meant}` : null }));
}

export async function obey(
  { state }: Session<State>,
  command: Command,
  tip?: Tip,
): Promise<Change<State> | Doc> {
  if (command.verb === "replan") return replan(state, command, tip);
  if (command.verb === "refresh") return refresh(state, command, tip);
  if (command.verb === "line") return note(state, command);
  if (command.verb === "accept") return accept(state, command);
  if (RULINGS.includes(command.verb)) return ruleOnAll(state, command);
  const { verb, by, text, about = null } = command;
  if (state.phase === "questions" && !command.passive) return doc("planning/answers/questions-first");
  if (text.trim() === "") {
    // Line comments have just been taken up, and they say what to change.
    const told = unread(state).length > 0 || state.instructions.some(({ change }) => change === null);
    return told
      ? { state, subject: `revise: asked by ${by}`, rationale: "" }
      : doc("planning/answers/no-text", { verb });
  }
  const instructed = instruct(state, command, { source: Instruction.shape.source.parse(verb), about, text });
  return {
    subject: `instruction(${verb}): ${instructed.instructions.at(-1)?.id} from ${by}`,
    rationale: text,
    ...redesign(verb === "edit" ? instructed : withPicks(instructed, command), state.audits.grant),
  };
}

function note(state: State, { id: command, by, text, about }: Command): Change<State> {
  const id = `L-${state.lineComments.length + 1}`;
  const comment = { id, command, by, about: about ?? null, text, kind: null, answer: "", citations: [] };
  return {
    subject: `line comment: ${id} from ${by}`,
    rationale: text,
    state: { ...state, lineComments: [...state.lineComments, comment] },
  };
}

/** A phone turns two hyphens into a dash. */
const DEPTH_FLAG = /(?<=^|\s)(?:--|[–—])depth(?:[=\s]+|$)(\w*)[.,]?/i;

function replan(state: State, { by, text: typed }: Command, tip: Tip | undefined): Change<State> | Doc {
  const text = typed.replace(DEPTH_FLAG, "").trim();
  const depth = AskedDepth.safeParse(DEPTH_FLAG.exec(typed)?.[1]?.toLowerCase() ?? state.seating.depth).data;
  if (!depth) return doc("planning/answers/no-depth");
  const questions = state.phase === "questions" ? (state.strategy?.questions ?? []) : [];
  if (questions.length > 0 && text.trim() === "") return doc("planning/answers/questions-first");
  let { fixed } = state.seating;
  try {
    const asked = rosterIn(text, Object.keys(state.seating.custom));
    if (asked.length > 0) fixed = asked;
  } catch (error) {
    return doc("answers/problem", { problem: messageOf(error) });
  }
  return {
    subject: `replan: asked by ${by}`,
    rationale: typed,
    outcome: "replan",
    state: {
      ...reopened(state, state.audits.grant),
      base: { ...state.base, commit: tip?.commit ?? state.base.commit },
      seating: { ...state.seating, fixed, depth },
      amendments: [...state.amendments, ...(text.trim() ? [{ by, text, questions }] : [])],
    },
  };
}

/** A comment may hold a ruling on each line. One that cannot be followed undoes them all. */
function ruleOnAll(state: State, command: Command): Change<State> | Doc {
  const made: Change<State>[] = [];
  for (const part of `${command.verb} ${command.text}`.split(NEXT_RULING)) {
    const { word, text } = firstWord(part.trim());
    const outcome = rule(made.at(-1)?.state ?? state, { ...command, verb: word, text });
    if ("template" in outcome) return outcome;
    made.push(outcome);
  }
  return {
    state: made.at(-1)?.state ?? state,
    outcome: made.at(-1)?.outcome,
    subject: made.map(({ subject }) => subject).join("; "),
    rationale: made.map(({ rationale }) => rationale).join("\n\n"),
  };
}

/** `overrule O-3 <reason>` and `uphold O-3`, of one blocker or of several. */
function rule(state: State, command: Command): Change<State> | Doc {
  const { verb, by } = command;
  // An id on a later line begins the reason, and is not ruled on.
  const [, named = "", reason = ""] =
    /^((?:(?:[^\S\n]|[,&`*])*(?:and )?[o0][-‑–]?\d+\b)*)[`*]*[\s:,.–—-]*([\s\S]*)$/i.exec(command.text) ?? [];
  const ids = [...new Set([...named.matchAll(/[o0][-‑–]?(\d+)/gi)].map(([, number]) => `O-${number}`))];
  const open = openBlockers(state.ledger);
  const ruled = open.filter(({ id }) => ids.includes(id));
  if (ids.length === 0 || ruled.length < ids.length) {
    const unknown = ids.filter((id) => !ruled.some((objection) => objection.id === id));
    return doc("planning/answers/not-open", { verb, unknown, open: open.map(({ id }) => id) });
  }
  if (verb === "overrule" && reason.trim() === "") return doc("planning/answers/no-reason", { ids });

  const move = verb === "uphold" ? ("upheld" as const) : ("overruled" as const);
  const posts = ids.map((id) => ({ id, round: state.rounds.current, by, move, text: reason }));
  let after = { ...state, ledger: withPosts(state.ledger, posts) };
  for (const { id, claim, remedy } of move === "upheld" ? ruled : []) {
    after = instruct(after, command, {
      source: "upheld",
      about: id,
      text: [claim, remedy, reason].join(" ").trim(),
    });
  }
  return { subject: `${verb}: ${ids.join(", ")} by ${by}`, rationale: reason, ...redesign(after, 1) };
}
