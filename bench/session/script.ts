import type { Call } from "../../test/support/model/index.ts";
import { askedIn, objection, plainReply } from "../../test/support/replies.ts";
import { prose, SOURCES } from "./repository.ts";

/** How a panel argues. An objection is to the plan of the next seat. */
export interface Argument {
  seats: string[];
  /** The severities of what a seat raises in a round. */
  raises(seat: number, round: number): string[];
  /** The round in which each blocker's raiser gives way. Until then its author declines it. */
  withdrawnIn: Record<string, number>;
}

/** Four objections, all adopted in the first round. */
export const AGREEABLE: Argument = {
  seats: ["backend", "data", "testing"],
  raises: (seat) => (seat === 0 ? ["blocker", "concern"] : ["concern"]),
  withdrawnIn: {},
};

/** An author, and a reviewer whose two objections are adopted. */
export const PAIR: Argument = {
  seats: ["backend", "testing"],
  raises: () => ["blocker", "concern"],
  withdrawnIn: {},
};

/** Seven blockers, which close just fast enough to keep the panel at work for five rounds. */
export const STUBBORN: Argument = {
  seats: ["architecture", "security", "backend", "frontend", "devops", "data", "testing"],
  raises: (_, round) => (round === 1 ? ["blocker"] : ["concern"]),
  withdrawnIn: { "O-1": 5, "O-2": 2, "O-3": 5, "O-4": 3, "O-5": 5, "O-6": 4, "O-7": 5 },
};

/** The plainest valid reply to a step, filled out so that later steps have about as much to read as in life. */
export function replyTo(call: Call, { seats, raises, withdrawnIn }: Argument): object {
  const asked = askedIn(call);
  const plain = { ...plainReply(call.step, asked), rationale: prose(100) };
  const [, phase = "", nth = "1", name = ""] = /^([a-z]+)(?:-(\d+))?(?:\/([^:]+))?$/.exec(call.step) ?? [];
  const round = Number(nth);
  const seat = seats.indexOf(name);
  const next = seats[(seat + 1) % seats.length] ?? "";
  const adopted = asked.ids.filter((id) => !(id in withdrawnIn));
  const testCase = () => ({ op: "add", in: "S-1", text: prose(40) });

  const filled: Record<string, () => object> = {
    strategy: () => ({
      intent: prose(500),
      size: "feature",
      evidence: SOURCES.slice(0, 2).map((path) => ({ path, from: 1, to: 180 })),
    }),
    security: () => ({ threats: [{ ...plain.threats[0], text: prose(400) }] }),
    draft: () => ({ plan: { ...plain.plan, steps: [{ ...plain.plan.steps[0], details: prose(1_200) }] } }),
    review: () => ({
      objections: raises(seat, round).map((severity) => ({
        ...objection(next, severity, round === 1 ? undefined : `refined-${next}-round${round - 1}.md`),
        claim: prose(40),
        evidence: prose(80),
      })),
      positions: asked.ids.map((id) => ({
        id,
        move: withdrawnIn[id] === round ? "withdrawn" : "held",
        text: prose(60),
      })),
    }),
    refine: () => ({
      edits: adopted.map(testCase),
      answers: asked.ids.map((id) => ({
        id,
        move: adopted.includes(id) ? "adopted" : "declined",
        text: prose(60),
      })),
    }),
    architecture: () => ({ edits: [testCase()] }),
    opening: () => ({ paragraphs: [prose(80), prose(80), prose(80)] }),
    rebuttal: () => ({ rebuttal: prose(80) }),
  };
  return { ...plain, ...filled[phase]?.() };
}
