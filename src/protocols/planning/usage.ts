import type { Usage } from "../protocol.ts";
import { branchOf } from "./files.ts";

export const DEPTHS = ["quick", "full"] as const;
export const ASKED_DEPTHS = ["auto", ...DEPTHS] as const;

export const usage: Usage = {
  name: "plan",
  branchOf,
  words: {
    request: "brief",
    session: "session",
    does: "plan a change",
    base: "the commit to plan against",
    empty: 'The brief is empty. Say what to plan: plan-council plan "Add …"',
  },
  verbs: {
    revise: { usage: "<text...>", does: "change a plan as you say, or answer a Q-n" },
    replan: { usage: "[text...]", does: "plan again from the strategy, or answer the Planner" },
    refresh: {
      usage: "",
      does: "move a plan to the tip of its base, and fit it to what changed",
      free: true,
    },
    accept: { usage: "[Q-n...]", does: "take a plan's recommendations on its open choices", free: true },
    overrule: { usage: "<O-n> <reason...>", does: "close an open blocker against its raiser" },
    uphold: { usage: "<O-n...>", does: "close an open blocker, and make the plan follow it" },
  },
};
