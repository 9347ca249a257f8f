import { objection, planStep } from "./replies.ts";

export const Q1 = { id: "Q-1", question: "Who may read them?", options: ["Anyone.", "Members."] };

/** A scene for `draft`: the plain plan with these changes. */
export const drafting = (changes: object) => (_call, reply) => ({
  reply: { ...reply, plan: { ...reply.plan, ...changes } },
});

/** A scene for `draft`: the plain plan, whose one step has these changes. */
export const stepping = (changes: object) => (call, reply) =>
  drafting({ steps: [{ ...reply.plan.steps[0], ...changes }] })(call, reply);

/** A step with a file of its own, which covers all that the plain strategy and constraints ask. */
export const step = (id: string, title: string, changes = {}) =>
  planStep({
    id,
    title,
    files: [{ path: `${id}.md`, action: "create" }],
    covers: ["R-1", "SC-1"],
    ...changes,
  });

export const NETWORK = { network: ["registry.example"], secrets: [], writesOutside: [] };

export const replacing = (old: string, now: string, where = "S-1") => ({
  op: "replace",
  in: where,
  old,
  new: now,
});

/** A scene for `refine`: adopts all that is owed, and edits the plan to show it. */
export const adopting =
  (text = "It is atomic now.") =>
  (_call, reply) => ({
    reply: {
      ...reply,
      answers: reply.answers.map(({ id }) => ({ id, move: "adopted", text })),
      edits: [{ op: "add", in: "S-1", text: "A crash leaves the old file whole." }],
    },
  });

/** Scenes in which each seat has a concern about the other's plan, so that both reviews are posted. */
export const CONCERNED = {
  "review-1/backend": { objections: [objection("testing", "concern")] },
  "review-1/testing": { objections: [objection("backend", "concern")] },
};
