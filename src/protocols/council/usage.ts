import type { Usage } from "../protocol.ts";

export const usage: Usage = {
  name: "council",
  branchOf: (id) => `council/${id}`,
  words: {
    request: "question",
    session: "council",
    does: "debate a decision",
    base: "the commit that the advisors read",
    empty: 'There is no question. Ask one: plan-council council "Should we …?"',
  },
  verbs: { decide: { usage: "<answer...>", does: "answer a council's question", free: true } },
};
