import { z } from "zod";
import { lineOf } from "../../context/citation.ts";
import type { Files } from "../../engine/branch.ts";
import { Text } from "../../engine/reply.ts";
import { CONSTRAINTS, STRATEGY } from "./files.ts";
import { PLANNER, SECURITY_COUNSEL } from "./personas.ts";

export const Severity = z.enum(["blocker", "concern"]);

/** An objection in its raiser's words. */
export const ObjectionText = z.object({
  quote: Text,
  claim: Text,
  evidence: Text,
  remedy: Text,
  file: z.string(),
});
export type ObjectionText = z.infer<typeof ObjectionText>;

const Post = z.object({
  round: z.int(),
  by: z.string(),
  /** `overruled` and `upheld` are a maintainer's rulings. */
  move: z.enum(["adopted", "declined", "withdrawn", "held", "overruled", "upheld", "yielded"]),
  text: z.string(),
});
export type Post = z.infer<typeof Post>;

export const Objection = z.object({
  id: z.string(),
  round: z.int(),
  raisedIn: z.enum(["review", "refine"]),
  raiser: z.string(),
  /** Who wrote the file that it targets. */
  author: z.string(),
  severity: Severity,
  ...ObjectionText.shape,
  posts: z.array(Post),
});
export type Objection = z.infer<typeof Objection>;

const Standing = z.enum([
  /** Its author has yet to answer, or to answer again after the raiser held. */
  "unanswered",
  /** A declined blocker. */
  "disputed",
  /** Against a requirement or a constraint, so it is the Auditor's to weigh. */
  "referred",
  /** In a session of format 1: a concern left standing after a refine, which nobody answers. */
  "noted",
  ...Post.shape.move.exclude(["held"]).options,
]);
type Standing = z.infer<typeof Standing>;

/** An objection as reports and templates show it. */
export const Described = Objection.extend({ standing: Standing, last: Post.nullable() });
export type Described = z.infer<typeof Described>;

/** The authors of the two files that bind the panel. They are not on it, and do not answer. */
const UPSTREAM: ReadonlyMap<string, string> = new Map([
  [STRATEGY, PLANNER.name],
  [CONSTRAINTS, SECURITY_COUNSEL.name],
]);

export function standingOf(objection: Objection): Standing {
  if (UPSTREAM.has(objection.file)) return "referred";
  if (objection.raisedIn === "refine") return "noted";
  const move = objection.posts.at(-1)?.move;
  if (move === undefined || move === "held") return "unanswered";
  return move === "declined" && objection.severity === "blocker" ? "disputed" : move;
}

export function standing(ledger: readonly Objection[], ...standings: Standing[]): Objection[] {
  return ledger.filter((objection) => standings.includes(standingOf(objection)));
}

export function openBlockers(ledger: readonly Objection[]): Objection[] {
  return standing(ledger, "unanswered", "disputed").filter(({ severity }) => severity === "blocker");
}

/** The views that did not prevail, or have not yet. */
export function dissent(ledger: readonly Objection[]): Objection[] {
  return standing(ledger, "disputed", "declined", "overruled", "referred", "noted");
}

function isRuling({ move }: Post): boolean {
  return move === "overruled" || move === "upheld";
}

/** The ledger as it stood when a phase began, so that a resumed step reads what its peers read. */
export function ledgerBefore(
  ledger: readonly Objection[],
  round: number,
  phase: "review" | "refine",
): Objection[] {
  const earlier = (when: number, during: typeof phase): boolean =>
    when < round || (when === round && during === "review" && phase === "refine");
  const phaseOf = ({ move }: Post): typeof phase =>
    move === "held" || move === "withdrawn" ? "review" : "refine";
  return ledger
    .filter((objection) => earlier(objection.round, objection.raisedIn))
    .map((objection) => ({
      ...objection,
      posts: objection.posts.filter((post) => isRuling(post) || earlier(post.round, phaseOf(post))),
    }));
}

export function withPosts(
  ledger: readonly Objection[],
  posts: readonly (Post & { id: string })[],
): Objection[] {
  return ledger.map((objection) => ({
    ...objection,
    posts: [
      ...objection.posts,
      ...posts.filter(({ id }) => id === objection.id).map((post) => Post.parse(post)),
    ],
  }));
}

export function described(objection: Objection): Described {
  return { ...objection, standing: standingOf(objection), last: objection.posts.at(-1) ?? null };
}

/** The files that a specialist may object to, each with its author. */
type Targets = ReadonlyMap<string, string>;

export function targetsOf(plans: readonly [file: string, author: string][]): Targets {
  return new Map([...plans, ...UPSTREAM]);
}

export function targetProblems(texts: readonly ObjectionText[], targets: Targets): string[] {
  return texts
    .filter(({ file }) => !targets.has(file))
    .map(({ file }) => `You cannot object to ${file}. Name one of: ${[...targets.keys()].join(", ")}.`);
}

/** A reviewer is shown a plan's own text, which its file may have had to escape. */
export function quoteProblems(texts: readonly ObjectionText[], files: Files, shown: string): string[] {
  return texts
    .filter(({ file, quote }) => lineOf(`${files.get(file)}\n${shown}`, quote) === null)
    .map(({ file, quote }) => `${file} does not contain ${JSON.stringify(quote)}. Copy the passage exactly.`);
}

/** Numbers new objections. Identity comes from the step, never from the reply. */
export function raise(
  texts: readonly (ObjectionText & Pick<Objection, "severity">)[],
  from: Pick<Objection, "round" | "raiser">,
  targets: Targets,
  raisedSoFar: number,
): Objection[] {
  return texts.map((text, index) => {
    const id = `O-${raisedSoFar + index + 1}`;
    return Objection.parse({
      ...text,
      ...from,
      id,
      raisedIn: "review",
      author: targets.get(text.file),
      posts: [],
    });
  });
}
