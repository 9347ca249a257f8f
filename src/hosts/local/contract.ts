import { type ZodType, z } from "zod";
import { UsageProblem } from "../../engine/errors.ts";
import { Drifted } from "../../engine/tip.ts";
import { Held } from "../../plan/offers.ts";
import { StepStatus } from "../../plan/progress.ts";
import { NAMES } from "../../protocols/index.ts";
import { Headline, Report } from "../../protocols/protocol.ts";
import { MOST_REQUEST_CHARACTERS } from "../../protocols/request.ts";

const TOO_LONG = `It is over ${MOST_REQUEST_CHARACTERS} characters. Commit the long part, and name its path.`;

const Kind = z.enum(NAMES);

export const Start = z.object({
  kind: Kind,
  text: z.string("Give it as a string.").max(MOST_REQUEST_CHARACTERS, TOO_LONG),
  /** Otherwise it may be a stranger's issue, which whoever passes it on has seen only as a page. */
  typed: z.boolean().default(false),
  base: z.string().optional(),
  id: z.string().optional(),
  specialists: z.array(z.string()).readonly().optional(),
  depth: z.enum(["auto", "quick", "full"], "Choose auto, quick or full.").optional(),
});
export type Start = z.input<typeof Start>;

/** A session, by its id, its name, its branch or its folder. */
export const Ref = z.object({ id: z.string(), kind: Kind.optional() });
export type Ref = z.infer<typeof Ref>;

export const Steer = Ref.extend({
  verb: z.string(),
  text: z.string().default(""),
  /** Otherwise the command waits until a running session rests. A stop never waits. */
  takeOver: z.boolean().default(false),
});
export type Steer = z.input<typeof Steer>;

export const Story = z.object({
  kind: Kind,
  id: z.string(),
  /** The branch that holds it; "HEAD" once it is merged. */
  where: z.string(),
  headline: Headline,
  /** The whole of it is in its protocol's own `Report`. */
  report: Report.loose(),
  /** It comes from the log, so it outlives a squash. */
  timeline: z.array(z.object({ at: z.string(), persona: z.string(), step: z.string(), subject: z.string() })),
});
export type Story = z.infer<typeof Story>;

export const Listed = z.object({
  session: z.string(),
  kind: Kind,
  title: z.string(),
  standing: z.string(),
  verdict: z.string().nullable(),
  costUsd: z.number(),
});
export type Listed = z.infer<typeof Listed>;

/** A plan, and the branch to hold it against: by default, the one that it was made for. */
export const PlanRef = z.object({ id: z.string(), base: z.string().optional() });
export type PlanRef = z.infer<typeof PlanRef>;

export const CheckWork = PlanRef.extend({
  head: z.string().default("HEAD"),
  /** The work tree as it is, with its untracked files. */
  uncommitted: z.boolean().default(false),
  steps: z.array(z.string()).readonly().optional(),
  filesOnly: z.boolean().default(false),
});
export type CheckWork = z.input<typeof CheckWork>;

export const TakeStep = PlanRef.extend({ step: z.string().optional() });
export type TakeStep = z.infer<typeof TakeStep>;

export const AskPlan = Ref.pick({ id: true }).extend({ question: z.string("Give it as a string.") });
export type AskPlan = z.infer<typeof AskPlan>;

/** `session` is the newest revision of the plan that was asked for. */
const AboutPlan = z.object({
  session: z.string(),
  base: z.object({ ref: z.string(), commit: z.string() }),
  supersededBy: z.string().nullable(),
});

export const Drift = AboutPlan.extend({ fresh: z.boolean(), problems: z.array(Drifted) });
export type Drift = z.infer<typeof Drift>;

export const Status = AboutPlan.extend({ title: z.string(), steps: z.array(StepStatus) });
export type Status = z.infer<typeof Status>;

/** `steps` has more than one where they must ship together. `held` has those that were asked for in vain. */
export const Prompts = AboutPlan.omit({ supersededBy: true }).extend({
  prompts: z.array(z.object({ steps: z.array(z.string()), title: z.string(), text: z.string() })),
  held: z.array(Held),
});
export type Prompts = z.infer<typeof Prompts>;

export const textOfPrompts = ({ prompts }: Prompts): string =>
  prompts.map(({ text }) => text).join("\n---\n\n");

/** Types do not bind a caller in JavaScript, and a wrong value would be committed. `name` is for the text and the verb. */
export function checked<T>(schema: ZodType<T>, input: unknown, name: string): T {
  const { data, error } = schema.safeParse(input);
  if (!error) return data;
  const field = String(error.issues[0]?.path[0] ?? name).replace(/^(text|verb)$/, name);
  throw new UsageProblem(`The ${field} cannot be used. ${error.issues[0]?.message}`);
}
