import { createHash } from "node:crypto";
import type { Diff } from "../../context/diff.ts";
import type { Review, Thread } from "../../engine/forum.ts";
import { plural } from "../../engine/reply.ts";
import { type Doc, doc } from "../../engine/templates.ts";
import type { Check } from "./check.ts";

export const CONFORMANCE = "plan-council/conformance";

/** A status has room for 140 characters. */
const LONGEST_LABEL = 80;

const digestOf = (text: string): string => createHash("sha256").update(text).digest("hex").slice(0, 8);

function namesIn({ steps, unchecked }: Check): string[] {
  const names = [
    ...steps.map(({ plan, id }) => `${plan}/${id}`),
    ...unchecked.map(({ plan, step }) => `${plan}/${step}`),
  ];
  return [...new Set(names)].sort();
}

/** The steps that a check was of. Other steps give another label. */
export function labelOf(check: Check): string {
  const label = namesIn(check).join(", ");
  return label.length <= LONGEST_LABEL ? label : `${label.slice(0, LONGEST_LABEL)}… (${digestOf(label)})`;
}

/** Whether a status with this description is for all of a check's steps. */
export function isFor(description: string, check: Check): boolean {
  const [label = ""] = description.split(": ");
  return label === labelOf(check) || namesIn(check).every((name) => label.split(", ").includes(name));
}

/** Whether a status with this description may be for a step of one of these plans. A label that was cut may be any's. */
export function mayConcern(description: string, plans: readonly string[]): boolean {
  const [label = ""] = description.split(": ");
  return label.includes("…") || label.split(", ").some((name) => plans.includes(name.split("/")[0] ?? ""));
}

type ByVerdict = Record<"met" | "unmet" | "unknown", Check["claims"]>;

export function byVerdict({ claims }: Check): ByVerdict {
  const those = (wanted: string): Check["claims"] => claims.filter(({ verdict }) => verdict === wanted);
  return { met: those("met"), unmet: those("unmet"), unknown: those("unknown") };
}

export function conformanceOf(check: Check): {
  context: string;
  state: "success" | "failure" | "pending" | "error";
  description: string;
} {
  const { met, unmet } = byVerdict(check);
  const all = plural(check.claims.length, "claim");
  const [state, what] = (
    {
      passed: ["success", `${all} met`],
      failed: ["failure", `${unmet.length} of ${all} unmet`],
      unknown: ["pending", `not confirmed, with ${met.length} of ${all} met`],
      error: ["error", "the check could not be made"],
    } as const
  )[check.result];
  return { context: CONFORMANCE, state, description: `${labelOf(check)}: ${what}` };
}

/** The comment, and a review with a line comment for each unmet claim whose line is in the diff. */
export function checkView(check: Check, hunks: Diff["hunks"] = {}): { comment: Doc; reviews: Review[] } {
  const grouped = byVerdict(check);
  const head = check.head.slice(0, 8);
  const threads = grouped.unmet.flatMap((claim): Thread[] => {
    const { path, line } = claim;
    const within = Object.entries(hunks).find(([one]) => one === path)?.[1] ?? [];
    if (path === null || line === null || !within.some(([first, last]) => first <= line && line <= last))
      return [];
    const opening = doc("planning/check-thread", { claim });
    return [
      {
        key: `${head}-${claim.plan}-${claim.id}`,
        anchor: { path, line },
        opening,
        replies: [],
        resolved: false,
      },
    ];
  });
  const key = digestOf(threads.map((thread) => thread.key).join());
  return {
    comment: doc("planning/check", { ...check, ...grouped, head }),
    reviews: threads.length > 0 ? [{ key, body: doc("planning/check-review", { head }), threads }] : [],
  };
}
