import { Problem } from "../../engine/errors.ts";
import type { Repo } from "../../engine/repo.ts";
import type { Question, StepInput } from "../../engine/step.ts";
import { prompt } from "../../engine/templates.ts";
import { passagesOf } from "./evidence.ts";
import { CONSTRAINTS, CONTEXT, planAfter, STRATEGY } from "./files.ts";
import { described, type Objection } from "./ledger.ts";
import type { Instruction, State } from "./state.ts";

interface Reading {
  /** False leaves out the Planner's passages. They cost little, since every phase reads them from the cache. */
  evidence?: boolean;
  /** These authors' plans, as they stood after a round. */
  plans?: { of: readonly string[]; round: number };
  /** Those that do not exist are passed over. */
  files?: readonly (string | undefined)[];
  /** Shown with their evidence and answers. */
  objections?: readonly Objection[];
  /** Shown in a line each, so that reading does not grow with the rounds. */
  closed?: readonly Objection[];
  instructions?: readonly Instruction[];
}

/** What a step reads: the request, the strategy, the constraints and the chosen plan, and then what it names. */
export async function reading(
  input: Pick<StepInput, "repo" | "files">,
  state: State,
  { evidence = true, plans, files = [], objections = [], closed = [], instructions = [] }: Reading = {},
): Promise<Pick<Question<unknown>, "preamble" | "grounds" | "passages" | "reading">> {
  const { strategy, security, plan: chosen } = state;
  await refuseIfHiddenSince(input.repo, state);
  const rivals = (plans?.of ?? []).map((by) => ({
    by,
    file: planAfter(input.files, by, plans?.round ?? 0),
    plan: state.plans[by],
  }));
  // A plan from before plans were values is only in its file.
  const names = [
    security?.threats.length ? CONSTRAINTS : undefined,
    ...rivals.map(({ file, plan }) => (plan ? undefined : file)),
    ...files,
  ];
  const passages = evidence ? await passagesOf(input.repo, strategy?.evidence ?? []) : [];
  return {
    preamble: evidence && passages.length === 0,
    grounds: prompt("planning/grounds", {
      request: input.files.get(CONTEXT) ?? "",
      amendments: state.amendments,
      passages,
      strategy: input.files.get(STRATEGY) ?? null,
    }),
    passages,
    // The authors who refine read the same plans as their reviewers did, and another ledger.
    reading: [
      prompt("planning/reading", {
        files: names.flatMap((name) => {
          const text = name && input.files.get(name);
          return text ? { name, text } : [];
        }),
        plans: [
          ...rivals.filter(({ plan }) => plan),
          ...(chosen ? [{ by: null, file: null, plan: chosen }] : []),
        ],
      }),
      prompt("planning/ledger", {
        objections: objections.map(described),
        closed: closed.map(described),
        instructions,
      }),
    ],
  };
}

/** A plan may quote any file that it was written from: one that it cites, or that an audit found it to change. */
async function refuseIfHiddenSince(repo: Repo, { plan, plans, audit, inherits }: State): Promise<void> {
  const steps = [plan, ...Object.values(plans)].flatMap((one) => one?.steps ?? []);
  const audited = audit?.verdict === "PASS" || (!audit && inherits.length > 0) ? (plan?.steps ?? []) : [];
  const read = [
    ...steps.flatMap(({ traps }) => traps.filter(({ line }) => line)),
    ...audited.flatMap(({ files }) => files.filter(({ action }) => action !== "create")),
  ];
  for (const { path } of read) {
    if (!(await repo.hides(path))) continue;
    throw new Problem(
      `The plan tells of ${path}, which has been excluded since, so no model may read it. Narrow exclude in the config, or delete this session's branch and plan afresh.`,
    );
  }
}

/** Why a step that has run before runs again. */
export function findingsOf(state: State): string[] {
  return state.audit?.findings ?? [];
}
