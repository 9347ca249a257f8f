import { type ZodType, z } from "zod";
import type { Replies } from "./model.ts";
import { type Change, ORCHESTRATOR, type Persona, type Step, type StepInput } from "./step.ts";

export interface Phased {
  phase: string;
}

/** What is done in a phase. It says what came of that, and never what follows. */
export interface StepKind<S, O extends string = string> {
  /** What its steps' ids start with. */
  name: string;
  /** The roles whose models it asks, the usual one first. None for code's own work. */
  roles: readonly string[];
  /** What it asks for, so that the session's requests can share one cache. A reply left out has its own. */
  replies?: Replies;
  /** For an estimate: how many conversations it has with so many authors, where that is not one. */
  conversations?(authors: number): number;
  /** The files that a step may write, besides the status and the log. `rest` is its id without the name. */
  writes(id: { number: number; who: string; rest: string }): string[];
  mayDelete?(file: string): boolean;
  /** Prepares the state each time that the phase begins. */
  enter?(state: S): S;
  /** The steps that are still to run. They run side by side, and the last one gives the outcome. */
  due(state: S): Step<S, O>[];
}

interface Solo<S, O extends string>
  extends Pick<StepKind<S>, "name" | "replies" | "mayDelete" | "conversations"> {
  persona: Persona;
  writes: string[];
  /** Which of its kind this step is, for one that may run again. */
  number?(state: S): number;
  round?(state: S): number;
  /** Where the step needs no judgement, the change that code makes in the persona's place. */
  byCode?(state: S): Change<S, O> | undefined;
  run(input: StepInput, state: S): ReturnType<Step<S, O>["run"]>;
}

/** The usual kind: one persona takes one step. */
export function solo<S, O extends string = "done">(kind: Solo<S, O>): StepKind<S, O> {
  const { name, persona, number, round, run } = kind;
  return {
    ...kind,
    roles: [persona.role],
    writes: () => kind.writes,
    due(state) {
      const id = number ? `${name}-${number(state)}` : name;
      const step = { id, round: round?.(state) ?? 0 };
      const change = kind.byCode?.(state);
      if (change) return [{ ...step, persona: ORCHESTRATOR, run: async () => () => change }];
      return [{ ...step, persona, run: (input) => run(input, state) }];
    },
  };
}

export interface Row<S, P extends string> {
  kind?: StepKind<S>;
  /** The phase that each outcome leads to, a step's or a command's. The usual one comes first. */
  on: Readonly<Record<string, P | undefined>>;
}

/** A phase in which steps run. Each of their outcomes must lead somewhere. */
export function run<S, O extends string, const P extends string>(
  kind: StepKind<S, O>,
  on: Record<NoInfer<O>, P> & Record<string, P>,
): Row<S, P> {
  return { kind, on };
}

/** A phase that nothing of its own leads on from. */
export const END = { on: {} };

/** A phase in which the session waits for a person. */
export function rest<const P extends string>(on: Record<string, P>): { on: Record<string, P> } {
  return { on };
}

/** A protocol's phases, and the one place that moves a session between them. */
export interface Route<S, P extends string = string> {
  first: P;
  phase: ZodType<P>;
  roles: string[];
  /** The steps that are due, all of one phase. None: the session is at rest. */
  next(state: S): Step<S>[];
  /** A command's outcome may lead nowhere from here, and then the phase goes on. */
  follow(state: S, outcome: string | undefined): S;
  /** The kinds of step that a session runs when each has its usual outcome. */
  usual(): StepKind<S>[];
  filesOf(step: string): string[];
  mayDelete(step: string, file: string): boolean;
}

/**
 * The first row is where a session starts. `anywhere` has the outcomes that lead to the same phase from all.
 * The steps of `ahead` come before those of any phase, and their outcomes lead on as a command's do.
 */
export function routeOf<S extends Phased, P extends string>(
  table: Record<P, Row<S, NoInfer<P>>>,
  anywhere: Row<S, NoInfer<P>>["on"] = {},
  ahead?: { kind: StepKind<S>; when(state: S): boolean },
): Route<S, P> {
  const rows = new Map<string, Row<S, P>>(Object.entries(table));
  const phase = z.enum(Object.keys(table).filter((name): name is P => name in table));
  const first = phase.parse(phase.options[0]);
  const kinds = [...rows.values(), ahead].flatMap((row) => row?.kind ?? []);
  const replies = Object.fromEntries(kinds.flatMap((kind) => Object.entries(kind.replies ?? {})));
  const kindOf = (step: string): StepKind<S> | undefined =>
    kinds.find(({ name }) => step.startsWith(name) && /^($|[-/])/.test(step.slice(name.length)));

  function follow(state: S, outcome: string | undefined): S {
    const to = outcome && (rows.get(state.phase)?.on[outcome] ?? anywhere[outcome]);
    if (!to) return state;
    const moved = { ...state, phase: to };
    return table[to].kind?.enter?.(moved) ?? moved;
  }

  return {
    first,
    phase,
    roles: [...new Set(kinds.flatMap(({ roles }) => roles))],
    next: (state) =>
      ((ahead?.when(state) ? ahead : rows.get(state.phase))?.kind?.due(state) ?? []).map((step) => ({
        replies,
        ...step,
      })),
    follow,
    usual() {
      const path = new Set([table[first]]);
      for (const { kind, on } of path) {
        const [to] = Object.values(on);
        if (kind && to) path.add(table[to]);
      }
      return [...path].flatMap(({ kind }) => kind ?? []);
    },
    filesOf(step) {
      const kind = kindOf(step);
      const after = step.slice(kind?.name.length);
      const [, number, who = ""] = /^(?:-(\d+))?(?:\/(.*))?$/.exec(after) ?? [];
      return kind?.writes({ number: Number(number), who, rest: after.slice(1) }) ?? [];
    },
    mayDelete: (step, file) => kindOf(step)?.mayDelete?.(file) ?? false,
  };
}
