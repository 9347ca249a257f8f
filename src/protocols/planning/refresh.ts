import type { Command } from "../../engine/forum.ts";
import { pluck } from "../../engine/reply.ts";
import type { Change } from "../../engine/step.ts";
import { type Doc, doc } from "../../engine/templates.ts";
import type { Drifted, Tip } from "../../engine/tip.ts";
import { driftOf, namedBy } from "../../plan/drift.ts";
import type { Plan } from "../../plan/schema.ts";
import { withPicks } from "./choices.ts";
import { instruct, redesign } from "./instructions.ts";
import type { Planned } from "./planned.ts";
import type { State } from "./state.ts";

/** The plan's steps that are done, under its own id or under that of a plan which it revises. */
async function doneAt(tip: Tip, state: State, { steps }: Plan): Promise<string[]> {
  const signs = await tip.signs(state.firstBase ?? state.base.commit, [...state.inherits, state.id]);
  return steps.flatMap(({ id }) => {
    const own = signs.filter(({ step }) => step === id);
    // A clone sees no issues, so there the record stands in for them.
    return (own.length > 0 ? own.some(({ done }) => done) : state.built.includes(id)) ? id : [];
  });
}

function driftAt(tip: Tip, { base }: State, plan: Plan, done: readonly string[]): Promise<Drifted[]> {
  return driftOf(plan, done, { ...tip, renames: () => tip.renames(base.commit) });
}

export interface Standing {
  done: string[];
  problems: Drifted[];
}

/** Which of a plan's steps are done, and where the others no longer fit the code. */
export async function standingOf({ plan, session: { state } }: Planned, tip: Tip): Promise<Standing> {
  const done = await doneAt(tip, state, plan);
  return { done, problems: await driftAt(tip, state, plan, done) };
}

/** For the gate. Which steps are done costs requests, so it is asked only if that could explain something. */
export async function drift(state: State, tip: Tip): Promise<Drifted[]> {
  const { plan, phase, base, built } = state;
  if (!plan || phase !== "passed" || tip.commit === base.commit) return [];
  const seeming = await driftAt(tip, state, plan, built);
  return seeming.length > 0 ? driftAt(tip, state, plan, await doneAt(tip, state, plan)) : [];
}

/** The state on the tip, with what the command says as an instruction. */
export async function refreshed(state: State, plan: Plan, command: Command, tip: Tip): Promise<State> {
  const { text, about = null } = command;
  const moved = await rebased(state, plan, command, tip);
  return text.trim() === ""
    ? moved
    : withPicks(instruct(moved, command, { source: "revise", about, text }), command);
}

/** If anything that the plan names has changed, it has an instruction to fit the plan to that. */
async function rebased(state: State, plan: Plan, command: Command, tip: Tip): Promise<State> {
  const built = await doneAt(tip, state, plan);
  const open = plan.steps.filter(({ id }) => !built.includes(id));
  const { evidence = [] } = state.strategy ?? {};
  const { paths, diff } = await tip.changes(state.base.commit, namedBy(open));
  const shifted = await tip.changes(
    state.base.commit,
    evidence.map(({ path }) => path),
  );
  const moved: State = {
    ...state,
    built,
    firstBase: state.firstBase ?? state.base.commit,
    base: { ...state.base, commit: tip.commit },
    // A passage is known by its line numbers, which mean something else in a changed file.
    strategy: state.strategy && {
      ...state.strategy,
      evidence: evidence.filter(({ path }) => !shifted.paths.includes(path)),
    },
  };
  const stale = [...new Set([...paths, ...(await driftAt(tip, state, plan, built)).map(({ path }) => path)])];
  if (stale.length === 0) return moved;
  return instruct(moved, command, { source: "refresh", about: null, text: stale.join(", "), diff });
}

export async function refresh(
  state: State,
  command: Command,
  tip: Tip | undefined,
): Promise<Change<State> | Doc> {
  const { plan, base, instructions } = state;
  if (!plan) return doc("planning/answers/no-plan");
  if (!tip) return doc("planning/answers/no-tip", { ref: base.ref });
  const moved = await refreshed(state, plan, command, tip);
  const subject = `refresh: to ${tip.commit.slice(0, 8)}`;
  const rationale = `Asked by ${command.by}. The base was ${base.commit}, and is now ${tip.commit}.`;
  const added = pluck(moved.instructions.slice(instructions.length), "id");
  if (added.length > 0)
    return {
      subject: `${subject}, with ${added.join(", ")}`,
      rationale,
      ...redesign(moved, state.audits.grant),
    };
  if (tip.commit === base.commit) return doc("planning/answers/fresh", { ref: base.ref, moved: false });
  return {
    subject: `${subject}, nothing that the plan names changed`,
    rationale,
    state: moved,
    keepsHalt: true,
  };
}
