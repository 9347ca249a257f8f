/** By demo: the session that it runs, and the file with what that is asked. */
export const DEMOS = {
  plan: { kind: "plan", asked: "request.md" },
  council: { kind: "council", asked: "question.md" },
  check: { kind: "plan", asked: "request.md" },
};
