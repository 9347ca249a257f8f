import { z } from "zod";
import { isLock, isMedia, kindOf } from "../context/ranking/kinds.ts";
import type { Plan, PlanStep } from "./schema.ts";

export const Verdict = z.enum(["met", "unmet", "unknown"]);

/** One thing that must be true of a change which builds these steps. */
export const Claim = z.object({
  /** `S-2.test-1`, `S-2.trap-1`, `R-1`, `SC-1` or `Behaviour`; `S-2` for a step that has none of those. */
  id: z.string(),
  kind: z.enum(["test", "trap", "rule", "step"]),
  text: z.string(),
  steps: z.array(z.string()),
});
export type Claim = z.infer<typeof Claim>;

export const Marked = Claim.extend({
  verdict: Verdict,
  reason: z.string(),
  /** Where the quoted evidence is at the head. */
  path: z.string().nullable(),
  line: z.int().nullable(),
  /** Why code, and not the model, made it unknown. */
  doubt: z.enum(["unquoted", "unread", "unasked"]).nullable(),
});
export type Marked = z.infer<typeof Marked>;

export function claimsOf(
  steps: readonly PlanStep[],
  rules: readonly { id: string; text: string }[],
  behaviour: string,
): Claim[] {
  const bound = rules.flatMap(({ id, text }): Claim[] => {
    const covering = steps.flatMap((step) => (step.covers.includes(id) ? step.id : []));
    return covering.length > 0 ? [{ id, kind: "rule", text, steps: covering }] : [];
  });
  const own = steps.flatMap(({ id, title, tests, traps }): Claim[] => {
    const numbered = (kind: "test" | "trap", texts: string[]): Claim[] =>
      texts.map((text, at) => ({ id: `${id}.${kind}-${at + 1}`, kind, text, steps: [id] }));
    const claims = [
      ...numbered("test", tests),
      ...numbered(
        "trap",
        traps.map(({ fact }) => fact),
      ),
    ];
    const bare = claims.length === 0 && !bound.some((rule) => rule.steps.includes(id));
    return bare ? [{ id, kind: "step", text: title, steps: [id] }] : claims;
  });
  return [...own, ...bound, ...(behaviour.trim() === "" ? [] : behaviourOf(steps))];
}

/** A plan does not repeat its table of behaviour among its test cases. */
function behaviourOf(steps: readonly PlanStep[]): Claim[] {
  const bound = steps
    .filter(({ tests, files }) => tests.length > 0 || files.some(({ path }) => kindOf(path) === "source"))
    .map(({ id }) => id);
  const text = "Every case in the plan's behaviour holds, and has a test if a step asks for one.";
  return bound.length > 0 ? [{ id: "Behaviour", kind: "rule", text, steps: bound }] : [];
}

/** The planned files that a change leaves untouched, and the files that it touches unplanned. A rename touches both. */
export function filesAgainst(
  steps: readonly Pick<PlanStep, "id" | "files">[],
  changed: readonly { path: string; previousPath: string }[],
): { steps: { id: string; missing: string[] }[]; unplanned: string[] } {
  const touched = new Set(changed.flatMap(({ path, previousPath }) => [path, previousPath]));
  const planned = new Set(steps.flatMap(({ files }) => files.map(({ path }) => path)));
  return {
    steps: steps.map(({ id, files }) => ({
      id,
      missing: files.flatMap(({ path }) => (touched.has(path) ? [] : path)),
    })),
    unplanned: [...touched].filter((path) => !planned.has(path)),
  };
}

/** What of a change no model saw. */
export interface Unread {
  paths: readonly string[];
  /** There are more files, whose names are not known. */
  more: boolean;
}

export const unmarked = (claim: Claim): Marked => ({
  ...claim,
  verdict: "unknown",
  reason: "",
  path: null,
  line: null,
  doubt: "unasked",
});

/**
 * A model's mark, as far as code can stand behind it. `line` is null unless its quotation is at the head.
 * A fault that is shown in what was read stands, whatever the rest holds.
 */
export function settled(
  claim: Claim,
  { verdict, reason, path, line }: Pick<Marked, "verdict" | "reason" | "line"> & { path: string },
  { steps }: Pick<Plan, "steps">,
  unread: Unread,
): Marked {
  const marked = { ...claim, verdict, reason, path: line === null ? null : path, line, doubt: null };
  const unknown = (doubt: Marked["doubt"]): Marked => ({ ...marked, verdict: "unknown", doubt });
  const own = steps.filter(({ id }) => claim.steps.includes(id)).flatMap(({ files }) => files);
  // A lock file only follows from its manifest, and pictures, fonts and the like run nothing.
  const unseen = unread.paths.filter((one) => !isLock(one) && !isMedia(one));
  const partial = unread.more || unseen.length > 0;
  const shown = line !== null && !unread.paths.includes(path);

  if (verdict === "unknown") return marked;
  if (verdict === "unmet") return shown || !partial ? marked : unknown("unread");
  // A requirement can be broken anywhere, and the other claims in their step's own files.
  const rests =
    claim.kind === "rule" ? partial : unread.more || own.some((file) => unseen.includes(file.path));
  if (rests || unread.paths.includes(path)) return unknown("unread");
  return shown ? marked : unknown("unquoted");
}
