import { z } from "zod";
import { Citation } from "../../context/citation.ts";
import { Text } from "../../engine/reply.ts";
import { Size } from "../../plan/length.ts";
import { Choice, idLike, Plan } from "../../plan/schema.ts";
import { State as Council } from "../council/state.ts";
import { Unseen } from "../pointed.ts";
import { Consensus } from "./consensus.ts";
import { Objection } from "./ledger.ts";
import { ASKED_DEPTHS, DEPTHS } from "./usage.ts";

export const Seat = z.object({ focus: Text, name: z.string() });
export type Seat = z.infer<typeof Seat>;

/** With no focus, the Planner gives it one. */
export const AskedSeat = z.object({ name: z.string(), focus: z.string().nullable() });
export type AskedSeat = z.infer<typeof AskedSeat>;

export const Depth = z.enum(DEPTHS);
export const AskedDepth = z.enum(ASKED_DEPTHS);

/** Lines of a file at the base commit. */
export const Passage = z.object({ path: z.string(), from: z.int(), to: z.int() });
export type Passage = z.infer<typeof Passage>;

export const Strategy = z.object({
  title: Text,
  intent: Text,
  /** Each with the words of the request that ask for it. */
  requirements: z.array(z.object({ text: Text, quote: z.string(), id: idLike("R") })),
  /** What everyone would otherwise look up. */
  evidence: z.array(Passage),
  /** The trust boundary that the change touches, if any. */
  boundary: Text.nullable(),
  size: Size,
  depth: Depth,
  questions: z.array(Text),
  /** In a quick session: the author, and then the reviewer. */
  roster: z.array(Seat),
});
export type Strategy = z.infer<typeof Strategy>;

export const Security = z.object({
  threats: z.array(
    z.object({
      text: Text,
      category: z.enum([
        "spoofing",
        "tampering",
        "repudiation",
        "information disclosure",
        "denial of service",
        "elevation of privilege",
      ]),
      id: idLike("T"),
    }),
  ),
  constraints: z.array(z.object({ text: Text, answers: z.array(z.string()), id: idLike("SC") })),
});
export type Security = z.infer<typeof Security>;

export const Verdict = z.enum(["PASS", "FAIL", "REPLAN"]);
export type Verdict = z.infer<typeof Verdict>;

const Progress = z.enum(["pending", "in_progress", "complete"]);
export const Work = z.object({ draft: Progress, review: Progress, refine: Progress });
export type Work = z.infer<typeof Work>;

const Count = z.object({ current: z.int(), max: z.int() });

/** What a maintainer has told the Architect and those after. It is never declined. */
export const Instruction = z.object({
  id: z.string(),
  source: z.enum(["revise", "line", "edit", "council", "upheld", "refresh"]),
  /** The id of the command that gave it. */
  command: z.string(),
  by: z.string(),
  about: z.string().nullable(),
  text: z.string(),
  /** For a refresh, until the Architect has read it: how the files that `text` lists have changed. */
  diff: z.string().optional(),
  /** What it changed, in the Architect's words. */
  change: z.string().nullable(),
  /** The Q-n that it names, where they are not those of the chosen plan. */
  earlier: z.array(Choice).optional(),
});
export type Instruction = z.infer<typeof Instruction>;

/** What a maintainer wrote on a line of a plan. It has a `kind` once it has been read. */
export const LineComment = Instruction.pick({
  id: true,
  command: true,
  by: true,
  about: true,
  text: true,
}).extend({
  kind: z.enum(["request", "question", "praise"]).nullable(),
  answer: z.string(),
  citations: z.array(Citation.extend({ line: z.int().nullable() })),
});
export type LineComment = z.infer<typeof LineComment>;

/** Enough of a step to tell whether it has changed. */
export const StepMark = z.object({ id: z.string(), title: z.string(), digest: z.string() });
export type StepMark = z.infer<typeof StepMark>;

export const State = z.object({
  id: z.string(),
  phase: z.string(),
  rounds: Count,
  /** A maintainer's `revise` or `replan` allows `grant` more. */
  audits: z.object({ ...Count.shape, grant: z.int() }),
  /** By specialist, in this round. */
  status: z.record(z.string(), Work),
  request: z.object({
    title: z.string(),
    issue: z.int().nullable(),
    by: z.string(),
    /** The addresses of its screenshots, and what else it points to that was not read. */
    images: z.array(z.string()).optional(),
    unseen: z.array(Unseen).optional(),
  }),
  /** The screenshots that the latest strategy was written with. */
  imagesSeen: z.array(z.string()).optional(),
  base: z.object({ ref: z.string(), commit: z.string() }),
  /** The issue's session before this one. */
  previous: z.string().nullable(),
  /** The merged sessions that this one revises, oldest first. Their steps' ids are its own. */
  inherits: z.array(z.string()).default([]),
  /** The steps that were done by the base commit. */
  built: z.array(z.string()).default([]),
  /** Where the base has been moved: the commit that it was, since which steps may have been done. */
  firstBase: z.string().optional(),
  /** The depth and the seats that were asked for, and the repository's own specialists. */
  seating: z.object({
    depth: AskedDepth,
    fixed: z.array(AskedSeat),
    custom: z.record(z.string(), z.string()),
  }),
  /** What maintainers said to the Planner with `replan`, and the questions that it answered. */
  amendments: z.array(z.object({ by: z.string(), text: z.string(), questions: z.array(z.string()) })),
  instructions: z.array(Instruction),
  lineComments: z.array(LineComment).default([]),
  /** How many strategies, and how many architectures, have been written. */
  strategies: z.int(),
  designs: z.int(),
  strategy: Strategy.nullable(),
  security: Security.nullable(),
  reviews: z.array(z.object({ round: z.int(), by: z.string(), alignment: z.string(), strengths: z.int() })),
  /** By author, until one is chosen. */
  plans: z.record(z.string(), Plan),
  /** They join `plans` when the round ends, so that a resumed step reads what its peers read. */
  refined: z.record(z.string(), Plan),
  /** By author: the seat to whose plan it has yielded. */
  yields: z.record(z.string(), z.string()),
  /** The chosen plan as it stands, and its author. */
  plan: Plan.nullable(),
  chosen: z.string().nullable(),
  /** The passages that were written to follow instructions. No correction may touch them. */
  instructed: z.array(z.string()),
  /** Counts across a REPLAN too, so that no id is used twice. */
  objectionsRaised: z.int(),
  ledger: z.array(Objection),
  consensus: z.array(Consensus),
  /** The council that a deadlock convened. */
  council: Council.nullable(),
  /** The Q-n that have an answer: a maintainer's own, or one that the Architect read in an instruction. */
  decided: z.array(z.object({ answer: Text, id: z.string() })),
  /** The Q-n that a maintainer has answered with a letter, or with `accept`. */
  accepted: z.array(z.object({ id: z.string(), by: z.string() })),
  /** The highest number that a step has had. */
  stepsNumbered: z.int(),
  /** The steps as they stood when a maintainer last asked for a change. */
  revised: z.array(StepMark).nullable(),
  audit: z
    .object({
      verdict: Verdict,
      summary: z.string(),
      findings: z.array(z.string()),
      /** It was of an earlier strategy's plan, and is kept for its findings. */
      superseded: z.literal(true).optional(),
    })
    .nullable(),
});
export type State = z.infer<typeof State>;

/** All that a strategy is the ground of, as it is before any has been written. */
export const UNPLANNED = {
  status: {},
  reviews: [],
  plans: {},
  refined: {},
  yields: {},
  plan: null,
  chosen: null,
  instructed: [],
  ledger: [],
  consensus: [],
  council: null,
  decided: [],
  accepted: [],
  inherits: [],
  built: [],
} satisfies Partial<State>;

export function rosterOf(state: State): Seat[] {
  return state.strategy?.roster ?? [];
}
