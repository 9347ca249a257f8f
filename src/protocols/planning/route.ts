import { END, rest, routeOf, run } from "../../engine/route.ts";
import { deadlock } from "./deadlock.ts";
import { architecture } from "./steps/architecture.ts";
import { audit } from "./steps/audit.ts";
import { consensus } from "./steps/consensus.ts";
import { draft } from "./steps/draft.ts";
import { master } from "./steps/master.ts";
import { refine } from "./steps/refine.ts";
import { remarks, unread } from "./steps/remarks.ts";
import { review } from "./steps/review.ts";
import { security } from "./steps/security.ts";
import { specs } from "./steps/specs.ts";
import { strategy } from "./steps/strategy.ts";

/** Once the Architect's work stands, it is done again when a maintainer changes its grounds. */
const REDESIGN = { instructed: "architecture", settled: "architecture" } as const;

export const route = routeOf(
  {
    strategy: run(strategy, { planned: "security", unclear: "questions" }),
    security: run(security, { done: "draft" }),
    draft: run(draft, { done: "review", alone: "consensus" }),
    review: run(review, { done: "refine" }),
    refine: run(refine, { done: "consensus" }),
    consensus: run(consensus, { agreed: "architecture", again: "review", deadlock: "council" }),
    council: run(deadlock, { done: "architecture", settled: "architecture" }),
    architecture: run(architecture, { done: "specs" }),
    specs: run(specs, { done: "master", ...REDESIGN }),
    master: run(master, { done: "audit", ...REDESIGN }),
    audit: run(audit, {
      PASS: "passed",
      FAIL: "architecture",
      REPLAN: "strategy",
      exhausted: "failed",
      ...REDESIGN,
    }),
    questions: END,
    passed: rest(REDESIGN),
    failed: rest(REDESIGN),
  },
  { replan: "strategy" },
  { kind: remarks, when: (state) => unread(state).length > 0 },
);
